#include "ui/pages/common/start_button.h"

#include "ui/support/actions.h"
#include "ui/support/theme.h"
#include "ui/support/translation.h"

#include <tightrope/experiment/tuning/tuning.h>

namespace tightrope::ui {

StartButton::StartButton(Session& session, ItemId item) : session_(session), item_(item) {
    setObjectName("startOrPause");
    setMinimumWidth(6 * fontMetrics().height());
    Trainings& trainings = session.trainings;
    connect(this, &QPushButton::clicked, this, [&trainings, item] {
        trainings.isActive(item) ? trainings.pause(item) : trainings.start(item);
    });
    connect(&trainings, &Trainings::changed, this, &StartButton::follow);
    follow();
}

void StartButton::follow() {
    bool started = false;
    bool finished = true;
    for (const ProjectRun& run : session_.document.project().runs) {
        if (run.id == item_ || run.experiment == item_) {
            started |= hasBegun(*run.record);
            finished &= run.record->finished();
        }
    }
    const bool active = session_.trainings.isActive(item_);
    setText(active ? Tr::tr("Pause") : (started ? Tr::tr("Resume") : Tr::tr("Start")));
    setIcon(namedIcon(active ? "pause" : "play"));
    setShortcut(actionShortcuts(ActionId::StartOrPause).first()); // setText() clears it.
    setToolTip(QString(active ? Tr::tr("Stops at once, and loses nothing (%1)")
                              : Tr::tr("Trains on to the result of an uninterrupted run (%1)"))
                   .arg(shortcut().toString()));
    // Showing a widget that has no parent yet would open it as a window.
    if (const bool wanted = active || !finished; !wanted || parentWidget() != nullptr) {
        setVisible(wanted);
    }
}

} // namespace tightrope::ui

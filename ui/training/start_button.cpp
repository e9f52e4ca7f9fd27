#include "ui/training/start_button.h"

namespace tightrope::ui {

StartButton::StartButton(Document& document, ItemId item) : document_(document), item_(item) {
    setObjectName("startOrPause");
    setMinimumWidth(6 * fontMetrics().height());
    Trainings& trainings = Trainings::of(document);
    connect(this, &QPushButton::clicked, this, [&trainings, item] {
        trainings.isActive(item) ? trainings.pause(item) : trainings.start(item);
    });
    connect(&trainings, &Trainings::changed, this, &StartButton::follow);
    follow();
}

void StartButton::follow() {
    bool started = false;
    bool finished = true;
    for (const ProjectRun& run : document_.project().runs) {
        if (run.id == item_ || run.experiment == item_) {
            started |= !run.record->dataDigest.empty();
            finished &= run.record->finished();
        }
    }
    const bool active = Trainings::of(document_).isActive(item_);
    setText(active ? "Pause" : (started ? "Resume" : "Start"));
    setShortcut(QKeySequence(Qt::Key_F5));
    setToolTip(active ? "Stops at once, and loses nothing (F5)"
                      : "Trains on to the result of an uninterrupted run (F5)");
    // Showing a widget that has no parent yet would open it as a window.
    if (const bool wanted = active || !finished; !wanted || parentWidget() != nullptr) {
        setVisible(wanted);
    }
}

} // namespace tightrope::ui

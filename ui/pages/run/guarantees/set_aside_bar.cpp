#include "ui/pages/run/guarantees/set_aside_bar.h"

#include "ui/support/layouts.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/guarantees/advice.h>

namespace tightrope::ui {

SetAsideBar::SetAsideBar(RunFocus& focus, Workspace& workspace)
    : focus_(focus), workspace_(workspace) {
    accept_->setObjectName("setAside");
    accept_->setToolTip(Tr::tr("Starts a new run on the other examples. It makes one checkpoint "
                               "and so has no curves, which keeps its guarantees low."));
    setLayout(inset(across({{words_, 1}, accept_})));
    connect(accept_, &QPushButton::clicked, this, [this] {
        accepted_ = true;
        follow();
    });
    connect(&focus, &RunFocus::changed, this, &SetAsideBar::follow);
    hide();
    QMetaObject::invokeMethod(this, &SetAsideBar::follow, Qt::QueuedConnection);
}

void SetAsideBar::follow() {
    const std::optional<SetAside> offer =
        focus_.record().finished() ? offerToSetAside(focus_.record()) : std::nullopt;
    setVisible(offer.has_value());
    if (!offer) {
        return;
    }
    accept_->setText(Tr::tr("Set %1 aside and train again").arg(offer->examples));
    if (accepted_ && focus_.inspector()) {
        accepted_ = false;
        startNewRun(workspace_, focus_.dataset().id, offer->appliedTo(focus_.inputs().chosen));
    }
    if (accepted_) {
        words_->setText(focus_.waitingHint());
    } else if (focus_.hasFactorGraphs() && !tightByStructure(focus_.record())) {
        words_->setText(Tr::tr("Nothing was held out. A few examples are enough to guarantee the "
                               "error, and an integrality distance as low as %1.")
                            .arg(formatPercent(roundedUp(offer->bestBound))));
    } else {
        words_->setText(
            Tr::tr("Nothing was held out. A few examples are enough to guarantee the error."));
    }
}

} // namespace tightrope::ui

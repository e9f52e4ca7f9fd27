#include "ui/pages/model/questions/conflict_view.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/questions/case_edits.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/pages/model/questions/question_words.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/project/scenarios.h>

#include <algorithm>
#include <ranges>

namespace tightrope::ui {

ConflictView::ConflictView(ModelSession& session)
    : SideList(session, Tr::tr("What conflicts"), {}), heading_(wrappingLabel()),
      lift_(addButton(Tr::tr("Lift the chosen one"),
                      Tr::tr("Removes the observation, or switches the factor off"),
                      [this] { liftChosen(); })),
      zoom_(addButton(Tr::tr("Zoom to the conflict"),
                      Tr::tr("Dims the rest of the model, until Escape"),
                      [this] { zoomToConflict(); })) {
    heading_->setObjectName("conflictHeading");
    setHeading(heading_);
    connect(list_, &QListWidget::currentRowChanged, this, [this] {
        lift_->setEnabled(!chosen().empty());
        session_.select(chosen());
    });
    connect(list_, &QListWidget::activated, &session_, &ModelSession::revealRequested);
    connect(&session_.inquiry(), &Inquiry::conflictChanged, this, &ConflictView::invalidate);
}

void ConflictView::refresh() {
    constexpr std::ptrdiff_t mostListed = 500;
    const Inquiry& inquiry = session_.inquiry();
    const std::optional<Conflict>& conflict = inquiry.conflict();
    const QSignalBlocker quiet(list_);
    list_->clear();
    members_.clear();
    lift_->setEnabled(false);
    zoom_->setEnabled(conflict.has_value());
    if (!conflict) {
        heading_->setText(inquiry.isSeekingConflict() || !inquiry.answer()
                              ? Tr::tr("Looking for what conflicts…")
                              : Tr::tr("No conflict was found."));
        return;
    }
    const FactorGraph& graph = *inquiry.answer()->graph;
    const std::vector<int> observed = conflict->observedVariables();
    const std::vector<int> tried = variablesOnTrial(session_.model());
    for (const int variable : observed | std::views::take(mostListed)) {
        list_->addItem((std::ranges::binary_search(tried, variable) ? Tr::tr("On trial: %1")
                                                                    : Tr::tr("Observed: %1"))
                           .arg(toQt(observationInWords(graph, variable))));
        members_.push_back({{variable}, {}});
    }
    for (const int factor : conflict->factors | std::views::take(mostListed)) {
        list_->addItem(Tr::tr("Factor: %1").arg(factorInWords(graph, factor)));
        members_.push_back({{}, {factor}});
    }
    const QString members = Tr::tr("%1 and %2")
                                .arg(Tr::tr("%Ln observation(s)", "", std::ssize(observed)),
                                     Tr::tr("%Ln factor(s)", "", std::ssize(conflict->factors)));
    heading_->setText(conflict->isMinimal ? Tr::tr("The conflict has %1, and needs each of them. "
                                                   "There may be other conflicts besides.")
                                                .arg(members)
                                          : Tr::tr("The search was stopped. The smallest conflict "
                                                   "so far has %1, and may not need them all.")
                                                .arg(members));
}

Selection ConflictView::chosen() const {
    return list_->currentRow() < 0 ? Selection() : members_[list_->currentRow()];
}

void ConflictView::liftChosen() {
    const Selection member = chosen();
    session_.setSpotlight({});
    removeObservations(session_, member.variables);
    toggleSwitchedOff(session_, member.factors);
}

void ConflictView::zoomToConflict() {
    const Conflict& conflict = *session_.inquiry().conflict();
    const std::vector<int> observed = conflict.observedVariables();
    std::set<int> variables(observed.begin(), observed.end());
    for (const int factor : conflict.factors) {
        const auto scope = session_.graph().scope(factor);
        variables.insert(scope.begin(), scope.end());
    }
    session_.setSpotlight({{variables.begin(), variables.end()}, false});
}

} // namespace tightrope::ui

#include "ui/pages/model/questions/evidence_list.h"

#include "ui/pages/model/questions/case_edits.h"
#include "ui/support/controls.h"

#include <tightrope/experiment/project/scenarios.h>

#include <QCompleter>

#include <algorithm>

namespace tightrope::ui {
namespace {

Observation observationOf(const StatesRuledOut& ruledOut, int variable) {
    Observation observation{variable, {}};
    for (auto at = ruledOut.lower_bound({variable, 0});
         at != ruledOut.end() && at->first == variable; ++at) {
        observation.ruledOut.push_back(at->second);
    }
    return observation;
}

QString trialInWords(const ProjectModel& model, int variable) {
    const QString tried =
        toQt(inWords(observationOf(model.graph->ruledOut(), variable), *model.graph));
    const Observation known = observationOf(evidenceOf(model), variable);
    return known.ruledOut.empty() ? Tr::tr("%1 (on trial)").arg(tried)
                                  : Tr::tr("%1 (on trial, in place of %2)")
                                        .arg(tried, toQt(inWords(known, *model.graph)));
}

} // namespace

EvidenceList::EvidenceList(ModelSession& session)
    : SideList(session, Tr::tr("Evidence"),
               Tr::tr("Nothing is observed. Type an observation above, or click a state to clamp "
                      "it on trial.")),
      keep_(addButton(Tr::tr("Keep trials"), actionHelp(ActionId::KeepTrials),
                      [this] { keepTrials(session_); })),
      drop_(addButton(Tr::tr("Drop trials"), actionHelp(ActionId::DropTrials),
                      [this] { dropTrials(session_); })),
      remove_(addButton(Tr::tr("Remove"), Tr::tr("Frees the chosen variables"),
                        [this] { removeObservations(session_, chosenVariables()); })) {
    entry_->setAccessibleName(Tr::tr("Observation to add"));
    entry_->setPlaceholderText(Tr::tr("variable = state"));
    auto* completer = new QCompleter(offered_, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    completer->popup()->setAccessibleName(Tr::tr("Observations to choose from"));
    entry_->setCompleter(completer);
    setHeading(rowOf({headingLabel(Tr::tr("Evidence")), {entry_, 1}}));
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    onDelete([this] { removeObservations(session_, chosenVariables()); });

    const auto take = [this] {
        if (!entry_->text().isEmpty() && addTypedEvidence(session_, entry_->text())) {
            entry_->clear();
        }
    };
    // Queued, since the completer writes its choice into the line after these signals.
    connect(entry_, &QLineEdit::returnPressed, this, take, Qt::QueuedConnection);
    connect(completer, qOverload<const QString&>(&QCompleter::activated), this, take,
            Qt::QueuedConnection);
    connect(entry_, &QLineEdit::textEdited, this, &EvidenceList::offerStates);
    connect(list_, &QListWidget::itemSelectionChanged, this, [this] {
        const std::vector<int> chosen = chosenVariables();
        remove_->setEnabled(!chosen.empty());
        session_.select({chosen, {}});
    });
    connect(list_, &QListWidget::activated, &session_, &ModelSession::revealRequested);
    connect(&session_, &ModelSession::problemChanged, this, &EvidenceList::invalidate);
    connect(&session_, &ModelSession::casesChanged, this, &EvidenceList::invalidate);
}

void EvidenceList::refresh() {
    constexpr int mostListed = 500;
    const ProjectModel& model = session_.model();
    const QSignalBlocker quiet(list_);
    const std::vector<int> tried = variablesOnTrial(model);
    std::vector<int> variables = tried;
    for (const Observation& observation : observationsIn(evidenceOf(model))) {
        if (!std::ranges::binary_search(tried, observation.variable)) {
            variables.push_back(observation.variable);
        }
    }
    QFont slanted = list_->font();
    slanted.setItalic(true);
    list_->clear();
    for (int row = 0; row < std::min<int>(mostListed, std::ssize(variables)); ++row) {
        const int variable = variables[row];
        const bool isTrial = row < std::ssize(tried);
        auto* item = new QListWidgetItem(
            isTrial ? trialInWords(model, variable)
                    : toQt(inWords(observationOf(evidenceOf(model), variable), *model.graph)),
            list_);
        item->setData(Qt::UserRole, variable);
        item->setFont(isTrial ? slanted : list_->font());
    }
    if (std::ssize(variables) > mostListed) {
        list_->addItem(Tr::tr("… and %L1 more").arg(variables.size() - mostListed));
        list_->item(mostListed)->setFlags(Qt::NoItemFlags);
    }
    keep_->setEnabled(!tried.empty());
    drop_->setEnabled(!tried.empty());
    remove_->setEnabled(false);
    isOfferOutdated_ = true;
}

void EvidenceList::offerStates() {
    constexpr qsizetype mostOffered = 10'000;
    if (!std::exchange(isOfferOutdated_, false)) {
        return;
    }
    const FactorGraph& graph = session_.graph();
    QStringList offers;
    for (int variable = 0; variable < graph.variableCount() && offers.size() < mostOffered;
         ++variable) {
        for (int state = 0; state < graph.states(variable); ++state) {
            offers << toQt(graph.variableName(variable) + " = " + graph.stateName(variable, state));
        }
    }
    offered_->setStringList(offers);
}

std::vector<int> EvidenceList::chosenVariables() const {
    std::vector<int> variables;
    for (const QListWidgetItem* item : list_->selectedItems()) {
        variables.push_back(item->data(Qt::UserRole).toInt());
    }
    std::ranges::sort(variables);
    return variables;
}

} // namespace tightrope::ui

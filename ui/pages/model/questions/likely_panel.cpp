#include "ui/pages/model/questions/likely_panel.h"

#include "ui/pages/model/questions/inquiry.h"
#include "ui/pages/model/questions/question_words.h"
#include "ui/pages/model/questions/state_rows.h"
#include "ui/support/numbers.h"

namespace tightrope::ui {
namespace {

/// The chances of the evidence and of the best assignment, and ln Z.
std::array<QString, 3> likelyFigures(const Probabilities& found, const Answer& answer) {
    if (found.marginals.empty()) {
        return {"–", "–", "–"};
    }
    const QString about = found.status == ProbabilityStatus::Estimated ? "≈ " : "";
    const auto chance = [&](std::optional<double> logChance) {
        return logChance ? about + formatChance(*logChance) : Tr::tr("unknown");
    };
    return {
        answer.graph->ruledOut().empty() ? Tr::tr("no evidence")
                                         : chance(found.logChanceOfEvidence),
        chance(found.logChanceOfBest) +
            (found.logChanceOfBest && !answer.exactIsProven() ? Tr::tr(" (best found)") : ""),
        found.draws > 0
            ? Tr::tr("≈ %1 ± %2")
                  .arg(QString::number(found.logZ, 'f', 2), QString::number(found.margin, 'g', 2))
            : about + formatScore(std::abs(found.logZ) < measuringNoise ? 0 : found.logZ)};
}

Results likelyResults(const Probabilities& found, const Answer& answer, const StateRows& rows) {
    const bool isEstimated = found.status == ProbabilityStatus::Estimated;
    Results results{
        .title = Tr::tr("Probabilities"),
        .columns = {{Tr::tr("Variable")},
                    {Tr::tr("State")},
                    {isEstimated ? Tr::tr("Estimated probability") : Tr::tr("Probability"),
                     Tr::tr("The share of exp(score), summed over all allowed assignments, that "
                            "belongs to those with this state.")},
                    {Tr::tr("Relaxed marginal"),
                     Tr::tr("The state's weight in the relaxed solution. It aims at the best "
                            "assignment, and is not a probability.")}}};
    for (const auto& [variable, state] : rows.states) {
        const int entry = answer.problem->coordinates->variableOffset(variable) + state;
        const double probability = found.marginals[entry];
        results.rows.push_back(
            {{toQt(answer.graph->variableName(variable))},
             {toQt(answer.graph->stateName(variable, state))},
             {isEstimated ? "≈ " + formatPercent(probability) : formatProbability(probability),
              probability, QString::number(probability), 0.45 * probability},
             answer.marginals().empty()
                 ? numberCell({})
                 : Cell{formatMarginal(answer.marginals()[entry]), answer.marginals()[entry]}});
    }
    return results;
}

} // namespace

LikelyPanel::LikelyPanel(ModelSession& session) : Panel(session) {
    form_ = arrangeBeside(table_);
    form_->setVerticalSpacing(2);
    heading_->setObjectName("likelyHeading");
    again_ = pushButton(Tr::tr("Try again"), Tr::tr("Looks for the probabilities once more"), this,
                        [this] { session_.inquiry().askProbabilities(true); });
    form_->addRow(
        across({{heading_, 1},
                again_,
                pushButton(Tr::tr("Draw"), Tr::tr("Shows them on the canvas"), this,
                           [this] { emit session_.viewRequested(ActionId::ShowProbability); })}));
    const std::array<Column, 3> names{
        {{Tr::tr("Chance of the evidence"),
          Tr::tr("Z with the evidence and the trials, over Z without them.")},
         {Tr::tr("Chance of the best answer"),
          Tr::tr("The probability of the best assignment, given the evidence.")},
         {Tr::tr("ln Z"),
          Tr::tr("Z is the sum of exp(score) over the assignments that the evidence allows. An "
                 "estimate's margin is that of its mean, at 95% confidence.")}}};
    for (std::size_t index = 0; index < names.size(); ++index) {
        QLabel* name = plainLabel(names[index].title);
        name->setToolTip(plainToolTip(names[index].definition));
        figures_[index]->setObjectName(names[index].title);
        figures_[index]->setAlignment(Qt::AlignRight);
        form_->addRow(name, figures_[index]);
    }
    connect(&session_.inquiry(), &Inquiry::probabilitiesChanged, this, &LikelyPanel::invalidate);
    connect(&session_, &ModelSession::selectionChanged, this, &LikelyPanel::invalidate);
    connect(&session_, &ModelSession::answerChanged, this, &LikelyPanel::invalidate);
}

void LikelyPanel::refresh() {
    constexpr int mostListed = 2000;
    Inquiry& inquiry = session_.inquiry();
    inquiry.askProbabilities();
    const std::optional<Probabilities>& found = inquiry.probabilities();
    const bool hasNumbers = found && !found->marginals.empty();
    const bool isStopped = found && found->status == ProbabilityStatus::Stopped;
    heading_->setText(hasNumbers  ? found->status == ProbabilityStatus::Exact
                                        ? Tr::tr("Exact probabilities")
                                        : Tr::tr("Only estimates")
                       : isStopped ? Tr::tr("Stopped")
                      : found || session_.graph().variableCount() == 0 ? Tr::tr("No probabilities")
                                                                       : Tr::tr("Working…"));
    again_->setVisible(isStopped);
    const auto figures =
        found ? likelyFigures(*found, *inquiry.answer()) : std::array<QString, 3>();
    for (std::size_t index = 0; index < figures.size(); ++index) {
        figures_[index]->setText(figures[index]);
    }
    if (!hasNumbers) {
        table_->setResults(
            {.title = Tr::tr("Probabilities"),
             .hint = found && !isStopped
                         ? Tr::tr("No assignment is allowed. The Why panel shows what conflicts.")
                         : Tr::tr("Each state's probability will be listed here.")});
        setNote({});
        return;
    }
    const StateRows rows(session_, mostListed);
    table_->setResults(likelyResults(*found, *inquiry.answer(), rows));
    const QString why = toQt(whyEstimated(*found));
    setNote(((!why.isEmpty()         ? why
              : session_.isNetwork() ? Tr::tr("These are the posteriors. Relaxed marginals only "
                                              "point to the best assignment.")
                                     : Tr::tr("An assignment's probability is exp(score) / Z, so "
                                              "it depends on the scale of the scores.")) +
             ' ' + rows.remark)
                .trimmed());
}

} // namespace tightrope::ui

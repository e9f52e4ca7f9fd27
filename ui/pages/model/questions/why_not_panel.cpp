#include "ui/pages/model/questions/why_not_panel.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/pages/model/questions/question_words.h"

#include <tightrope/inference/questions/rule_outcomes.h>

#include <QHeaderView>
#include <QScrollBar>

#include <algorithm>

namespace tightrope::ui {

struct WhyNotPanel::Alternative {
    QString sentence;
    std::optional<Shading> shading;
    Results moves{.title = Tr::tr("What moves"), .hint = Tr::tr("What would have to move")};
    Results points{.title = Tr::tr("Where the points go"),
                   .hint = Tr::tr("Which factors would lose and gain")};
};

namespace {

constexpr std::size_t mostExplained = 1000;

QString choiceInWords(const FactorGraph& graph, int variable, int state) {
    return toQt(graph.variableName(variable) + " = " + graph.stateName(variable, state));
}

QString whyImpossible(const FactorGraph& graph, int variable, int state,
                      const RunControl& control) {
    const QString choice = choiceInWords(graph, variable, state);
    if (!graph.isAllowed(variable, state)) {
        return Tr::tr("%1 is ruled out by the evidence or a trial.").arg(choice);
    }
    FactorGraph clamped = graph;
    clamped.clamp(variable, state);
    const std::optional<Conflict> conflict = findConflict(clamped, control);
    return Tr::tr("%1 is impossible. %2")
        .arg(choice, conflict ? toQt(conflictInWords(clamped, *conflict)) : QString());
}

std::vector<std::vector<Cell>> moveRows(const FactorGraph& graph, std::span<const int> from,
                                        std::span<const int> to) {
    std::vector<std::vector<Cell>> rows;
    for (int variable = 0; variable < graph.variableCount() && rows.size() < mostExplained;
         ++variable) {
        if (from[variable] != to[variable]) {
            rows.push_back({{toQt(graph.variableName(variable))},
                            {toQt(graph.stateName(variable, from[variable]) + " → " +
                                  graph.stateName(variable, to[variable]))}});
        }
    }
    return rows;
}

std::vector<std::vector<Cell>> pointRows(const FactorGraph& graph, std::span<const int> from,
                                         std::span<const int> to) {
    std::vector<FactorLoss> losses = lossesBetween(graph, from, to);
    if (losses.size() > mostExplained) {
        losses.erase(losses.begin() + mostExplained / 2, losses.end() - mostExplained / 2);
    }
    std::vector<std::vector<Cell>> rows;
    rows.reserve(losses.size());
    for (const auto [factor, loses] : losses) {
        rows.push_back({{(loses > 0 ? "−" : "+") + formatPoints(std::abs(loses)), -loses},
                        {factorInWords(graph, factor)}});
    }
    return rows;
}

} // namespace

WhyNotPanel::WhyNotPanel(ModelSession& session) : Panel(session) {
    sentence_->setObjectName("whyNot");
    costs_->setSelectionMode(QAbstractItemView::SingleSelection);
    try_ = pushButton(Tr::tr("Try it"), Tr::tr("Clamps the variable to this state, on trial"), this,
                      [this] {
                          const auto [variable, state] = *chosen_;
                          toggleClamps(session_, std::vector{variable}, state);
                      });
    setLayout(
        inset(across({{costs_, 1},
                      {down({across({{sentence_, 1}, try_}), {across({moves_, points_}), 1}}), 2}}),
              {8, 6, 4, 4}));
    for (ResultTable* table : {costs_, moves_, points_}) {
        table->horizontalHeader()->setStretchLastSection(true);
    }
    const auto choose = [this] {
        if (const std::optional<int> row = costs_->chosenRow();
            row && (chosen_ != rows_.states[*row] || !job_.busy())) {
            chosen_ = rows_.states[*row];
            openChosen();
        }
    };
    connect(costs_, &ResultTable::rowChosen, this, choose);
    connect(costs_, &ResultTable::clicked, this, choose);
    connect(&job_, &JobRunner::failed, this,
            [this](const QString& cause) { present({Tr::tr("Not possible: %1").arg(cause)}); });
    connect(&session_.inquiry(), &Inquiry::costsChanged, this, &WhyNotPanel::invalidate);
    connect(&session_, &ModelSession::selectionChanged, this, &WhyNotPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, [this] {
        chosen_.reset();
        invalidate();
    });
}

void WhyNotPanel::explain(int variable, int state) {
    chosen_ = {variable, state};
    explained_.reset();
    invalidate();
}

void WhyNotPanel::showEvent(QShowEvent* /*event*/) {
    // Later, once the panel that this one replaces has given the canvas back.
    QTimer::singleShot(0, this, [this] {
        explained_.reset();
        invalidate();
    });
}

void WhyNotPanel::suspend() {
    Panel::suspend();
    session_.inquiry().stopCosting();
    explained_.reset();
}

void WhyNotPanel::refresh() {
    constexpr int mostListed = 500;
    Inquiry& inquiry = session_.inquiry();
    const SharedAnswer answer = inquiry.answer();
    const bool hasBest = answer && !answer->exact().empty();
    const StateRows before =
        std::exchange(rows_, hasBest ? StateRows(session_, mostListed) : StateRows());
    inquiry.askCosts(rows_.variables);
    Results results{.title = Tr::tr("Costs of states"),
                    .columns = {{Tr::tr("Variable")},
                                {Tr::tr("State")},
                                {Tr::tr("Cost"),
                                 Tr::tr("How far the best score falls if the variable must take "
                                        "this state. Until that is proven, it is a range.")}},
                    .hint = !answer ? Tr::tr("The costs are listed once the model is solved.")
                                    : Tr::tr("There is no best assignment to compare with.")};
    for (const auto& [variable, state] : rows_.states) {
        results.rows.push_back({{toQt(answer->graph->variableName(variable))},
                                {toQt(answer->graph->stateName(variable, state))},
                                {costInWords(inquiry, variable, state)}});
        if (const StateCost cost = inquiry.costOf(variable, state);
            cost.isProven() && !cost.isImpossible()) {
            results.rows.back().back().number = cost.least;
        }
    }
    const int scrolled = before.states == rows_.states ? costs_->verticalScrollBar()->value() : 0;
    const QSignalBlocker quiet(costs_);
    costs_->setCurrentIndex({});
    costs_->setResults(std::move(results));
    costs_->doItemsLayout();
    costs_->verticalScrollBar()->setValue(scrolled);
    if (const auto row = std::ranges::find(rows_.states, chosen_); row != rows_.states.end()) {
        costs_->chooseRow(static_cast<int>(row - rows_.states.begin()));
    } else {
        chosen_.reset();
    }
    if (!chosen_ || explained_ != answer) {
        openChosen();
    }
}

void WhyNotPanel::openChosen() {
    job_.cancel();
    explained_ = session_.inquiry().answer();
    if (!chosen_) {
        present({rows_.states.empty()
                     ? QString()
                     : (Tr::tr("Choose a state to see the best assignment that takes it. ") +
                        rows_.remark)
                           .trimmed()});
        return;
    }
    present({Tr::tr("Searching…"), session_.preview()});
    job_.start(
        Tr::tr("Finding the best with that state"),
        [answer = explained_, chosen = *chosen_,
         seconds = session_.solvers().seconds](const JobContext& job) {
            return findAlternative(*answer, chosen.first, chosen.second,
                                   job.control.within(seconds));
        },
        [this](Alternative found) { present(std::move(found)); });
}

WhyNotPanel::Alternative WhyNotPanel::findAlternative(const Answer& answer, int variable, int state,
                                                      const RunControl& control) {
    const FactorGraph& graph = *answer.graph;
    const std::span<const int> best = answer.exact();
    const QString choice = choiceInWords(graph, variable, state);
    if (best[variable] == state) {
        return {answer.exactIsProven() ? Tr::tr("The exact answer has %1.").arg(choice)
                                       : Tr::tr("The best answer found has %1.").arg(choice)};
    }
    const ExactResult found = bestWithState(*answer.problem, variable, state, best, control);
    if (!found.hasAssignment()) {
        return {
            found.status == Status::Infeasible
                ? whyImpossible(graph, variable, state, control)
                : Tr::tr("The search stopped before it found an assignment with %1.").arg(choice)};
    }
    const double cost = scoreGap(*answer.problem, best, found.assignment);
    const bool isProven = found.status == Status::Optimal && answer.exactIsProven();
    const QString price = (cost < 0 ? Tr::tr("%1 gains %2") : Tr::tr("%1 costs %2"))
                              .arg(choice, formatPoints(std::abs(cost))) +
                          (isProven ? "" : Tr::tr(" (unproven)"));
    Alternative alternative{.shading = Shading::ofAssignment(graph, found.assignment,
                                                             Tr::tr("Why not · %1").arg(price))};
    alternative.shading->markDifferences(found.assignment, best);
    alternative.shading->statesInColour = false; // From afar, only what moves should show.
    alternative.shading->broken = brokenRules(graph, lossesOf(graph, found.assignment));
    const auto others = std::ranges::count(alternative.shading->marks, Shading::Mark::Differs) - 1;
    alternative.sentence =
        others == 0
            ? Tr::tr("%1, and nothing else has to move.").arg(price)
            : Tr::tr("%1, and moves %2.").arg(price, Tr::tr("%Ln other variable(s)", "", others));
    alternative.moves.columns = {{Tr::tr("Variable")}, {Tr::tr("Moves")}};
    alternative.moves.rows = moveRows(graph, best, found.assignment);
    alternative.points.columns = {{Tr::tr("Points"), Tr::tr("How the factor's score changes.")},
                                  {Tr::tr("Factor")}};
    alternative.points.hint = Tr::tr("No factor's score changes.");
    alternative.points.rows = pointRows(graph, best, found.assignment);
    return alternative;
}

void WhyNotPanel::present(Alternative alternative) {
    sentence_->setText(alternative.sentence);
    try_->setEnabled(!alternative.moves.rows.empty());
    moves_->setResults(std::move(alternative.moves));
    points_->setResults(std::move(alternative.points));
    session_.setPreview(std::move(alternative.shading));
}

} // namespace tightrope::ui

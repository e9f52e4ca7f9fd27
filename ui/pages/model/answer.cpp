#include "ui/pages/model/answer.h"

#include "ui/support/labels.h"
#include "ui/support/translation.h"

#include <tightrope/experiment/project/model_results.h>
#include <tightrope/inference/explore/crossed_rules.h>
#include <tightrope/inference/explore/dragging.h>
#include <tightrope/inference/explore/replay.h>
#include <tightrope/inference/questions/rule_outcomes.h>
#include <tightrope/model/editing/rule_words.h>

#include <algorithm>
#include <set>

namespace tightrope::ui {

std::span<const double> Answer::marginals() const {
    return analysis.relaxed && analysis.relaxed->hasPoint() ? analysis.relaxed->marginals
                                                            : std::span<const double>();
}

std::span<const int> Answer::rounded() const {
    return analysis.rounded ? analysis.rounded->assignment : std::span<const int>();
}

std::span<const int> Answer::exact() const {
    return analysis.exact && analysis.exact->hasAssignment() ? analysis.exact->assignment
                                                             : std::span<const int>();
}

bool Answer::exactIsProven() const {
    return analysis.exact && analysis.exact->status == Status::Optimal;
}

bool Answer::isInfeasible() const {
    return (analysis.relaxed && analysis.relaxed->status == Status::Infeasible) ||
           (analysis.exact && analysis.exact->status == Status::Infeasible);
}

ScoreRange Answer::exactRange() const {
    return {analysis.exact ? analysis.exact->value : forbidden,
            std::min(analysis.exact ? analysis.exact->upperBound : -forbidden,
                     analysis.relaxed ? analysis.relaxed->upperBound : -forbidden)};
}

std::vector<int> Answer::findForbiddenSteps() const {
    return analysis.rounded && !analysis.rounded->feasible()
               ? tightrope::forbiddenSteps(*problem, rounded(), analysis.rounded->order)
               : std::vector<int>();
}

AnalysisOptions optionsOf(const ProjectModel& model) {
    const SolverChoice& chosen = model.solvers;
    AnalysisOptions options;
    options.relax = options.boundDistance = !chosen.relaxed.empty();
    options.solveExactly = !chosen.exact.empty();
    options.relaxed = {options.relax ? chosen.relaxed : "auto", model.clusters};
    options.exact.solver = options.solveExactly ? chosen.exact : "auto";
    options.rounding = {chosen.rounding, chosen.polish, chosen.draws,
                        static_cast<std::uint64_t>(chosen.seed)};
    return options;
}

namespace {

/// Stands in for an inequality where none was found.
MixedRule overviewOf(std::span<const MixedRule> mixed, const FactorGraph& graph) {
    std::set<int> factors;
    std::set<int> variables;
    for (const MixedRule& rule : mixed) {
        factors.insert(rule.factors.begin(), rule.factors.end());
        variables.insert(rule.variables.begin(), rule.variables.end());
    }
    MixedRule all{.factors = {factors.begin(), factors.end()},
                  .variables = {variables.begin(), variables.end()}};
    all.sentence = Tr::tr("The relaxation mixes the states of %1, so their rules are kept only on "
                          "average.")
                       .arg(toQt(namesInBrief(graph, all.variables)))
                       .toStdString();
    all.law.law = Tr::tr("Each rule may mix different assignments. No inequality that shows it "
                         "was found: the mixtures may tie with an assignment, or the search ran "
                         "out of time. Tightening does not apply to wide rules.")
                      .toStdString();
    all.law.breach = Tr::tr("Use the Exact view for the answer. Clamp one of these variables to "
                            "see which fractions depend on it, or extract its island.")
                         .toStdString();
    return all;
}

std::shared_ptr<const Losses> sharedLosses(const FactorGraph& graph,
                                           std::vector<FactorLoss> ranked) {
    Losses losses{.byFactor = std::vector<double>(graph.factorCount()),
                  .brokenRules = brokenRules(graph, ranked)};
    for (const auto [factor, loses] : ranked) {
        losses.byFactor[factor] = loses;
        losses.total += loses;
    }
    losses.ranked = std::move(ranked);
    return std::make_shared<const Losses>(std::move(losses));
}

/// Shares those of an `earlier` answer to the same problem, where that has not changed.
SharedAnswer withLosses(Answer answer, const SharedAnswer& earlier = {}) {
    const FactorGraph& graph = *answer.graph;
    const auto ofAssignment = [&](std::span<const int> assignment) {
        return assignment.empty()                                            ? nullptr
               : earlier && std::ranges::equal(assignment, earlier->exact()) ? earlier->exactLosses
               : earlier && std::ranges::equal(assignment, earlier->rounded())
                   ? earlier->roundedLosses
                   : sharedLosses(graph, lossesOf(graph, assignment));
    };
    answer.exactLosses = ofAssignment(answer.exact());
    answer.roundedLosses = ofAssignment(answer.rounded());
    if (const auto marginals = answer.marginals(); !marginals.empty()) {
        answer.relaxedLosses =
            answer.analysis.relaxed->integral() && answer.roundedLosses &&
                    answer.gaps.relaxedOverRounded == 0
                ? answer.roundedLosses
            : earlier && std::ranges::equal(marginals, earlier->marginals())
                ? earlier->relaxedLosses
                : sharedLosses(graph,
                               relaxedLossesOf(graph, *answer.problem->coordinates, marginals));
    }
    return std::make_shared<const Answer>(std::move(answer));
}

bool isProven(const Analysis& analysis) {
    const auto isOpen = [](const auto& result) {
        return result && result->status == Status::Stopped;
    };
    return analysis.exact && !isOpen(analysis.exact) && !isOpen(analysis.relaxed);
}

} // namespace

std::vector<MixedRule> rulesToBlame(const Answer& answer, int limit, const RunControl& control) {
    constexpr double mostSeconds = 5;
    const Coordinates& coordinates = *answer.problem->coordinates;
    std::vector<MixedRule> rules = findCrossedRules(*answer.graph, coordinates, answer.marginals(),
                                                    control.within(mostSeconds));
    std::vector<MixedRule> mixed =
        findMixedRules(*answer.graph, coordinates, answer.marginals(), limit);
    if (rules.empty() && !mixed.empty()) {
        rules.push_back(overviewOf(mixed, *answer.graph));
    }
    std::ranges::move(mixed, std::back_inserter(rules));
    return rules;
}

SharedAnswer solveModel(const ProjectModel& model, const RunControl& control,
                        const std::function<void(SharedAnswer)>& onPartial,
                        const HeadStart& headStart) {
    const auto problem = std::make_shared<const Problem>(compile(*model.graph));
    if (std::optional<SavedAnswer> saved = SavedAnswer::in(model, *problem, control)) {
        return withLosses(
            {model.graph, problem, std::move(saved->analysis), true, saved->tied, true});
    }
    const AnalysisOptions options = optionsOf(model);
    SharedAnswer latest;
    std::optional<Analysis> warm;
    const auto publish = [&](const Analysis& partial) {
        if (onPartial && !warm) {
            onPartial(latest = withLosses({model.graph, problem, partial}, latest));
        }
    };
    if (headStart.basis != nullptr) {
        publish(followDrag(*problem, options, *headStart.basis, control));
    } else if (headStart.whatIf != nullptr && canStartFrom(*headStart.whatIf, *problem)) {
        Analysis found = whatIf(*problem, options, *headStart.whatIf,
                                control.within(headStart.seconds), publish);
        if (isProven(found)) {
            publish(found);
            warm = std::move(found);
        }
    }
    Analysis analysis = analyse(*problem, options, control, {.onPartial = publish});
    if (warm && !isProven(analysis)) {
        analysis = *std::move(warm);
    }
    publish(analysis);
    const bool tied = findsTie(*problem, analysis, control);
    return withLosses({model.graph, problem, std::move(analysis), true, tied}, latest);
}

} // namespace tightrope::ui

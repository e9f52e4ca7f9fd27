#include "ui/pages/model/answer.h"

#include "ui/support/labels.h"
#include "ui/support/translation.h"

#include <tightrope/experiment/project/model_results.h>
#include <tightrope/inference/explore/crossed_rules.h>
#include <tightrope/inference/explore/dragging.h>
#include <tightrope/inference/explore/replay.h>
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
                        const std::function<void(SharedAnswer)>& onPartial, WarmStart* basis) {
    const auto problem = std::make_shared<const Problem>(compile(*model.graph));
    if (std::optional<SavedAnswer> saved = SavedAnswer::in(model, *problem, control)) {
        return std::make_shared<const Answer>(
            Answer{model.graph, problem, std::move(saved->analysis), true, saved->tied, true});
    }
    const auto publish = [&](const Analysis& partial) {
        if (onPartial) {
            onPartial(std::make_shared<const Answer>(Answer{model.graph, problem, partial}));
        }
    };
    if (basis != nullptr) {
        publish(followDrag(*problem, optionsOf(model), *basis, control));
    }
    Analysis analysis = analyse(*problem, optionsOf(model), control, {.onPartial = publish});
    publish(analysis);
    const bool tied = findsTie(*problem, analysis, control);
    return std::make_shared<const Answer>(
        Answer{model.graph, problem, std::move(analysis), true, tied});
}

} // namespace tightrope::ui

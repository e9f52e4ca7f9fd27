#include <tightrope/learning/answers/answerer.h>

#include <tightrope/inference/distance_bounds.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/learning/answers/margins.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/learning/viterbi.h>

#include <algorithm>

namespace tightrope {
namespace {

/// `scores` starts with those of the variables' states.
void forbidUnlessHeld(const Coordinates& shape, std::span<const int> held,
                      std::span<double> scores) {
    for (int variable = 0; variable < std::ssize(held); ++variable) {
        for (int state = 0; held[variable] >= 0 && state < shape.states(variable); ++state) {
            if (state != held[variable]) {
                scores[shape.variableOffset(variable) + state] = forbidden;
            }
        }
    }
}

} // namespace

std::vector<double> statesTaken(const Coordinates& shape, std::span<const int> labels) {
    std::vector<double> marginals(shape.variableEntries());
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        marginals[shape.variableOffset(variable) + labels[variable]] = 1;
    }
    return marginals;
}

Assignment legalCompletion(const GraphSet& graphs, int example, std::span<const int> held,
                           std::span<const double> marginals) {
    const Coordinates& shape = *graphs.coordinates(example);
    ChainScores rules;
    const bool ruled = graphs.fillRules(example, rules);
    rules.items.resize(shape.variableEntries());
    for (std::size_t entry = 0; entry < std::min(rules.items.size(), marginals.size()); ++entry) {
        rules.items[entry] += marginals[entry];
    }
    forbidUnlessHeld(shape, held, rules.items);
    if (!ruled) {
        return largestMarginals(shape, rules.items);
    }
    ScoredAssignment nearest = *bestPath(rules, {});
    return nearest.value == forbidden ? Assignment() : std::move(nearest.assignment);
}

std::optional<Prediction> Answerer::round(const RunControl& control) {
    if (control.shouldStop()) {
        return std::nullopt;
    }
    if (std::ranges::any_of(held_, [](int state) { return state >= 0; })) {
        return roundHeld(control);
    }
    ExampleFigures figures =
        measureExample(oracle_, graphs_, example_, weights_, Depth::Distances, control);
    if (!figures.solved) {
        return std::nullopt;
    }
    return Prediction{.labels = std::move(figures.rounded),
                      .distanceLower = figures.distanceLower,
                      .distanceUpper = figures.distanceUpper,
                      .kind = figures.integral ? AnswerKind::Integral : AnswerKind::Rounded};
}

std::optional<Prediction> Answerer::roundHeld(const RunControl& control) {
    Prediction prediction{.distanceLower = 0, .distanceUpper = 0, .kind = AnswerKind::Integral};
    if (graphs_.isChainAt(example_)) {
        ChainScores chain;
        graphs_.fillChain(example_, weights_, chain);
        forbidUnlessHeld(*graphs_.coordinates(example_), held_, chain.items);
        prediction.labels = bestPath(chain, control).value_or(ScoredAssignment()).assignment;
    } else {
        const Problem problem = heldProblem();
        const RelaxedResult relaxed = oracle_.solver().solveOrdinary(problem, control);
        if (!relaxed.hasPoint()) {
            return std::nullopt;
        }
        prediction.labels = legalCompletion(graphs_, example_, held_, relaxed.marginals);
        if (relaxed.status != Status::Optimal || !relaxed.integral()) {
            const DistanceBounds bounds =
                relaxed.status == Status::Optimal
                    ? boundDistance(problem, relaxed, oracle_.solver(), control)
                    : DistanceBounds();
            prediction.distanceLower = bounds.lower;
            prediction.distanceUpper = bounds.upper;
            prediction.kind = AnswerKind::Rounded;
        }
    }
    return control.shouldStop() ? std::nullopt : std::optional(std::move(prediction));
}

Problem Answerer::heldProblem() {
    Problem problem = oracle_.load(example_, weights_);
    forbidUnlessHeld(*problem.coordinates, held_, problem.scores);
    return problem;
}

bool Answerer::refine(const PredictionRequest& request, Prediction& prediction,
                      const RunControl& control) {
    const bool fractional = prediction.kind == AnswerKind::Rounded;
    const bool wantsExact = fractional && request.exact.value_or(false);
    if (!wantsExact && !request.scores && request.best == 0) {
        return true;
    }
    if (control.shouldStop()) {
        return false;
    }
    const Problem problem = heldProblem();
    const Coordinates& shape = *problem.coordinates;
    Assignment best = prediction.labels;
    std::vector<double> marginals = statesTaken(shape, best);
    if (fractional) {
        const RelaxedResult relaxed = oracle_.solver().solveOrdinary(problem, control);
        ExactResult exact = solveExact(problem, {.relaxed = &relaxed}, control);
        if (exact.status != Status::Optimal || !relaxed.hasPoint() || control.shouldStop()) {
            return false;
        }
        best = std::move(exact.assignment);
        std::copy_n(relaxed.marginals.begin(), marginals.size(), marginals.begin());
    }
    if (wantsExact) {
        prediction.labels = best;
        prediction.kind = AnswerKind::Exact;
    }
    if (request.scores) {
        prediction.margins = marginsOf(
            problem, best, [this]() -> RelaxedSolver& { return oracle_.solver(); }, control);
        if (prediction.margins.empty()) {
            return false;
        }
        prediction.marginals = std::move(marginals);
    }
    BestAssignments ranked =
        request.best > 0 ? bestAssignments(problem, request.best, {}, control) : BestAssignments();
    for (ScoredAssignment& each : ranked.assignments) {
        prediction.best.push_back({each.value, std::move(each.assignment)});
    }
    return !ranked.stopped;
}

} // namespace tightrope

#include <tightrope/learning/measuring.h>

#include <tightrope/core/parallel.h>
#include <tightrope/inference/distance_bounds.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/learning/cliques/clique_solver.h>
#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/loss.h>

#include <algorithm>
#include <deque>

namespace tightrope {
namespace {

/// The work that exact inference gets on each fractional example: a few milliseconds.
constexpr double exactWork = 3e6;

Losses lossesAgainst(Oracle& oracle, const Problem& problem, const RelaxedResult& relaxed,
                     std::span<const int> reference, const RunControl& control) {
    // An upper bound less a feasible point's score can only overstate the losses.
    const double hinge = oracle.solveAugmented(reference, control).upperBound;
    const double lead = std::max(0.0, relaxed.value - problem.score(reference));
    return {Loss(reference).of(*problem.coordinates, relaxed.marginals),
            std::clamp(hinge - lead, 0.0, Loss::largest), hinge};
}

/// Where the relaxed solution is the assignment `best`, so that all the distances are 0. It is
/// unsolved if `hingeOf` gives nothing.
ExampleFigures measureIntegral(const GraphSet& graphs, int example, const Assignment& best,
                               Depth depth, const auto& scoreOf, const auto& hingeOf) {
    const std::optional<double> error = labelError(graphs, example, best);
    ExampleFigures figures{.solved = true,
                           .integral = true,
                           .distanceUpper = 0,
                           .rounded = best,
                           .hamming = error,
                           .exact = best,
                           .integralityDistance = 0,
                           .integralityGap = 0,
                           .roundingDistance = 0,
                           .exactHamming = error};
    const auto lossesOf = [&](const Assignment& reference) {
        const std::optional<double> hinge = hingeOf(reference);
        figures.solved = figures.solved && hinge;
        const double lead = std::max(0.0, scoreOf(best) - scoreOf(reference));
        return Losses{Loss(reference).of(best),
                      std::clamp(hinge.value_or(0) - lead, 0.0, Loss::largest), hinge.value_or(0)};
    };
    const Assignment& labels = graphs.labels(example);
    if (depth != Depth::Distances && graphs.hasTruth(example)) {
        figures.againstTruth = lossesOf(labels);
    }
    if (depth == Depth::Full) {
        figures.againstExact =
            figures.againstTruth && best == labels ? *figures.againstTruth : lossesOf(best);
    }
    return figures.solved ? figures : ExampleFigures();
}

/// A chain's relaxed solution is its best path.
ExampleFigures measureChain(const GraphSet& graphs, int example, Weights weights, Depth depth,
                            const RunControl& control) {
    ChainScores chain;
    graphs.fillChain(example, weights, chain);
    const std::optional<ScoredAssignment> best = bestPath(chain, control);
    if (!best) {
        return {};
    }
    return measureIntegral(
        graphs, example, best->assignment, depth,
        [&](const Assignment& path) { return scoreOf(chain, path); },
        [&](const Assignment& reference) {
            const auto worst =
                mostViolatingPath(chain, *graphs.coordinates(example), reference, 1, control);
            return worst ? std::optional(worst->value) : std::nullopt;
        });
}

/// Unsolved unless the plain relaxation is integral.
ExampleFigures measureTightClique(CliqueSolver& clique, const GraphSet& graphs, int example,
                                  Depth depth, const RunControl& control) {
    const std::optional<Assignment> best = clique.integralOptimum(control);
    if (!best) {
        return {};
    }
    return measureIntegral(
        graphs, example, *best, depth,
        [&](const Assignment& assignment) { return clique.score(assignment); },
        [&](const Assignment& reference) { return clique.hinge(reference, nullptr, control); });
}

} // namespace

int knownLabelCount(const GraphSet& graphs, int example) {
    const Assignment& labels = graphs.labels(example);
    return static_cast<int>(std::ssize(labels) - std::ranges::count(labels, unknownLabel)) +
           graphs.unseenLabels(example).known;
}

std::optional<double> labelError(const GraphSet& graphs, int example,
                                 std::span<const int> assignment) {
    const Assignment& labels = graphs.labels(example);
    int wrong = graphs.unseenLabels(example).on;
    for (std::size_t variable = 0; variable < labels.size(); ++variable) {
        wrong +=
            labels[variable] != unknownLabel && labels[variable] != assignment[variable] ? 1 : 0;
    }
    const int known = knownLabelCount(graphs, example);
    return known > 0 ? std::optional(static_cast<double>(wrong) / known) : std::nullopt;
}

ExampleFigures measureExample(Oracle& oracle, const GraphSet& graphs, int example, Weights weights,
                              Depth depth, const RunControl& control) {
    if (control.shouldStop()) {
        return {};
    }
    if (graphs.isChainAt(example)) {
        return measureChain(graphs, example, weights, depth, control);
    }
    if (graphs.isClique() && oracle.inference() == Inference::Relaxed) {
        if (ExampleFigures figures = measureTightClique(oracle.loadClique(example, weights), graphs,
                                                        example, depth, control);
            figures.solved) {
            return figures;
        }
    }
    const Problem& problem = oracle.load(example, weights);
    const Coordinates& shape = *problem.coordinates;
    const Assignment& labels = graphs.labels(example);
    const RelaxedResult relaxed = oracle.solve(control);
    if (!relaxed.hasPoint() || (relaxed.status != Status::Optimal && control.shouldStop())) {
        return {};
    }
    const bool proven = relaxed.status == Status::Optimal;
    ExampleFigures figures{.integral = proven && relaxed.integral(),
                           .rounded = legalRounding(graphs, example, relaxed.marginals)};
    figures.hamming = labelError(graphs, example, figures.rounded);
    if (depth != Depth::Distances && graphs.hasTruth(example) &&
        problem.score(labels) != forbidden) {
        figures.againstTruth = lossesAgainst(oracle, problem, relaxed, labels, control);
    }
    if (figures.integral) {
        figures.distanceUpper = 0;
        figures.exact = figures.rounded;
    } else {
        figures.marginals.assign(relaxed.marginals.begin(),
                                 relaxed.marginals.begin() + shape.variableEntries());
        figures.distanceLower = proven ? meanFractionality(shape, relaxed.marginals) : 0;
        if (proven && depth != Depth::Quick) {
            const ExactResult exact =
                solveExact(problem, {.relaxed = &relaxed, .workLimit = exactWork}, control);
            if (exact.status == Status::Optimal) {
                figures.exact = exact.assignment;
            }
            figures.distanceUpper =
                boundDistance(problem, relaxed, oracle.solver(), control, exact.assignment).upper;
        }
    }
    if (!figures.exact.empty() && depth == Depth::Full) {
        figures.againstExact =
            figures.againstTruth && figures.exact == labels
                ? *figures.againstTruth
                : lossesAgainst(oracle, problem, relaxed, figures.exact, control);
    }
    if (!figures.exact.empty()) {
        figures.integralityDistance =
            figures.integral ? 0 : distance(shape, relaxed.marginals, figures.exact);
        figures.integralityGap =
            figures.integral ? 0 : std::max(0.0, relaxed.value - problem.score(figures.exact));
        figures.roundingDistance = distance(figures.rounded, figures.exact);
        figures.exactHamming = labelError(graphs, example, figures.exact);
    }
    // Work that a stop may have cut short would differ from run to run.
    figures.solved = true;
    return control.shouldStop() ? ExampleFigures() : figures;
}

void forEachWithOracle(const GraphSet& graphs, Inference inference, int count,
                       const RunControl& control,
                       const std::function<void(Oracle&, int, const RunControl&)>& use) {
    const int threads = std::clamp(count, 1, control.threadCount());
    std::deque<Oracle> oracles;
    while (std::ssize(oracles) < threads) {
        oracles.emplace_back(graphs, inference);
    }
    const RunControl nested = control.nested();
    parallelFor(count, threads,
                [&](int index, int worker) { use(oracles[worker], index, nested); });
}

} // namespace tightrope

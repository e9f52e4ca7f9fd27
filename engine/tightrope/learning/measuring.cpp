#include <tightrope/learning/measuring.h>

#include <tightrope/core/parallel.h>
#include <tightrope/inference/distance_bounds.h>
#include <tightrope/inference/exact/exact_solver.h>

#include <algorithm>
#include <deque>

namespace tightrope {
namespace {

/// A few milliseconds for each fractional example.
constexpr double exactWork = 3e6;

Losses lossesAgainst(Oracle& oracle, const Problem& problem, const RelaxedResult& relaxed,
                     std::span<const int> reference, const RunControl& control) {
    // An upper bound less a feasible point's score can only overstate the losses.
    const double hinge = oracle.solveAugmented(reference, control).upperBound;
    const double lead = std::max(0.0, relaxed.value - problem.score(reference));
    return {distance(*problem.coordinates, relaxed.marginals, reference),
            std::clamp(hinge - lead, 0.0, 1.0), hinge};
}

} // namespace

ExampleFigures measureExample(Oracle& oracle, const GraphSet& graphs, int example, Weights weights,
                              Depth depth, const RunControl& control) {
    if (control.shouldStop()) {
        return {};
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
                           .rounded = largestMarginals(shape, relaxed.marginals)};
    figures.hamming = labelError(figures.rounded, labels);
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
        figures.exactHamming = labelError(figures.exact, labels);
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

std::optional<double> labelError(std::span<const int> assignment, std::span<const int> labels) {
    int known = 0;
    int wrong = 0;
    for (std::size_t variable = 0; variable < labels.size(); ++variable) {
        if (labels[variable] != unknownLabel) {
            ++known;
            wrong += assignment[variable] == labels[variable] ? 0 : 1;
        }
    }
    return known > 0 ? std::optional(static_cast<double>(wrong) / known) : std::nullopt;
}

} // namespace tightrope

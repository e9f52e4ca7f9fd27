#include <tightrope/inference/exact/exact_solver.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/exact/catalogue.h>

#include <algorithm>

namespace tightrope {
namespace {

bool isProven(const Problem& problem, double value, double upperBound) {
    return boundsMeet(value, upperBound, exactTolerance, problem);
}

/// What the relaxation says about the best assignment: a bound, and the answer if it is integral.
ExactResult fromRelaxation(const Problem& problem, const RelaxedResult& relaxed) {
    ExactResult result{.upperBound = relaxed.upperBound, .solver = "relaxation"};
    if (relaxed.integral()) {
        result.assignment = largestMarginals(*problem.coordinates, relaxed.marginals);
        result.value = problem.score(result.assignment);
    }
    return result;
}

} // namespace

ExactResult solveExact(const Problem& problem, const ExactOptions& options,
                       const RunControl& control) {
    const Stopwatch stopwatch;
    const bool automatic = options.solver == "auto";
    const ExactSolverEntry& entry =
        automatic ? exactSolvers().front()
                  : entryNamed(exactSolvers(), options.solver, "exact solver");
    if (const auto reason = entry.declines(problem, control)) {
        throw Error("the solver '" + options.solver + "' cannot take this model: " + *reason);
    }
    const ExactResult known =
        options.relaxed != nullptr ? fromRelaxation(problem, *options.relaxed) : ExactResult{};
    ExactResult result = known;
    if (!automatic ||
        (known.upperBound != forbidden && !isProven(problem, known.value, known.upperBound))) {
        result = entry.solve(problem, options, control);
        const bool found = std::ssize(result.assignment) == problem.coordinates->variableCount();
        result.value = found ? problem.score(result.assignment) : forbidden;
        result.solver = result.solver.empty() ? entry.name : result.solver;
        result.upperBound = std::min(result.upperBound, known.upperBound);
        // Among tied answers an integral relaxation's stands, so that its distance is 0.
        if (known.value >= result.value || isProven(problem, known.value, result.upperBound)) {
            result.value = known.value;
            result.assignment = known.assignment;
        }
    }
    result.upperBound =
        problem.constant == forbidden ? forbidden : std::max(result.upperBound, result.value);
    if (result.upperBound == forbidden) {
        result.status = Status::Infeasible;
    } else if (isProven(problem, result.value, result.upperBound)) {
        result.status = Status::Optimal;
    }
    if (!result.hasAssignment()) {
        result.assignment.clear();
    }
    result.seconds = stopwatch.seconds();
    return result;
}

} // namespace tightrope

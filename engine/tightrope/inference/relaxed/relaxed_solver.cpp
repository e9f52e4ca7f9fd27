#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/relaxed/catalogue.h>

#include <algorithm>

namespace tightrope {
namespace {

/// An integral optimum of the plain relaxation is optimal under any tightening, and far cheaper.
class PlainFirstSolver : public RelaxedSolver {
public:
    PlainFirstSolver(std::unique_ptr<RelaxedSolver> plain, std::unique_ptr<RelaxedSolver> tightened)
        : plain_(std::move(plain)), tightened_(std::move(tightened)) {}

private:
    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        if (!hooks.observer) {
            RelaxedResult plain = plain_->solve(problem, control);
            if (plain.status == Status::Infeasible || plain.integral()) {
                return plain;
            }
        }
        return tightened_->solve(problem, control, hooks);
    }

    std::unique_ptr<RelaxedSolver> plain_;
    std::unique_ptr<RelaxedSolver> tightened_;
};

} // namespace

RelaxedResult RelaxedSolver::solve(const Problem& problem, const RunControl& control,
                                   const SolveHooks& hooks) {
    const Stopwatch stopwatch;
    if (std::ssize(problem.scores) != problem.coordinates->size()) {
        throw Error("a problem needs one score for each of its coordinates");
    }
    RelaxedResult result = run(problem, control, hooks);
    if (result.upperBound == forbidden || problem.constant == forbidden) {
        result = {Status::Infeasible, forbidden, forbidden, {}, 0, std::move(result.solver)};
    } else if (result.hasPoint()) {
        result.upperBound = std::max(result.upperBound, result.value); // Rounding may cross them.
        result.fractionalVariables =
            fractionalVariableCount(*problem.coordinates, result.marginals);
        const bool optimal = boundsMeet(result.value, result.upperBound, relaxedTolerance, problem);
        result.status = optimal ? Status::Optimal : Status::Stopped;
    } else {
        result.marginals.clear();
    }
    result.seconds = stopwatch.seconds();
    return result;
}

std::unique_ptr<RelaxedSolver>
makeRelaxedSolver(const std::shared_ptr<const Coordinates>& coordinates,
                  const RelaxedOptions& options) {
    if (options.solver != "auto") {
        const auto& entry = entryNamed(relaxedSolvers(), options.solver, "relaxed solver");
        if (!entry.supports(*coordinates, options.clusters)) {
            throw Error("the solver '" + options.solver + "' cannot take this model: it is " +
                        std::string(entry.description));
        }
        return entry.make(coordinates, options.clusters);
    }
    const auto entry =
        std::ranges::find_if(relaxedSolvers(), [&](const RelaxedSolverEntry& candidate) {
            return candidate.supports(*coordinates, options.clusters);
        });
    auto solver = entry->make(coordinates, options.clusters);
    if (options.clusters.empty()) {
        return solver;
    }
    return std::make_unique<PlainFirstSolver>(makeRelaxedSolver(coordinates), std::move(solver));
}

RelaxedResult solveRelaxed(const Problem& problem, const RelaxedOptions& options,
                           const RunControl& control, const SolveHooks& hooks) {
    const Stopwatch stopwatch;
    RelaxedResult result =
        makeRelaxedSolver(problem.coordinates, options)->solve(problem, control, hooks);
    result.seconds = stopwatch.seconds();
    return result;
}

} // namespace tightrope

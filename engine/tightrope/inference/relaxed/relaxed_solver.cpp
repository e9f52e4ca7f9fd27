#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/scaling/refinement.h>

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
            RelaxedResult plain = plain_->solveOrdinary(problem, control);
            if (plain.status == Status::Infeasible || plain.integral()) {
                return plain;
            }
        }
        return tightened_->solveOrdinary(problem, control, hooks);
    }

    std::unique_ptr<RelaxedSolver> plain_;
    std::unique_ptr<RelaxedSolver> tightened_;
};

void checkSize(const Problem& problem) {
    if (std::ssize(problem.scores) != problem.coordinates->size()) {
        throw Error("a problem needs one score for each of its coordinates");
    }
}

RelaxedResult nothingAllowed(std::string solver) {
    return {.status = Status::Infeasible, .upperBound = forbidden, .solver = std::move(solver)};
}

/// Shows an observer the problem's own scores while a surrogate is being solved.
IterateObserver inOriginalScores(const IterateObserver& observer, const Problem& problem,
                                 const Surrogate& surrogate) {
    if (!observer) {
        return {};
    }
    return [&](Iterate iterate) {
        iterate.upperBound = surrogate.original(iterate.upperBound);
        if (!surrogate.overstates) {
            iterate.value = surrogate.original(iterate.value);
        } else {
            iterate.value =
                iterate.assignment.empty() ? forbidden : problem.score(iterate.assignment);
        }
        observer(iterate);
    };
}

bool missesScoreToBeat(const Problem& problem, const RelaxedResult& result) {
    if (!problem.scoreToBeat) {
        return false;
    }
    if (result.status == Status::Optimal && result.integral()) {
        return !problem.allows(largestMarginals(*problem.coordinates, result.marginals));
    }
    return !boundsMeet(result.upperBound, *problem.scoreToBeat, relaxedTolerance, problem);
}

} // namespace

RelaxedResult RelaxedSolver::solve(const Problem& problem, const RunControl& control,
                                   const SolveHooks& hooks) {
    const Stopwatch stopwatch;
    checkSize(problem);
    RelaxedResult result;
    if (const ScoreProfile profile(problem); profile.isOrdinary()) {
        result = solveOrdinary(problem, control, hooks);
    } else {
        const auto solveSurrogate = [&](const Surrogate& surrogate) {
            return solveOrdinary(surrogate.problem, surrogate.reporting(control),
                                 {hooks.warm, inOriginalScores(hooks.observer, problem, surrogate),
                                  hooks.workLimit});
        };
        result = refine(profile, 0, solveSurrogate, [&](const Problem& penalties) {
            return solveOrdinary(penalties, control.quiet(), {.workLimit = hooks.workLimit});
        });
    }
    if (missesScoreToBeat(problem, result)) {
        result = nothingAllowed(std::move(result.solver));
    }
    result.stopReason = stopReasonFor(result.status, control, hooks.workLimit, result.stopReason);
    result.seconds = stopwatch.seconds();
    return result;
}

RelaxedResult RelaxedSolver::solveOrdinary(const Problem& problem, const RunControl& control,
                                           const SolveHooks& hooks) {
    const Stopwatch stopwatch;
    checkSize(problem);
    RelaxedResult result = run(problem, control, hooks);
    if (result.upperBound == forbidden || problem.constant == forbidden) {
        result = nothingAllowed(std::move(result.solver));
    } else if (result.hasPoint()) {
        result.fractionalVariables =
            fractionalVariableCount(*problem.coordinates, result.marginals);
        result.status = settle(result.value, result.upperBound, relaxedTolerance, problem);
    } else {
        result.marginals.clear();
    }
    result.stopReason = stopReasonFor(result.status, control, hooks.workLimit);
    constexpr double leastWorkPerEntry = 30; // About what dynamic programming or a flow takes.
    result.work = std::max(result.work, leastWorkPerEntry * problem.coordinates->unsharedSize());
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

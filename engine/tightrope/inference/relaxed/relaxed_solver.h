#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/relaxed/warm_start.h>
#include <tightrope/inference/results.h>
#include <tightrope/model/cluster.h>
#include <tightrope/model/problem.h>

namespace tightrope {

/// A moment in a solver's work. The spans last only for the call.
struct Iterate {
    std::string_view phase;         ///< Such as "dual ascent" or "simplex".
    std::int64_t step = 0;          ///< Sweeps and pivots so far.
    double upperBound = -forbidden; ///< The best proven so far.
    double value = forbidden;       ///< The best score of a feasible point so far.
    /// A distribution for each variable, laid out by Coordinates::variableOffset.
    std::span<const double> marginals;
    bool feasible = false;           ///< Whether those are a point of the polytope or mere beliefs.
    std::span<const int> assignment; ///< The best one seen; may be empty.
};

using IterateObserver = std::function<void(const Iterate&)>;

struct SolveHooks {
    WarmStart* warm = nullptr; ///< Read if it fits, then overwritten.
    IterateObserver observer;
    /// Message passing gives up, with a bound, rather than do more work than this; 0 means never.
    double workLimit = 0;
};

/// Maximises over the local polytope of fixed coordinates, for any number of score vectors.
/// The answer depends on the scores and the warm start alone, never on earlier calls, so a solver
/// is just scratch space: use one per thread.
class RelaxedSolver {
public:
    virtual ~RelaxedSolver() = default;

    /// The problem must have the coordinates that the solver was made for.
    RelaxedResult solve(const Problem& problem, const RunControl& control = {},
                        const SolveHooks& hooks = {});
    /// The same for scores known to be ordinary, with no score to beat. It saves the pass that
    /// looks for offsets and penalties, which counts over millions of small solves.
    RelaxedResult solveOrdinary(const Problem& problem, const RunControl& control = {},
                                const SolveHooks& hooks = {});

private:
    /// Sets the marginals, their value, its own name and the upper bound, which is `forbidden` if
    /// nothing is allowed.
    virtual RelaxedResult run(const Problem& problem, const RunControl& control,
                              const SolveHooks& hooks) = 0;
};

struct RelaxedOptions {
    std::string solver = "auto";
    std::vector<Cluster> clusters; ///< Tightening to impose.
};

/// Throws Error if the solver is unknown or does not support the model.
std::unique_ptr<RelaxedSolver>
makeRelaxedSolver(const std::shared_ptr<const Coordinates>& coordinates,
                  const RelaxedOptions& options = {});

RelaxedResult solveRelaxed(const Problem& problem, const RelaxedOptions& options = {},
                           const RunControl& control = {}, const SolveHooks& hooks = {});

} // namespace tightrope

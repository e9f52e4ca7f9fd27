#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// A cluster on which the marginals are locally consistent but come from no joint distribution.
struct Obstruction {
    Cluster cluster;
    double violation = 0; ///< How far outside the marginals lie, as a probability.
    double promise = 0;   ///< An estimate of how far adding it would lower the bound.
};

/// Up to `limit` of them, the most promising first. The marginals must include the scopes'.
std::vector<Obstruction> findObstructions(const Problem& problem, std::span<const double> marginals,
                                          int limit, const RunControl& control = {});

/// One sentence on what is wrong, in the graph's own names.
std::string describe(const Obstruction& obstruction, const FactorGraph& graph);

struct TighteningResult {
    RelaxedResult relaxed;               ///< Over the polytope that all of `clusters` cut out.
    std::vector<Cluster> clusters;       ///< Those given, then those added.
    std::vector<double> bounds;          ///< The upper bound at the start and after each round.
    std::optional<double> startingValue; ///< The optimum before any was added, if proven.
};

/// Adds obstructions until the solution is integral, none is found or the run is stopped.
/// A stopped run gives its last complete round, marked as stopped. `warm` is as in SolveHooks.
TighteningResult tightenFully(const Problem& problem, const RelaxedOptions& start = {},
                              const RunControl& control = {}, WarmStart* warm = nullptr);

/// Every triangle, and every four-cycle without a chord, up to `limit` of them: a tighter polytope
/// that does not depend on the scores, as training needs.
std::vector<Cluster> shortCycles(const Coordinates& coordinates, int limit);

} // namespace tightrope

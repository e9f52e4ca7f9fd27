#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// F and U: the integrality distance to every best assignment lies between them.
struct DistanceBounds {
    double lower = 0;
    double upper = 1;
};

/// Needs no exact inference. `relaxed` must have a point, and `solver` fit the problem. `known` is
/// a good assignment if one is at hand; a better one gives a smaller U. Stopping early only
/// loosens U.
DistanceBounds boundDistance(const Problem& problem, const RelaxedResult& relaxed,
                             RelaxedSolver& solver, const RunControl& control = {},
                             std::span<const int> known = {});

} // namespace tightrope

#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// F and U: the integrality distance lies between them. For a fractional solution that holds
/// whichever best assignment is taken. An integral one is itself taken, so both are 0.
struct DistanceBounds {
    double lower = 0;
    double upper = 1;
};

/// Needs no exact inference. `relaxed` must have a point, and `solver` fit the problem. `known` is
/// a good assignment if one is at hand; a better one gives a smaller U. It takes a few times the
/// work of the relaxed solve at most, and stopping early only loosens U.
DistanceBounds boundDistance(const Problem& problem, const RelaxedResult& relaxed,
                             RelaxedSolver& solver, const RunControl& control = {},
                             std::span<const int> known = {});

} // namespace tightrope

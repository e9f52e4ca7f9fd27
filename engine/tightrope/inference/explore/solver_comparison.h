#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

struct SolverTrial {
    std::string solver;
    bool exact = false;
    std::string refusal; ///< Why it gave no answer; if not empty, the rest means nothing.
    Status status = Status::Stopped;
    double value = forbidden;
    double upperBound = -forbidden;
    double seconds = 0;
};

/// Runs every relaxed solver, under the clusters, and then every exact one, each from cold and for
/// at most `secondsEach`.
void compareSolvers(const Problem& problem, std::span<const Cluster> clusters, double secondsEach,
                    const RunControl& control,
                    const std::function<void(const SolverTrial&)>& onTrial);

} // namespace tightrope

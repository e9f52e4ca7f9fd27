#pragma once

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/relaxed/warm_start.h>
#include <tightrope/model/cluster.h>

namespace tightrope {

/// Lets a search go on from the relaxation, and lets its caller work in the middle of it.
struct SearchHooks {
    /// The relaxation's messages, if it left any, and the clusters that it was under.
    const SavedDual* dual = nullptr;
    std::span<const Cluster> clusters;
    /// Called once the search has done this much work, with its best assignment, which is empty if
    /// there is none. The search then goes on. It may be called again if penalties need a new
    /// search.
    double pauseAfter = 0;
    std::function<void(const Assignment& best)> onPause;
};

ExactResult solveExact(const Problem& problem, const ExactOptions& options,
                       const RunControl& control, const SearchHooks& hooks);

} // namespace tightrope

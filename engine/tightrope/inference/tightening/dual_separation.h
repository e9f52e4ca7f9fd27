#pragma once

#include <tightrope/inference/dual/dual_point.h>
#include <tightrope/inference/effort.h>
#include <tightrope/inference/tables/sub_problem.h>

namespace tightrope {

/// Appends clusters among the masked states that should lower this dual point's bound. It needs no
/// marginals, so exact search can tighten without ever solving a linear program. The dual
/// point should be balanced, and `gap` is how far its bound lies above the best known score.
void addPromisingClusters(const DualPoint& dual, const StateMask& mask, double gap,
                          std::vector<Cluster>& clusters, Effort& effort);

} // namespace tightrope

#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/dual/dual_point.h>
#include <tightrope/inference/tables/sub_problem.h>

namespace tightrope {

/// For each state, an upper bound on the assignments that take it. `bound` is the dual point's.
std::vector<double> boundsByState(DualPoint& dual, double bound);

/// Dead-end elimination: drops from the mask each state that the variable's state in `reference`
/// beats or equals whatever the other variables do. A best assignment always survives.
void dropDominatedStates(const Problem& problem, std::span<const int> reference, StateMask& mask,
                         const RunControl& control);

/// The entries that the problem's tables have over the masked states; 0 if a variable has none.
double entriesLeft(const Coordinates& coordinates, const StateMask& mask);

} // namespace tightrope

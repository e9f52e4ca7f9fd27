#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// For each state of each variable: the best score with the variable in that state, less the best
/// without. It is infinite where there is no choice. `best` must be a best assignment. Empty if it
/// is stopped first.
std::vector<double> marginsOf(const Problem& problem, std::span<const int> best,
                              const std::function<RelaxedSolver&()>& solver,
                              const RunControl& control);

} // namespace tightrope

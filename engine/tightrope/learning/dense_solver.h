#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// Binary variables, with a good share of all pairs joined: the shape of a multi-label model.
bool suitsDenseSolver(const Coordinates& coordinates);

/// Roof duality on a matrix. The general max-flow solver keeps search trees that suit grids, and
/// on a clique it spends nearly all its time repairing them.
std::unique_ptr<RelaxedSolver> makeDenseSolver(std::shared_ptr<const Coordinates> coordinates);

} // namespace tightrope

#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

/// Whether every variable has two states, and every pair its own table.
bool isBinaryClique(const Coordinates& shape);

/// Solves such a model under the constraints of all its triangles, which `triangles` must list.
std::unique_ptr<RelaxedSolver>
makeTightenedCliqueSolver(const std::shared_ptr<const Coordinates>& shape,
                          std::vector<Cluster> triangles);

} // namespace tightrope

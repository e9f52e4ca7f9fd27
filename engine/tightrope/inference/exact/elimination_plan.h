#pragma once

#include <tightrope/inference/effort.h>
#include <tightrope/model/coordinates.h>

namespace tightrope {

/// The most that variable elimination takes on: about a gigabyte, and seconds rather than minutes.
inline constexpr double largestEliminationTable = 1 << 25;
inline constexpr double mostEliminationWork = 3e9;

/// Table operations for each entry of a clique.
inline constexpr double eliminationCost = 2;

struct EliminationPlan {
    std::vector<int> order; ///< With the hidden variables of any diagrams.
    double work = 0;        ///< The entries of all its cliques.
};

/// The cheapest order that a few heuristics find, if one fits and needs at most `workLimit`. They
/// give up once looking has taken `patience`.
std::optional<EliminationPlan> planElimination(const Coordinates& coordinates, double workLimit,
                                               double patience, Effort& effort);

} // namespace tightrope

#pragma once

#include <tightrope/model/problem.h>

/// Elimination knows only tables. A diagram becomes tables by giving each of its inner layers a
/// hidden variable, which says what node the path is at. The hidden variables come last.
namespace tightrope {

/// Nothing if the tables would have more than `mostEntries` entries.
std::optional<Coordinates> unrolledCoordinates(const Coordinates& coordinates, double mostEntries);

Problem unrolledProblem(const Problem& problem);

} // namespace tightrope

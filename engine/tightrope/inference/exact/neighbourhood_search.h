#pragma once

#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// Improves the incumbent, which must have an assignment, by solving neighbourhoods of the model
/// exactly with the rest held fixed, until `effort` has spent `until`. `size` is the number of
/// variables to free, which it adapts.
void searchNeighbourhoods(const Problem& problem, Incumbent& incumbent, Effort& effort,
                          double until, int& size);

} // namespace tightrope

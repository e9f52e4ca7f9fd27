#pragma once

#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// Improves the incumbent by solving neighbourhoods of the model exactly, with the rest held fixed,
/// until about `allowance` is spent. A better incumbent prunes more, and is the answer after a
/// stop.
void searchNeighbourhoods(const Problem& problem, Incumbent& incumbent, Effort& effort,
                          double allowance);

} // namespace tightrope

#pragma once

#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// Searches the masked states for something better than the incumbent, bounding by ascent from
/// `root`, until `effort` has spent `until`. Gives an upper bound on all it has not ruled out,
/// which is `forbidden` once the search is complete; `onBound` hears it fall.
double branchAndBound(const DualPoint& root, const StateMask& mask, Ascent& ascent,
                      Incumbent& incumbent, Effort& effort, double until,
                      const std::function<void(double)>& onBound);

} // namespace tightrope

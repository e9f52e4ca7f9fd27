#pragma once

#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// Searches the masked states for something better than the incumbent, bounding by ascent from
/// `root`, until `effort` has spent `until`. Gives the highest bound of the nodes that are still
/// open, or nothing if the search is complete. `onBound` is told as that bound falls.
std::optional<double> branchAndBound(const DualPoint& root, const StateMask& mask, Ascent& ascent,
                                     Incumbent& incumbent, Effort& effort, double until,
                                     const std::function<void(double)>& onBound);

} // namespace tightrope

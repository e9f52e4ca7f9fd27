#pragma once

#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// Improves the incumbent by solving patches of the model exactly, the rest held fixed, until about
/// `allowance` is spent. A better incumbent prunes more, and is the answer if the search is
/// stopped.
void searchWindows(const Problem& problem, Incumbent& incumbent, Effort& effort, double allowance);

} // namespace tightrope

#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/dual/dual_point.h>

namespace tightrope {

/// Makes an earlier optimum optimal again after a few scores have changed, by solving only a small
/// ball around them. `marginals` is by entry. False, with both as they were, if the change reaches
/// further. `unit` is a typical difference between scores.
bool repairLocally(DualPoint& dual, std::vector<double>& marginals, double unit,
                   const RunControl& control);

} // namespace tightrope

#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/problem.h>

namespace tightrope {

/// Changes one variable at a time, first to use fewer forbidden entries and then to score higher,
/// until no such change is left.
void improveLocally(const Problem& problem, Assignment& assignment, const RunControl& control = {});

} // namespace tightrope

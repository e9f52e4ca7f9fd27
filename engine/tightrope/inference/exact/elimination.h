#pragma once

#include <tightrope/inference/exact/elimination_plan.h>
#include <tightrope/inference/results.h>
#include <tightrope/model/problem.h>

namespace tightrope {

/// A best assignment by bucket elimination, `forbidden` in value if none is allowed.
/// Nothing if it was stopped.
std::optional<ScoredAssignment> eliminate(const Problem& problem, const EliminationPlan& plan,
                                          const RunControl& control);

} // namespace tightrope

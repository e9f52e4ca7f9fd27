#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/proving/join_graph.h>

namespace tightrope::proof {

/// Lowers the bound of the proof's present branch by dual ascent over a join graph, and then prunes
/// the rows that have fallen too low. The branch must have a goal, and not be settled.
/// With `smooths` it also climbs out of where plain ascent stalls, at several times the cost.
void ascendAndPrune(ProofWriter& writer, std::vector<Separator> separators, bool smooths,
                    const RunControl& control);

} // namespace tightrope::proof

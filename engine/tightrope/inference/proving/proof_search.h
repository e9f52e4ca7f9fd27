#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/proving/proof_writer.h>

namespace tightrope::proof {

/// Brings the bound down to the writer's goal, or as near as it gets before it is stopped, and
/// closes the proof. `ranks` order the variables, hidden ones included, for message passing. If the
/// goal `mayBeOutOfReach`, the bound at a stop counts for more than the time to the goal.
void searchForProof(ProofWriter& writer, std::span<const double> ranks, bool mayBeOutOfReach,
                    const RunControl& control);

} // namespace tightrope::proof

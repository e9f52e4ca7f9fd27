#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/proving/proof_writer.h>

namespace tightrope::proof {

/// Makes the proof's present branch smaller without loosening it. Variables with one state left go,
/// and regions that lie within others join them.
void tidyRegions(ProofWriter& writer);

/// Eliminates the variables whose buckets have at most `mostRows` rows, or no more than they
/// replace. Rows that cannot pass the goal are dropped on the way, so the smaller the gap, the more
/// fit. False if none did.
bool eliminateVariables(ProofWriter& writer, std::int64_t mostRows, const RunControl& control);

} // namespace tightrope::proof

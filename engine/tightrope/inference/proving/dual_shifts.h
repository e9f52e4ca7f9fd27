#pragma once

#include <tightrope/inference/dual/region_graph.h>
#include <tightrope/inference/proving/proof_writer.h>

namespace tightrope::proof {

/// Writes a dual solution of the relaxation into a proof whose regions are still the first ones.
/// The proof's bound is then the dual's. `messages` are as in DualPoint, each times `unit`.
void shiftByDual(ProofWriter& writer, const FactorGraph& graph, std::span<const Chain> chains,
                 const RegionGraph& regions, std::span<const double> messages, double unit);

} // namespace tightrope::proof

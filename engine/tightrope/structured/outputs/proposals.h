#pragma once

#include <tightrope/structured/outputs/output_space.h>

namespace tightrope {

/// T: uniformly random outputs, each improved by local changes. A stop leaves fewer, never none.
std::vector<Output> drawProposals(const OutputSpace& space, int count, Random& random,
                                  const RunControl& control = {});

/// The approximate decoder. Here and below, ties go to the smallest bitmask.
const Output& bestProposal(const OutputSpace& space, const std::vector<Output>& proposals);
/// The proposal with the largest hinge, or the truth if none has any. Its upper bound is infinite.
Violation worstProposal(const OutputSpace& space, const Output& truth,
                        const std::vector<Output>& proposals, const OutputObjective& objective);

} // namespace tightrope

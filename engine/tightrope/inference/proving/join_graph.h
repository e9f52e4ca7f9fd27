#pragma once

#include <tightrope/inference/proving/proof_writer.h>

namespace tightrope::proof {

/// Some variables, and regions that must agree on them.
struct Separator {
    std::vector<int> variables;
    std::vector<int> regions;
};

/// Separators through which any two regions agree on all that they share, with no link that others
/// imply: a minimal join graph (Mateescu, Kask, Gogate and Dechter, 2010). They come in the order
/// of their variables' `ranks`.
std::vector<Separator> joinGraph(ProofWriter& writer, std::span<const double> ranks);

} // namespace tightrope::proof

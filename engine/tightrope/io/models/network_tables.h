#pragma once

#include <tightrope/io/models/writing.h>

namespace tightrope {

/// A table of a Bayesian network, as the writers need it.
struct NetworkTable {
    std::vector<int> scope; ///< The parents, and then the child.
    std::vector<double> scores;
};

/// One for each factor, in their order; none if the graph is not a Bayesian network.
std::vector<NetworkTable> networkTables(const FactorGraph& graph);

/// Prefers a short decimal that has the same logarithm, so that 1.5 comes back as 1.5. Throws Error
/// if the score would come back wrong by more than `tolerance`.
std::string probabilityText(double score, double tolerance);

} // namespace tightrope

#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// For each factor of a Bayesian network, the variable whose probabilities it holds, given the
/// others; empty for any other graph. A network has an arrow, one table for each variable, and no
/// cycle. The child is last in every scope, as in UAI, or first in every scope, as in BIF. In fewer
/// than half of the tables, probabilities may add up to less than 1, as they do in files that have
/// observations folded in.
std::vector<int> networkChildren(const FactorGraph& graph);

inline bool isBayesianNetwork(const FactorGraph& graph) {
    return !networkChildren(graph).empty();
}

/// The arrows as pairs of parent and child. All that enter a variable come before any that leave
/// it. Those that leave a variable on or below a cycle are missing.
std::vector<std::pair<int, int>> arrowsInOrder(const FactorGraph& graph,
                                               std::span<const int> children);

} // namespace tightrope

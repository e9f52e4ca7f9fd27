#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Whether the graph is a Bayesian network with at least one arrow: each factor holds the
/// probabilities of its last variable given the others, each variable has one such factor, and no
/// variable is its own ancestor. Probabilities may fall short of 1 where they are 0 or the variable
/// has one state, which is how files with observations folded in are written.
bool isBayesianNetwork(const FactorGraph& graph);

/// Takes each factor's last variable as a child of the others, and lists parents before their
/// children. Variables on or below a cycle are missing.
std::vector<int> ancestralOrder(const FactorGraph& graph);

} // namespace tightrope

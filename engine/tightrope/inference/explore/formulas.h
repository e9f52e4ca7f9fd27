#pragma once

#include <tightrope/model/cluster.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// A heading in words, over its formulas.
struct FormulaGroup {
    std::string heading;
    std::vector<std::string> lines;
};

inline constexpr int mostFormulaTerms = 2000;

/// The relaxation as a textbook would write it, in the graph's own names: the objective, and then
/// each family of constraints. Wide rules and clusters are stated in words. Throws Error if it has
/// more than `mostFormulaTerms` marginals.
std::vector<FormulaGroup> relaxationAsFormulas(const FactorGraph& graph,
                                               std::span<const Cluster> clusters);

} // namespace tightrope

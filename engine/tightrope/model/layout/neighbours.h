#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// A factor over more variables than this is very wide.
inline constexpr std::size_t widestClique = 24;

/// For each variable, those that share a factor with it, in increasing order.
using Neighbours = std::vector<std::vector<int>>;

Neighbours neighboursOf(const FactorGraph& graph);
/// The number of edges from `source` to each variable, or -1 where there is no path.
std::vector<int> hopsFrom(const Neighbours& neighbours, int source);

} // namespace tightrope

#pragma once

#include <tightrope/io/text/source.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Pairs of variable and state, checked against the graph. The file holds "N pairs" or "1 N pairs".
std::vector<std::pair<int, int>> parseEvidence(Source& source, const FactorGraph& graph);

} // namespace tightrope

#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// The variable and the state that "VAR=STATE" names, each by name or by index from 0.
/// Throws Error, saying what there is to choose from.
std::pair<int, int> findVariableState(const FactorGraph& graph, std::string_view text);

} // namespace tightrope

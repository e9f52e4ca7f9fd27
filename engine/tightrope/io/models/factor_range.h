#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Every score that a factor allows lies between these two. They are its least and its greatest,
/// unless it is a rule with several diagrams.
std::pair<double, double> factorRange(const FactorGraph& graph, int factor);

} // namespace tightrope

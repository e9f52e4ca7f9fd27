#pragma once

#include <tightrope/inference/questions/losses.h>

namespace tightrope {

/// Of the factors that lose, those that count as broken rules, in rising order: whatever is
/// forbidden, every rule, and tables over several variables that have only two scores, for keeping
/// and for breaking. Other tables, and a network's probabilities, only lose more or less.
std::vector<int> brokenRules(const FactorGraph& graph, std::span<const FactorLoss> losses);

/// What each factor loses from one allowed assignment to another, the greatest loss first. A gain
/// is a negative loss, and factors that score the same are left out.
std::vector<FactorLoss> lossesBetween(const FactorGraph& graph, std::span<const int> from,
                                      std::span<const int> to);

} // namespace tightrope

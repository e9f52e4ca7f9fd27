#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/explore/broken_law.h>

namespace tightrope {

/// For each of the largest islands that a wide rule touches: a few rules that the relaxed solution
/// keeps one by one but not together, with an inequality that shows it. The inequality says that at
/// most so many of some statements are true. Statements about single variables under hard rules are
/// the easiest to read, so it looks for those before findClashingSupports(). A search that is
/// stopped gives valid laws, but perhaps longer ones or fewer.
std::vector<MixedRule> findCrossedRules(const FactorGraph& graph, const Coordinates& coordinates,
                                        std::span<const double> marginals,
                                        const RunControl& control = {});

} // namespace tightrope

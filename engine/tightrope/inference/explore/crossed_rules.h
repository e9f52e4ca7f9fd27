#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/explore/broken_law.h>

namespace tightrope {

/// For each of the largest islands that a wide rule touches: a few hard rules that the relaxed
/// solution keeps one by one but not together, with an inequality that shows it. The inequality
/// says that at most so many of some statements are true. An island for which a short search finds
/// none is left out. A search that is stopped gives valid laws, but perhaps longer ones.
std::vector<MixedRule> findCrossedRules(const FactorGraph& graph, const Coordinates& coordinates,
                                        std::span<const double> marginals,
                                        const RunControl& control = {});

} // namespace tightrope

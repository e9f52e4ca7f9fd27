#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/explore/broken_law.h>

namespace tightrope {

/// A few factors, hard or soft, of which no assignment keeps to the entries that the relaxed
/// solution uses in all at once. A loose relaxation always has some in one of its islands, since an
/// assignment that kept to all its entries would score as much. Nothing if the search ran out.
std::optional<MixedRule> findClashingSupports(std::span<const int> island, const FactorGraph& graph,
                                              const Coordinates& coordinates,
                                              std::span<const double> marginals,
                                              const RunControl& control = {});

} // namespace tightrope

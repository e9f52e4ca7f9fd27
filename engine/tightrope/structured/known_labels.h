#pragma once

#include <tightrope/structured/graph_set.h>

namespace tightrope {

/// The labels with state 0 in place of each that is not a state.
Assignment withUnknownAsZero(Assignment labels);
Assignment withIllegalAsUnknown(const GraphSet& graphs, int example);

/// What training sees of partly labelled examples. A variable whose label is unknown or illegal is
/// held at state 0, and it and its factors lose their features, so it neither costs nor teaches
/// anything. The objective stays convex. With every label known and no costs, this is `graphs`.
std::shared_ptr<const GraphSet> knownPartOf(std::shared_ptr<const GraphSet> graphs,
                                            std::shared_ptr<const Costs> costs = {});

} // namespace tightrope

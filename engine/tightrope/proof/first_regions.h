#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/factor_graph.h>
#include <tightrope/proof/region.h>

namespace tightrope::proof {

/// Consecutive regions that together score a wide factor, or a part of one: one over a hidden
/// variable, then one over (hidden, variable, next hidden) for each variable, then one over the
/// last.
struct Chain {
    int factor;
    int firstRegion;
    int lastRegion;
};

/// A model as regions: one for each variable, one for each factor, and then the chains. With the
/// best states of the hidden variables, their sum is at least the score of any allowed assignment.
struct FirstRegions {
    Variables variables;
    std::vector<Region> regions; ///< Without their `best`.
    std::vector<Chain> chains;
};

FirstRegions firstRegions(const FactorGraph& graph, int precision, const RunControl& control);

/// Throws an Error of the kind Failure once the control says to stop.
void stopIfAsked(const RunControl& control);

} // namespace tightrope::proof

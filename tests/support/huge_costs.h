#pragma once

#include <tightrope/model/editing/wide_edits.h>

namespace tightrope::test {

/// Beside such a cost, a file in fixed point has too few digits left for arbitrary small scores.
inline bool hasHugeCost(const FactorGraph& graph) {
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const double* cost = graph.isWide(factor) ? costOf(graph.wideRule(factor)) : nullptr;
        if (cost != nullptr && *cost > 1e6 && *cost != hardCost) {
            return true;
        }
    }
    return false;
}

} // namespace tightrope::test

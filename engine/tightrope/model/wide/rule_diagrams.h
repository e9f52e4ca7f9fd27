#pragma once

#include <tightrope/model/wide/diagram.h>
#include <tightrope/model/wide/wide_rule.h>

namespace tightrope {

/// A rule, and the diagrams whose scores add up to it. Their variables are positions in the scope.
struct WideFactor {
    WideRule rule;
    std::vector<int> stateCounts; ///< By position.
    std::vector<int> order;       ///< The positions, in the order that suits the solvers.
    std::vector<ScoredDiagram> diagrams;

    std::int64_t arcCount() const;
};

/// Most rules take one diagram. Those that limit each value separately take one for each value,
/// which relaxes them no further: the constraints of a bipartite matching have integral vertices.
/// Throws Error if the rule does not fit the variables, or its diagrams would be too large.
WideFactor makeWideFactor(WideRule rule, std::vector<int> stateCounts, std::vector<int> order);

} // namespace tightrope

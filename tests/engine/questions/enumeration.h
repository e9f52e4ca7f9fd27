#pragma once

#include "tests/engine/proofs/proof_cases.h"

namespace tightrope::test {

/// Visits every assignment of all variables, allowed or not.
inline void forEachAssignment(const FactorGraph& graph,
                              const std::function<void(const Assignment&)>& visit) {
    Assignment assignment(graph.variableCount(), 0);
    for (bool more = true; more;) {
        visit(assignment);
        int place = 0;
        while (place < graph.variableCount() && ++assignment[place] == graph.states(place)) {
            assignment[place++] = 0;
        }
        more = place < graph.variableCount();
    }
}

struct Shortfall {
    Assignment assignment;
    double below; ///< How far it scores below the best, with no digits lost to large scores.
};

/// Of every allowed assignment.
inline std::vector<Shortfall> shortfalls(const FactorGraph& graph) {
    const Problem problem = compile(graph);
    std::vector<Shortfall> allowed;
    PreciseSum most(forbidden);
    forEachAssignment(graph, [&](const Assignment& assignment) {
        if (graph.score(assignment) != forbidden) {
            allowed.push_back({assignment, 0});
            most = std::max(most, problem.preciseScore(assignment));
        }
    });
    for (auto& [assignment, below] : allowed) {
        below = (most - problem.preciseScore(assignment)).rounded();
    }
    return allowed;
}

} // namespace tightrope::test

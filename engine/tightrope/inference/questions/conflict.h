#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Why infeasible: some factors and some of the evidence, which together allow no assignment.
struct Conflict {
    std::vector<int> factors;                  ///< In rising order.
    std::vector<std::pair<int, int>> evidence; ///< Variables and their states that are ruled out.
    /// Whether leaving out any one of these is proven to allow an assignment.
    bool isMinimal = false;
    /// Whether it is the model's score to beat that these cannot reach.
    bool needsScoreToBeat = false;

    /// The variables of `evidence`, each once.
    std::vector<int> observedVariables() const;
};

/// For a graph that is known to allow no assignment. It keeps as few observations as it can, and
/// then as few factors. If it is stopped, it gives the smallest conflict so far. Nothing if an
/// allowed assignment turns up after all.
std::optional<Conflict> findConflict(const FactorGraph& graph, const RunControl& control = {});

/// A variable's evidence, such as "smoke = yes" or "Algebra is not Monday or Friday".
std::string observationInWords(const FactorGraph& graph, int variable);
/// A sentence or two in the graph's own names. A long list is cut short.
std::string conflictInWords(const FactorGraph& graph, const Conflict& conflict);

} // namespace tightrope

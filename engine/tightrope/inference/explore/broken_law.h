#pragma once

#include <tightrope/model/cluster.h>
#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Something that holds for every assignment, and so for every mixture of assignments, beside the
/// relaxed solution's numbers that break it. It is all in the graph's own names.
struct BrokenLaw {
    struct Event {
        std::string words;
        double probability = 0; ///< By the relaxed solution.
    };

    std::string law;
    std::vector<Event> events;
    std::string breach;
};

/// For a cycle, its most violated cycle inequality (Barahona and Mahjoub's, over questions of the
/// form "is this variable in one of these states?"). For a joint cluster, the entry on which two
/// factors' marginals differ most. Nothing if the marginals break no law of these kinds.
std::optional<BrokenLaw> findBrokenLaw(const Cluster& cluster, const FactorGraph& graph,
                                       const Coordinates& coordinates,
                                       std::span<const double> marginals);

/// One or more rules that the relaxed solution keeps only as mixtures of assignments.
struct MixedRule {
    std::vector<int> factors;
    std::vector<int> variables; ///< Those that its law is about, in rising order.
    std::string sentence;
    BrokenLaw law;
};

/// Up to `limit` of them, those with the fewest fractional variables first. No cluster binds a wide
/// rule, so these explain what findObstructions() cannot.
std::vector<MixedRule> findMixedRules(const FactorGraph& graph, const Coordinates& coordinates,
                                      std::span<const double> marginals, int limit);

} // namespace tightrope

#pragma once

#include <tightrope/core/random.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope::test {

/// A rule of any kind for variables with these numbers of states, hard or with a cost.
WideRule randomRule(Random& random, std::span<const int> stateCounts);

/// A model small enough to enumerate, in which rules of every kind overlap each other and some
/// tables, over unsorted scopes. Some tables are shared, and some of those are distances.
FactorGraph wideModel(int seed);

/// The same scores and the same relaxation, from tables alone. Each rule's table gets a variable of
/// its own with one state, so that it is summed with no other table. Those variables come last.
FactorGraph withRulesAsTables(const FactorGraph& graph);

} // namespace tightrope::test

#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// Edits to variables' states. A rule follows the states: it is made again for them. A plain table
/// keeps the entries that remain, and its new entries score 0.

/// Throws Error if the name is empty or another state of one of the variables has it.
void renameState(FactorGraph& graph, std::span<const int> variables, int state,
                 const std::string& name);

/// `formerStates` lists the states that the variables are to have, in order: each is an earlier
/// state, or a new one if they had none of that number.
FactorGraph withStates(const FactorGraph& graph, std::span<const int> variables,
                       std::span<const int> formerStates);
/// Adds or removes states at the end.
FactorGraph withStateCount(const FactorGraph& graph, std::span<const int> variables, int states);

/// What withStateCount() would do to the tables.
struct TableGrowth {
    double entries = 0; ///< How many are gained in all.
    /// The plain tables over several variables, and the wide rules that list their own numbers.
    /// Whatever they were meant to require does not extend to the new states.
    std::vector<int> paddedFactors;
};
TableGrowth growthWithStateCount(const FactorGraph& graph, std::span<const int> variables,
                                 int states);

} // namespace tightrope

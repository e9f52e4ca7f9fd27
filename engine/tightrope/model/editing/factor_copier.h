#pragma once

#include <tightrope/model/factor_graph.h>

#include <functional>

namespace tightrope {

/// Copies factors from one graph to another, with their names, rules and switches. Those that
/// shared a table share its copy.
class FactorCopier {
public:
    FactorCopier(const FactorGraph& from, FactorGraph& to) : from_(from), to_(to) {}

    /// Each returns the copy's index.
    int copy(int factor, std::span<const int> scope);
    /// With another table. `makeTable` is called once for those that share a table and a `variant`.
    int copyWithTable(int factor, std::span<const int> scope, std::vector<int> variant,
                      const std::function<std::vector<double>()>& makeTable);
    /// Gives a factor that was made in some other way the name and the switch.
    int dress(int factor, int made);

private:
    int dressWithRule(int factor, int made);

    const FactorGraph& from_;
    FactorGraph& to_;
    std::map<std::pair<const double*, std::vector<int>>, int> copies_;
};

/// The same variables, evidence and score to beat, without factors.
FactorGraph withoutFactors(const FactorGraph& graph);
/// Copies the names of the states and the evidence between two variables with as many states.
void copyStates(const FactorGraph& from, int source, FactorGraph& to, int target);

} // namespace tightrope

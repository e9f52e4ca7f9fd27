#pragma once

#include <tightrope/model/editing/graph_edits.h>

namespace tightrope {

/// Selected variables, or selected factors, whose tables have one shape and are edited as one.
/// A variable's table is the first factor over it alone, which is added when it is first needed.
struct TableGroup {
    bool ofVariables = false;
    std::vector<int> shape; ///< The number of states along each side.
    std::vector<int> members;
    bool isWide = false; ///< All the wide factors are one group, which has no shape and no table.

    /// Factors come first, the widest leading.
    static std::vector<TableGroup> within(const FactorGraph& graph, const Selection& selection);

    int entries() const;
    /// The members' table, with NaN where they disagree.
    std::vector<double> sharedScores(const FactorGraph& graph) const;

    /// The marginal of each entry, for a group of one. `solved` is the version of the graph that
    /// the marginals are for. Empty for a larger group, or if that version lacks the factor.
    std::vector<double> marginalsOfEntries(const FactorGraph& graph, const FactorGraph& solved,
                                           const Coordinates& coordinates,
                                           std::span<const double> marginals) const;

    void setEntries(FactorGraph& graph, std::span<const int> entries, double score) const;
    /// `scores` holds one table for all the members, or one for each in turn.
    void setTables(FactorGraph& graph, std::span<const double> scores) const;
};

} // namespace tightrope

#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// The numbers within a wide rule, as a small table to edit: a sum's weights, the quotas, or the
/// scores of listed entries or of an automaton's moves.
struct RuleNumbers {
    /// Where a variable lacks a column's state.
    static constexpr double absent = -forbidden;

    std::string rowTitle;
    std::vector<std::string> rows;
    std::string columnTitle;
    std::vector<std::string> columns;
    std::vector<double> values; ///< Row by row.
    bool areScores = false;     ///< Otherwise they are whole numbers.
};

/// Empty if the factor's kind, state and bounds say it all, or if it has more than 2,000 rows.
RuleNumbers numbersOfRule(const FactorGraph& graph, int factor);
/// Takes values laid out as numbersOfRule() gives them. Throws Error if one does not suit the rule.
void setNumbersOfRule(FactorGraph& graph, int factor, std::span<const double> values);

} // namespace tightrope

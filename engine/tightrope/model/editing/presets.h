#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// A rule that fills a table of any arity. For the logical ones, state 0 is "off".
struct FactorPreset {
    std::string_view name;
    std::string_view description;
    bool isConstraint; ///< Whether it is usually wanted as a hard rule.
    double best;       ///< The score of an entry that keeps the rule.
    /// One entry's score at strength 1.
    double (*score)(std::span<const int> states);
};

std::span<const FactorPreset> factorPresets();

/// The table over a scope of the graph. An infinite strength forbids whatever breaks the rule.
/// Throws Error for an unknown name.
std::vector<double> presetTable(std::string_view name, const FactorGraph& graph,
                                std::span<const int> scope, double strength);

/// 1 if a small table over two variables favours equal states on average, -1 if it favours unequal
/// ones, and 0 for any other table.
int agreementSign(const FactorGraph& graph, int factor);

} // namespace tightrope

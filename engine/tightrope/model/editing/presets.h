#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// A kind of rule, for any number of variables.
struct FactorPreset {
    std::string_view name;
    std::string_view description;
    std::string_view symbol; ///< For its mark on the canvas.
    bool isConstraint;       ///< Whether it is usually wanted as a hard rule.
    double best;             ///< The score of an entry that keeps the rule.
    /// One entry's score at strength 1, from its states' presetValues(). Null for a kind that is
    /// never held as a table.
    double (*score)(std::span<const int> values);
    /// Whether it counts the variables that are in a chosen state.
    bool countsVariables = false;
    bool hasRange = false; ///< Whether it holds a count or a sum between two bounds.
};

inline constexpr std::string_view allDifferentPreset = "All different";
inline constexpr std::string_view countPreset = "Count";
inline constexpr std::string_view sumPreset = "Weighted sum";

std::span<const FactorPreset> factorPresets();
/// Null if there is none.
const FactorPreset* presetNamed(std::string_view name);

/// What a preset reads of each state. One that counts reads 1 where the variable counts, and else
/// 0. The others read equal numbers for states that are the same: those of one name if the
/// variables have names in common, and otherwise those in one place.
StateNumbers presetValues(const FactorRule& rule, const FactorGraph& graph,
                          std::span<const int> scope);

/// The table over a scope of the graph. An infinite strength forbids whatever breaks the rule.
/// Throws Error for an unknown name.
std::vector<double> presetTable(std::string_view name, const FactorGraph& graph,
                                std::span<const int> scope, double strength,
                                std::span<const int> countedStates = {});

/// A rule with the same scores as that table, if there is one. A count or a sum has no bounds yet.
std::optional<WideRule> presetAsWideRule(const FactorRule& rule, const FactorGraph& graph,
                                         std::span<const int> scope);

} // namespace tightrope

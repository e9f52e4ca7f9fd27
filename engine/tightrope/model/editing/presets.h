#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// A kind of rule, which fills a table of any arity.
struct FactorPreset {
    std::string_view name;
    std::string_view description;
    bool isConstraint; ///< Whether it is usually wanted as a hard rule.
    double best;       ///< The score of an entry that keeps the rule.
    /// One entry's score at strength 1.
    double (*score)(std::span<const int> states);
    /// Whether it counts the variables that are in a chosen state. `score` then gets 1 for each of
    /// those, and 0 for the others.
    bool countsVariables = false;
};

std::span<const FactorPreset> factorPresets();

/// The table over a scope of the graph. An infinite strength forbids whatever breaks the rule.
/// Throws Error for an unknown name.
std::vector<double> presetTable(std::string_view name, const FactorGraph& graph,
                                std::span<const int> scope, double strength,
                                std::span<const int> countedStates = {});

/// A rule as the user chooses it, for any scope.
struct RuleChoice {
    std::string preset;
    double strength = 1;
    /// The name of the state in which a variable counts. Without one, all but the first count.
    std::optional<std::string> state;
};

/// Fills the factor's table, and makes the factor remember the rule. Throws Error if one of its
/// variables lacks the chosen state.
void applyRule(FactorGraph& graph, int factor, const RuleChoice& choice);
/// The same for a new factor, whose index is returned.
int addRule(FactorGraph& graph, std::span<const int> scope, const RuleChoice& choice);

/// The state names that all the variables have, in the first one's order.
std::vector<std::string> sharedStateNames(const FactorGraph& graph, std::span<const int> variables);

/// The rule that the factor follows, with the state under its present name; nothing for a plain
/// table.
std::optional<RuleChoice> ruleOf(const FactorGraph& graph, int factor);

/// 1 if a small table over two variables favours equal states on average, -1 if it favours unequal
/// ones, and 0 for any other table.
int agreementSign(const FactorGraph& graph, int factor);

} // namespace tightrope

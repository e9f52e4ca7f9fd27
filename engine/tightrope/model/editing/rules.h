#pragma once

#include <tightrope/model/editing/presets.h>

namespace tightrope {

/// A factor's rule as the user chooses it, for any scope, whether it is held as a table or wide.
struct RuleChoice {
    /// A preset's name. A wide factor that no preset makes has the name of its kind.
    std::string preset;
    double strength = 1; ///< Infinite for a hard rule.
    /// The name of the state in which a variable counts. Without one, all but the first count.
    std::optional<std::string> state;
    /// These are for a preset that has a range.
    std::int64_t least = -SumRule::unbounded;
    std::int64_t most = SumRule::unbounded;
    SumRule::Growth growth = SumRule::Growth::Fixed;

    bool operator==(const RuleChoice& other) const = default;
};

/// How many entries a table over the scope would have, however many that is.
double entriesOver(const FactorGraph& graph, std::span<const int> scope);

/// The preset as it is most often wanted.
RuleChoice usualChoice(const FactorPreset& preset);

/// Gives the factor the rule: as a table if that is small, and otherwise as a wide factor. One that
/// is already of this kind keeps its weights. Throws Error if one of its variables lacks the chosen
/// state, or the rule is too large in either form.
void applyRule(FactorGraph& graph, int factor, const RuleChoice& choice);
/// The same for a new factor, whose index is returned.
int addRule(FactorGraph& graph, std::span<const int> scope, const RuleChoice& choice);
/// The same with the counted states given by number.
int addRule(FactorGraph& graph, std::span<const int> scope, const RuleChoice& choice,
            std::vector<int> countedStates);
/// Makes again the rules over these variables that tell states apart by name.
void followStateNames(FactorGraph& graph, const FactorGraph& before,
                      std::span<const int> variables);

/// The state names that all the variables have, in the first one's order.
std::vector<std::string> sharedStateNames(const FactorGraph& graph, std::span<const int> variables);

/// The rule that the factor follows, with the state under its present name; nothing for a plain
/// table.
std::optional<RuleChoice> ruleOf(const FactorGraph& graph, int factor);
/// False for the kinds whose scores are listed one by one.
bool hasStrength(const RuleChoice& choice);

} // namespace tightrope

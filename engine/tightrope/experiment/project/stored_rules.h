#pragma once

#include <tightrope/model/wide/wide_rule.h>

#include <nlohmann/json.hpp>

#include <array>

/// The fields of each kind of wide rule, listed once for both writing and reading.
namespace tightrope {

/// In the part that lists a model's factors, this stands where a shared table's factor would.
inline constexpr int ownWideRule = -2;

/// In the order of WideRule's alternatives.
inline constexpr std::array<std::string_view, std::variant_size_v<WideRule>> storedRuleKinds{
    "sparse-table", "sum", "parity", "all-different", "cardinality", "automaton"};

NLOHMANN_JSON_SERIALIZE_ENUM(SumRule::Growth, {{SumRule::Growth::Fixed, "fixed"},
                                               {SumRule::Growth::Linear, "linear"},
                                               {SumRule::Growth::Quadratic, "quadratic"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CardinalityRule::Quota, value, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Automaton::Transition, from, state, to, score)

template <class Rule>
void ruleFields(Rule& rule, auto&& field) {
    using Kind = std::remove_const_t<Rule>;
    if constexpr (std::is_same_v<Kind, SparseTable>) {
        field("otherwise", rule.otherwise);
        field("states", rule.states);
        field("scores", rule.scores);
    } else if constexpr (std::is_same_v<Kind, SumRule>) {
        field("weights", rule.weights);
        field("least", rule.least);
        field("most", rule.most);
        field("cost", rule.cost);
        field("growth", rule.growth);
        field("negated", rule.isNegated);
    } else if constexpr (std::is_same_v<Kind, ParityRule>) {
        field("weights", rule.weights);
        field("odd", rule.isOdd);
        field("cost", rule.cost);
    } else if constexpr (std::is_same_v<Kind, AllDifferentRule>) {
        field("values", rule.values);
        field("cost", rule.cost);
        field("charges_pairs", rule.chargesPairs);
    } else if constexpr (std::is_same_v<Kind, CardinalityRule>) {
        field("values", rule.values);
        field("quotas", rule.quotas);
        field("cost", rule.cost);
        field("charges_larger", rule.chargesLarger);
    } else {
        field("starts", rule.starts);
        field("ends", rule.ends);
        field("transitions", rule.transitions);
    }
}

} // namespace tightrope

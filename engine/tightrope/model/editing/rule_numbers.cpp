#include <tightrope/model/editing/rule_numbers.h>

#include <tightrope/core/error.h>
#include <tightrope/model/editing/rules.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

namespace {

constexpr std::size_t mostRuleRows = 2000;

RuleNumbers weightsOf(const FactorGraph& graph, std::span<const int> scope,
                      const StateNumbers& weights) {
    RuleNumbers numbers{.rowTitle = "Variable", .columnTitle = "Weight in state"};
    const int widest = std::ranges::max(scope, {}, [&](int each) { return graph.states(each); });
    for (int state = 0; state < graph.states(widest); ++state) {
        const std::string name = graph.stateName(widest, state);
        const bool isShared = std::ranges::all_of(scope, [&](int each) {
            return state >= graph.states(each) || graph.stateName(each, state) == name;
        });
        numbers.columns.push_back(isShared ? name : fmt::format("no. {}", state));
    }
    for (std::size_t at = 0; at < scope.size(); ++at) {
        numbers.rows.push_back(graph.variableName(scope[at]));
        numbers.values.insert(numbers.values.end(), weights[at].begin(), weights[at].end());
        numbers.values.resize((at + 1) * numbers.columns.size(), RuleNumbers::absent);
    }
    return numbers;
}

RuleNumbers quotasOf(const FactorGraph& graph, std::span<const int> scope,
                     const CardinalityRule& rule) {
    std::map<std::int64_t, std::string> names;
    for (std::size_t at = 0; at < scope.size(); ++at) {
        for (int state = 0; const std::int64_t value : rule.values[at]) {
            names.try_emplace(value, graph.stateName(scope[at], state++));
        }
    }
    RuleNumbers numbers{
        .rowTitle = "State", .columnTitle = "Variables in it", .columns = {"at least", "at most"}};
    for (const auto& [value, least, most] : rule.quotas) {
        numbers.rows.push_back(names.contains(value) ? names[value]
                                                     : fmt::format("value {}", value));
        numbers.values.insert(numbers.values.end(), {1.0 * least, 1.0 * most});
    }
    return numbers;
}

RuleNumbers entriesOf(const FactorGraph& graph, std::span<const int> scope,
                      const SparseTable& table) {
    RuleNumbers numbers{
        .rowTitle = "States", .columns = {""}, .values = table.scores, .areScores = true};
    for (auto state = table.states.begin(); state != table.states.end();) {
        std::string& row = numbers.rows.emplace_back();
        for (const int variable : scope) {
            row += (row.empty() ? "" : ", ") + graph.stateName(variable, *state++);
        }
    }
    numbers.rows.emplace_back("any others");
    numbers.values.push_back(table.otherwise);
    return numbers;
}

RuleNumbers movesOf(const FactorGraph& graph, std::span<const int> scope,
                    const Automaton& automaton) {
    RuleNumbers numbers{.rowTitle = "Move", .columns = {""}, .areScores = true};
    const int widest = std::ranges::max(scope, {}, [&](int each) { return graph.states(each); });
    for (const auto& [from, state, to, score] : automaton.transitions) {
        numbers.rows.push_back(fmt::format(
            "{} → {} on {}", from, to,
            state < graph.states(widest) ? graph.stateName(widest, state) : std::to_string(state)));
        numbers.values.push_back(score);
    }
    for (std::size_t node = 0; node < automaton.starts.size(); ++node) {
        numbers.rows.insert(numbers.rows.end(),
                            {fmt::format("start at {}", node), fmt::format("end at {}", node)});
        numbers.values.insert(numbers.values.end(), {automaton.starts[node], automaton.ends[node]});
    }
    return numbers;
}

/// Leaves a number as it is if `value` is how it was shown, since a double may not hold it.
template <class Whole>
void setWhole(Whole& number, double value) {
    const double largest = std::min<double>(0x1p53, std::numeric_limits<Whole>::max());
    if (value == static_cast<double>(number)) {
        return;
    }
    if (!(std::abs(value) <= largest) || value != std::round(value)) {
        throw Error(fmt::format("this rule takes whole numbers up to {:.0f}, and {} is not one",
                                largest, value));
    }
    number = static_cast<Whole>(value);
}

} // namespace

RuleNumbers numbersOfRule(const FactorGraph& graph, int factor) {
    const auto scope = graph.scope(factor);
    const auto noted = graph.rules().find(factor);
    if (!graph.isWide(factor) || scope.empty() || scope.size() > mostRuleRows ||
        (noted != graph.rules().end() && noted->second.preset != sumPreset)) {
        return {};
    }
    const WideRule* rule = &graph.wideRule(factor);
    if (const auto* sum = std::get_if<SumRule>(rule)) {
        return weightsOf(graph, scope, sum->weights);
    }
    if (const auto* parity = std::get_if<ParityRule>(rule)) {
        return weightsOf(graph, scope, parity->weights);
    }
    if (const auto* quotas = std::get_if<CardinalityRule>(rule);
        quotas != nullptr && quotas->quotas.size() <= mostRuleRows) {
        return quotasOf(graph, scope, *quotas);
    }
    if (const auto* table = std::get_if<SparseTable>(rule);
        table != nullptr && table->scores.size() <= mostRuleRows) {
        return entriesOf(graph, scope, *table);
    }
    const auto* automaton = std::get_if<Automaton>(rule);
    return automaton != nullptr &&
                   automaton->transitions.size() + automaton->starts.size() <= mostRuleRows
               ? movesOf(graph, scope, *automaton)
               : RuleNumbers();
}

void setNumbersOfRule(FactorGraph& graph, int factor, std::span<const double> values) {
    const RuleNumbers shown = numbersOfRule(graph, factor);
    if (values.empty() || values.size() != shown.values.size()) {
        throw Error(
            fmt::format("the rule has {} numbers, not {}", shown.values.size(), values.size()));
    }
    WideRule rule = graph.wideRule(factor);
    auto next = values.begin();
    if (auto* quotas = std::get_if<CardinalityRule>(&rule)) {
        for (auto& quota : quotas->quotas) {
            setWhole(quota.least, *next++);
            setWhole(quota.most, *next++);
        }
    } else if (auto* table = std::get_if<SparseTable>(&rule)) {
        table->scores.assign(values.begin(), values.end() - 1);
        table->otherwise = values.back();
    } else if (auto* automaton = std::get_if<Automaton>(&rule)) {
        for (auto& transition : automaton->transitions) {
            transition.score = *next++;
        }
        for (std::size_t node = 0; node < automaton->starts.size(); ++node) {
            automaton->starts[node] = *next++;
            automaton->ends[node] = *next++;
        }
    } else {
        auto* sum = std::get_if<SumRule>(&rule);
        for (auto& row : sum != nullptr ? sum->weights : std::get<ParityRule>(rule).weights) {
            for (std::size_t state = 0; state < row.size(); ++state) {
                setWhole(row[state], next[state]);
            }
            next += std::ssize(shown.columns);
        }
    }
    const RuleChoice choice = *ruleOf(graph, factor);
    graph.setWideRule(factor, std::move(rule));
    if (choice.preset == sumPreset) {
        graph.noteRule(factor, {choice.preset, choice.strength});
    }
}

} // namespace tightrope

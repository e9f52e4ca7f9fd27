#include <tightrope/model/editing/rules.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/model/editing/wide_edits.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tightrope {

namespace {

/// In the order of WideRule's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<WideRule>> wideKinds{
    "Listed entries", sumPreset, "Parity", allDifferentPreset, "Quotas", "Automaton"};

/// Unlike FactorGraph::findState(), it never takes a name for an index.
std::optional<int> stateCalled(const FactorGraph& graph, int variable, const std::string& name) {
    const std::optional<int> state = graph.findState(variable, name);
    return state && graph.stateName(variable, *state) == name ? state : std::nullopt;
}

std::vector<int> countedStatesOf(const FactorGraph& graph, std::span<const int> scope,
                                 const RuleChoice& choice) {
    std::vector<int> states;
    if (choice.state && entryNamed(factorPresets(), choice.preset, "preset").countsVariables) {
        for (const int variable : scope) {
            const std::optional<int> state = stateCalled(graph, variable, *choice.state);
            if (!state) {
                throw Error(fmt::format("{} has no state called {}", graph.variableName(variable),
                                        *choice.state));
            }
            states.push_back(*state);
        }
    }
    return states;
}

/// The name of the one state of every variable that has weight 1, if the others have 0.
std::optional<std::string> onlyWeightedState(const FactorGraph& graph, int factor,
                                             const StateNumbers& weights) {
    std::optional<std::string> name;
    for (std::size_t at = 0; at < weights.size(); ++at) {
        const auto& row = weights[at];
        const auto one = std::ranges::find(row, 1);
        if (one == row.end() || std::ranges::count(row, 0) + 1 != std::ssize(row)) {
            return std::nullopt;
        }
        const std::string own =
            graph.stateName(graph.scope(factor)[at], static_cast<int>(one - row.begin()));
        if (name && name != own) {
            return std::nullopt;
        }
        name = own;
    }
    return name;
}

void setRange(WideRule& rule, const RuleChoice& choice) {
    if (auto* sum = std::get_if<SumRule>(&rule)) {
        sum->least = choice.least;
        sum->most = choice.most;
        sum->growth = choice.growth;
    }
}

/// Nothing if the rule is to be held as a table, which can be seen, edited and tightened.
std::optional<WideRule> wideFormOf(const FactorGraph& graph, std::span<const int> scope,
                                   const FactorRule& rule, const RuleChoice& choice) {
    constexpr double smallTable = 1024;
    constexpr double largestTable = 1 << 20;
    const FactorPreset& preset = entryNamed(factorPresets(), rule.preset, "preset");
    const double entries = entriesOver(graph, scope);
    if (preset.score != nullptr && (entries <= smallTable || scope.size() <= 2)) {
        return std::nullopt;
    }
    std::optional<WideRule> wide = presetAsWideRule(rule, graph, scope);
    if (wide && preset.hasRange) {
        setRange(*wide, choice);
    } else if (!wide && entries > largestTable) {
        throw Error(fmt::format("at this strength, {} over {} variables needs a table of {:.3g} "
                                "entries. Make it hard{}",
                                rule.preset, scope.size(), entries,
                                rule.preset == "Disagree" ? ", or use All different"
                                                          : ", or give it fewer variables"));
    }
    return wide;
}

/// The values of an all-different are the whole truth about it.
void noteUnlessPlain(FactorGraph& graph, int factor, FactorRule rule) {
    if (rule.preset != allDifferentPreset) {
        graph.noteRule(factor, std::move(rule));
    }
}

void fillFrom(FactorGraph& graph, int factor, FactorRule rule, const RuleChoice& choice) {
    const auto scope = graph.scope(factor);
    if (std::optional<WideRule> wide = wideFormOf(graph, scope, rule, choice)) {
        graph.setWideRule(factor, *std::move(wide));
    } else {
        graph.setScores(factor,
                        presetTable(rule.preset, graph, scope, rule.strength, rule.countedStates));
    }
    noteUnlessPlain(graph, factor, std::move(rule));
}

} // namespace

double entriesOver(const FactorGraph& graph, std::span<const int> scope) {
    double entries = 1;
    for (const int states : graph.stateCountsOf(scope)) {
        entries *= states;
    }
    return entries;
}

RuleChoice usualChoice(const FactorPreset& preset) {
    return {.preset = std::string(preset.name),
            .strength = preset.isConstraint ? hardCost : 1,
            .most = preset.hasRange ? 2 : SumRule::unbounded};
}

void applyRule(FactorGraph& graph, int factor, const RuleChoice& choice) {
    const std::optional<RuleChoice> now = ruleOf(graph, factor);
    const bool isSameKind = now && !graph.rules().contains(factor) &&
                            now->preset == choice.preset && now->state == choice.state;
    const bool keepsWeights = choice.preset == sumPreset && graph.isWide(factor) &&
                              std::holds_alternative<SumRule>(graph.wideRule(factor));
    if (!isSameKind && !keepsWeights) {
        fillFrom(
            graph, factor,
            {choice.preset, choice.strength, countedStatesOf(graph, graph.scope(factor), choice)},
            choice);
        return;
    }
    WideRule rule = graph.wideRule(factor);
    setRange(rule, choice);
    if (double* cost = costOf(rule)) {
        *cost = choice.strength;
    }
    graph.setWideRule(factor, std::move(rule));
    if (keepsWeights) { // Or weights of 0 and 1 would make it read as a count again.
        graph.noteRule(factor, {choice.preset, choice.strength});
    }
}

int addRule(FactorGraph& graph, std::span<const int> scope, const RuleChoice& choice) {
    return addRule(graph, scope, choice, countedStatesOf(graph, scope, choice));
}

int addRule(FactorGraph& graph, std::span<const int> scope, const RuleChoice& choice,
            std::vector<int> countedStates) {
    FactorRule rule{choice.preset, choice.strength, std::move(countedStates)};
    std::optional<WideRule> wide = wideFormOf(graph, scope, rule, choice);
    const int factor = wide
                           ? graph.addWideFactor(scope, *std::move(wide))
                           : graph.addFactor(scope, presetTable(rule.preset, graph, scope,
                                                                rule.strength, rule.countedStates));
    noteUnlessPlain(graph, factor, std::move(rule));
    return factor;
}

void followStateNames(FactorGraph& graph, const FactorGraph& before,
                      std::span<const int> variables) {
    const std::set<int> renamed(variables.begin(), variables.end());
    for (const auto& [factor, rule] : before.rules()) {
        const auto scope = before.scope(factor);
        if (rule.preset != sumPreset &&
            std::ranges::any_of(scope, [&](int each) { return renamed.contains(each); }) &&
            presetValues(rule, before, scope) != presetValues(rule, graph, scope)) {
            fillFrom(graph, factor, rule, *ruleOf(before, factor));
        }
    }
}

std::vector<std::string> sharedStateNames(const FactorGraph& graph,
                                          std::span<const int> variables) {
    std::vector<std::string> names;
    for (int state = 0; !variables.empty() && state < graph.states(variables[0]); ++state) {
        const std::string name = graph.stateName(variables[0], state);
        if (std::ranges::all_of(variables, [&](int variable) {
                return stateCalled(graph, variable, name).has_value();
            })) {
            names.push_back(name);
        }
    }
    return names;
}

std::optional<RuleChoice> ruleOf(const FactorGraph& graph, int factor) {
    const auto noted = graph.rules().find(factor);
    const WideRule* wide = graph.isWide(factor) ? &graph.wideRule(factor) : nullptr;
    const auto* sum = std::get_if<SumRule>(wide);
    RuleChoice choice;
    if (noted != graph.rules().end()) {
        const FactorRule& rule = noted->second;
        choice = {rule.preset, rule.strength};
        for (std::size_t at = 0; at < rule.countedStates.size() && !choice.state; ++at) {
            if (rule.countedStates[at] >= 0) {
                choice.state = graph.stateName(graph.scope(factor)[at], rule.countedStates[at]);
            }
        }
        if (!rule.countedStates.empty() && !choice.state) {
            choice.state = "a state that was removed";
        }
    } else if (wide != nullptr) {
        const double* cost = costOf(*wide);
        choice = {std::string(wideKinds[wide->index()]), cost != nullptr ? *cost : 1};
        if (sum != nullptr && !sum->isNegated) {
            choice.state = onlyWeightedState(graph, factor, sum->weights);
            choice.preset = choice.state ? countPreset : sumPreset;
        }
    } else {
        return std::nullopt;
    }
    if (sum != nullptr && (choice.preset == countPreset || choice.preset == sumPreset)) {
        choice = {choice.preset, choice.strength, choice.state, sum->least, sum->most, sum->growth};
    }
    return choice;
}

bool hasStrength(const RuleChoice& choice) {
    return choice.preset != wideKinds.front() && choice.preset != wideKinds.back();
}

} // namespace tightrope

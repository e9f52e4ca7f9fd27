#include <tightrope/model/editing/presets.h>

#include <tightrope/core/catalogue.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

using States = std::span<const int>;

template <class Term>
double sumOverPairs(States states, Term term) {
    double sum = 0;
    for (std::size_t second = 1; second < states.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            sum += term(states[first], states[second]);
        }
    }
    return sum;
}

double differingPairs(States states) {
    return sumOverPairs(states, std::not_equal_to());
}

auto switchedOn(States states) {
    return std::ssize(states) - std::ranges::count(states, 0);
}

double penaltyUnless(bool satisfied) {
    return satisfied ? 0 : -1;
}

constexpr std::array<FactorPreset, 8> presetCatalogue{{
    {"Agree", "Rewards all the variables taking the same state.", false, 1,
     [](States states) { return differingPairs(states) == 0 ? 1.0 : 0.0; }},
    {"Disagree", "Rewards no two of the variables taking the same state.", false, 1,
     [](States states) { return sumOverPairs(states, std::equal_to()) == 0 ? 1.0 : 0.0; }},
    {"Potts", "Charges for every pair of variables whose states differ.", false, 0,
     [](States states) { return -differingPairs(states); }},
    {"Distance", "Charges each pair for how far apart its states are.", false, 0,
     [](States states) {
         return -sumOverPairs(states,
                              [](int first, int second) { return std::abs(first - second); });
     }},
    {"At most one", "At most one variable is in the chosen state.", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) <= 1); }, true},
    {"Exactly one", "Exactly one variable is in the chosen state.", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) == 1); }, true},
    {"Parity", "An even number of variables are in the chosen state.", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) % 2 == 0); }, true},
    {"Implication", "If all but the last variable are in the chosen state, so is the last.", true,
     0,
     [](States states) {
         return penaltyUnless(states.empty() || states.back() != 0 ||
                              switchedOn(states) < std::ssize(states) - 1);
     },
     true},
}};

/// Unlike FactorGraph::findState(), it never takes a name for an index.
std::optional<int> stateCalled(const FactorGraph& graph, int variable, const std::string& name) {
    const std::optional<int> state = graph.findState(variable, name);
    return state && graph.stateName(variable, *state) == name ? state : std::nullopt;
}

FactorRule ruleOver(const FactorGraph& graph, std::span<const int> scope,
                    const RuleChoice& choice) {
    FactorRule rule{choice.preset, choice.strength};
    if (choice.state && entryNamed(factorPresets(), choice.preset, "preset").countsVariables) {
        for (const int variable : scope) {
            const std::optional<int> state = stateCalled(graph, variable, *choice.state);
            if (!state) {
                throw Error(fmt::format("{} has no state called {}", graph.variableName(variable),
                                        *choice.state));
            }
            rule.countedStates.push_back(*state);
        }
    }
    return rule;
}

} // namespace

std::span<const FactorPreset> factorPresets() {
    return presetCatalogue;
}

std::vector<double> presetTable(std::string_view name, const FactorGraph& graph,
                                std::span<const int> scope, double strength,
                                std::span<const int> countedStates) {
    const FactorPreset& preset = entryNamed(factorPresets(), name, "preset");
    std::vector<double> table(graph.tableSize(scope));
    std::vector<int> states(scope.size(), 0);
    std::vector<int> counted(countedStates.size());
    for (double& entry : table) {
        std::ranges::transform(states, countedStates, counted.begin(), std::equal_to());
        entry = preset.score(counted.empty() ? states : counted);
        for (auto at = std::ssize(scope) - 1; at >= 0; --at) {
            if (++states[at] < graph.states(scope[at])) {
                break;
            }
            states[at] = 0;
        }
    }
    for (double& entry : table) {
        entry =
            std::isinf(strength) ? (entry == preset.best ? 0 : forbidden) : entry * strength + 0.0;
    }
    return table;
}

void applyRule(FactorGraph& graph, int factor, const RuleChoice& choice) {
    const auto scope = graph.scope(factor);
    FactorRule rule = ruleOver(graph, scope, choice);
    graph.setScores(factor,
                    presetTable(rule.preset, graph, scope, rule.strength, rule.countedStates));
    graph.noteRule(factor, std::move(rule));
}

int addRule(FactorGraph& graph, std::span<const int> scope, const RuleChoice& choice) {
    FactorRule rule = ruleOver(graph, scope, choice);
    const int factor = graph.addFactor(
        scope, presetTable(rule.preset, graph, scope, rule.strength, rule.countedStates));
    graph.noteRule(factor, std::move(rule));
    return factor;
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
    const auto found = graph.rules().find(factor);
    if (found == graph.rules().end()) {
        return std::nullopt;
    }
    const FactorRule& rule = found->second;
    RuleChoice choice{rule.preset, rule.strength};
    for (std::size_t at = 0; at < rule.countedStates.size() && !choice.state; ++at) {
        if (rule.countedStates[at] >= 0) {
            choice.state = graph.stateName(graph.scope(factor)[at], rule.countedStates[at]);
        }
    }
    if (!rule.countedStates.empty() && !choice.state) {
        choice.state = "a state that was removed";
    }
    return choice;
}

int agreementSign(const FactorGraph& graph, int factor) {
    const auto scope = graph.scope(factor);
    const int states = scope.size() == 2 ? graph.states(scope[0]) : 0;
    if (states < 2 || states > 8 || graph.states(scope[1]) != states) {
        return 0;
    }
    double equal = 0;
    double unequal = 0;
    for (int entry = 0; entry < states * states; ++entry) {
        (entry % (states + 1) == 0 ? equal : unequal) += graph.scores(factor)[entry];
    }
    unequal /= states - 1;
    return equal > unequal ? 1 : equal < unequal ? -1 : 0;
}

} // namespace tightrope

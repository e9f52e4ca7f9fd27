#include <tightrope/model/editing/presets.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/words.h>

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

constexpr std::array<FactorPreset, 11> presetCatalogue{{
    {"Agree", "Rewards all the variables taking the same state.", "=", false, 1,
     [](States states) { return differingPairs(states) == 0 ? 1.0 : 0.0; }},
    {"Disagree", "Rewards no two of the variables taking the same state.", "≠", false, 1,
     [](States states) { return sumOverPairs(states, std::equal_to()) == 0 ? 1.0 : 0.0; }},
    {allDifferentPreset,
     "No two variables take the same state. If it is not hard, each one that would have to change "
     "is charged.",
     "≠", true, 0, nullptr},
    {"Potts", "Charges for every pair of variables whose states differ.", "=", false, 0,
     [](States states) { return -differingPairs(states); }},
    {"Distance", "Charges each pair for how far apart its states are.", "≈", false, 0,
     [](States states) {
         return -sumOverPairs(states,
                              [](int first, int second) { return std::abs(first - second); });
     }},
    {"At most one", "At most one variable is in the chosen state.", "≤", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) <= 1); }, true},
    {"Exactly one", "Exactly one variable is in the chosen state.", "1", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) == 1); }, true},
    {countPreset, "The number of variables in the chosen state lies between two bounds.", "#", true,
     0, nullptr, true, true},
    {"Parity", "An even number of variables are in the chosen state.", "⊕", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) % 2 == 0); }, true},
    {"Implication", "If all but the last variable are in the chosen state, so is the last.", "⇒",
     true, 0,
     [](States states) {
         return penaltyUnless(states.empty() || states.back() != 0 ||
                              switchedOn(states) < std::ssize(states) - 1);
     },
     true},
    {sumPreset,
     "Each state has a weight, and the weights of the states taken sum to between two bounds.", "Σ",
     true, 0, nullptr, false, true},
}};

StateNumbers sameStates(const FactorGraph& graph, std::span<const int> scope) {
    StateNumbers places = stateIndices(graph.stateCountsOf(scope));
    if (std::ranges::none_of(scope, [&](int variable) { return graph.hasStateNames(variable); })) {
        return places;
    }
    StateNumbers named = places;
    std::map<std::string, std::int64_t> known;
    std::size_t count = 0;
    std::size_t inWords = 0;
    for (std::size_t at = 0; at < scope.size(); ++at) {
        bool hasWords = false;
        for (std::int64_t& value : named[at]) {
            const std::string name = graph.stateName(scope[at], static_cast<int>(value));
            hasWords = hasWords || !parseInteger(name);
            value = known.try_emplace(name, known.size()).first->second;
            ++count;
        }
        inWords += hasWords ? 1 : 0;
    }
    // While some variables have their names and others still go by numbers, places decide.
    return known.size() < count && (inWords == 0 || inWords == scope.size()) ? named : places;
}

SparseTable agreement(const StateNumbers& values, double strength) {
    SparseTable table{.otherwise = std::isinf(strength) ? forbidden : 0};
    for (const std::int64_t value : values.at(0)) {
        std::vector<int> entry;
        for (const auto& row : values) {
            if (const auto found = std::ranges::find(row, value); found != row.end()) {
                entry.push_back(static_cast<int>(found - row.begin()));
            }
        }
        if (entry.size() == values.size()) {
            table.states.insert(table.states.end(), entry.begin(), entry.end());
            table.scores.push_back(std::isinf(strength) ? 0 : strength);
        }
    }
    return table;
}

} // namespace

std::span<const FactorPreset> factorPresets() {
    return presetCatalogue;
}

const FactorPreset* presetNamed(std::string_view name) {
    const auto* const found = std::ranges::find(presetCatalogue, name, &FactorPreset::name);
    return found == presetCatalogue.end() ? nullptr : found;
}

StateNumbers presetValues(const FactorRule& rule, const FactorGraph& graph,
                          std::span<const int> scope) {
    if (!entryNamed(factorPresets(), rule.preset, "preset").countsVariables) {
        return sameStates(graph, scope);
    }
    StateNumbers values = stateIndices(graph.stateCountsOf(scope));
    for (std::size_t at = 0; at < scope.size(); ++at) {
        for (std::int64_t& value : values[at]) {
            value =
                (rule.countedStates.empty() ? value > 0 : value == rule.countedStates[at]) ? 1 : 0;
        }
    }
    return values;
}

std::vector<double> presetTable(std::string_view name, const FactorGraph& graph,
                                std::span<const int> scope, double strength,
                                std::span<const int> countedStates) {
    const FactorPreset& preset = entryNamed(factorPresets(), name, "preset");
    if (preset.score == nullptr) {
        throw Error(std::string(name) + " is not held as a table");
    }
    std::vector<double> table(graph.tableSize(scope));
    const StateNumbers values = presetValues(
        {std::string(name), strength, {countedStates.begin(), countedStates.end()}}, graph, scope);
    std::vector<int> read(scope.size());
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
        for (std::size_t at = scope.size(), rest = entry; at-- > 0; rest /= values[at].size()) {
            read[at] = static_cast<int>(values[at][rest % values[at].size()]);
        }
        const double score = preset.score(read);
        table[entry] =
            std::isinf(strength) ? (score == preset.best ? 0 : forbidden) : score * strength + 0.0;
    }
    return table;
}

std::optional<WideRule> presetAsWideRule(const FactorRule& rule, const FactorGraph& graph,
                                         std::span<const int> scope) {
    const std::string& name = rule.preset;
    const double cost = rule.strength;
    StateNumbers values = presetValues(rule, graph, scope);
    if (name == "Agree" || (cost == hardCost && (name == "Potts" || name == "Distance"))) {
        return agreement(values, cost);
    }
    if (name == allDifferentPreset || (cost == hardCost && name == "Disagree")) {
        return AllDifferentRule{std::move(values), cost};
    }
    if (name == sumPreset) {
        return SumRule{.weights = stateIndices(graph.stateCountsOf(scope)), .cost = cost};
    }
    if (!presetNamed(name)->countsVariables || (cost < 0 && name != countPreset)) {
        return std::nullopt;
    }
    if (name == "Parity") {
        return ParityRule{.weights = std::move(values), .cost = cost};
    }
    SumRule count{.weights = std::move(values), .cost = cost};
    if (name == "Implication") { // A clause: some premise fails, or the conclusion holds.
        for (auto& row : std::span(count.weights).first(scope.size() - 1)) {
            std::ranges::transform(row, row.begin(), std::logical_not());
        }
    }
    count.least = name == "Exactly one" || name == "Implication" ? 1 : count.least;
    count.most = name == "Exactly one" || name == "At most one" ? 1 : count.most;
    return count;
}

} // namespace tightrope

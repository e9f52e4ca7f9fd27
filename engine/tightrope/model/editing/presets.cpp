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
    {"At most one", "At most one variable leaves its first state.", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) <= 1); }},
    {"Exactly one", "Exactly one variable leaves its first state.", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) == 1); }},
    {"Parity", "An even number of variables leave their first state.", true, 0,
     [](States states) { return penaltyUnless(switchedOn(states) % 2 == 0); }},
    {"Implication", "If all but the last variable leave their first state, so does the last.", true,
     0,
     [](States states) {
         return penaltyUnless(states.empty() || states.back() != 0 ||
                              switchedOn(states) < std::ssize(states) - 1);
     }},
}};

} // namespace

std::span<const FactorPreset> factorPresets() {
    return presetCatalogue;
}

std::vector<double> presetTable(std::string_view name, const FactorGraph& graph,
                                std::span<const int> scope, double strength) {
    const FactorPreset& preset = entryNamed(factorPresets(), name, "preset");
    std::vector<double> table(graph.tableSize(scope));
    std::vector<int> states(scope.size(), 0);
    for (double& entry : table) {
        entry = preset.score(states);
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

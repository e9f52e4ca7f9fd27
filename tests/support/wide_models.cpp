#include "tests/support/wide_models.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace tightrope::test {
namespace {

StateNumbers randomNumbers(Random& random, std::span<const int> stateCounts, int least, int most) {
    StateNumbers numbers;
    for (const int states : stateCounts) {
        std::ranges::generate(numbers.emplace_back(states),
                              [&] { return least + random.below(most - least + 1); });
    }
    return numbers;
}

double randomScore(Random& random, double forbiddenShare) {
    return random.chance(forbiddenShare) ? forbidden : (random.below(17) - 8) / 8.0;
}

SparseTable randomSparseTable(Random& random, std::span<const int> stateCounts) {
    SparseTable table{randomScore(random, 0.3)};
    std::set<std::vector<int>> entries;
    for (int draws = random.below(table.otherwise == forbidden ? 60 : 12); draws > 0; --draws) {
        std::vector<int> entry;
        for (const int states : stateCounts) {
            entry.push_back(random.below(states));
        }
        if (entries.insert(entry).second) {
            table.states.insert(table.states.end(), entry.begin(), entry.end());
            table.scores.push_back(randomScore(random, 0.2));
        }
    }
    return table;
}

SumRule randomSum(Random& random, std::span<const int> stateCounts, double cost) {
    const bool isCount = random.chance(0.5);
    SumRule rule{randomNumbers(random, stateCounts, isCount ? 0 : -3, isCount ? 1 : 6)};
    const int middle = static_cast<int>(stateCounts.size()) * (isCount ? 1 : 3) / 2;
    const int least = middle - 1 + random.below(3);
    rule.least = random.chance(0.3) ? rule.least : least;
    rule.most = random.chance(0.3) ? rule.most : least + random.below(3);
    rule.cost = cost;
    rule.growth = static_cast<SumRule::Growth>(random.below(3));
    rule.isNegated = rule.growth == SumRule::Growth::Fixed && random.chance(0.3);
    return rule;
}

Automaton randomAutomaton(Random& random) {
    constexpr int symbols = 4;
    Automaton automaton;
    const int nodes = 1 + random.below(4);
    for (int node = 0; node < nodes; ++node) {
        automaton.starts.push_back(randomScore(random, node == 0 ? 0 : 0.6));
        automaton.ends.push_back(randomScore(random, node == 0 ? 0 : 0.3));
    }
    for (int count = nodes * symbols * 3 / 2; count > 0; --count) {
        automaton.transitions.push_back({random.below(nodes), random.below(symbols),
                                         random.below(nodes), randomScore(random, 0.02)});
    }
    return automaton;
}

void addSharedTables(FactorGraph& graph, Random& random, std::vector<int>& order) {
    const int arity = std::min(graph.variableCount(), random.chance(0.8) ? 2 : 3);
    const auto scope = std::span(order).first(arity);
    const std::vector<int> shape = graph.stateCountsOf(scope);
    std::vector<double> table(graph.tableSize(scope));
    std::ranges::generate(table, [&] { return randomScore(random, 0.05); });
    const int first = graph.addFactor(scope, table);
    for (int tries = 3 * graph.variableCount(); tries > 0; --tries) {
        random.shuffle(order);
        if (graph.stateCountsOf(scope) == shape && random.chance(0.6)) {
            graph.addFactorLike(scope, first);
        }
    }
}

} // namespace

WideRule randomRule(Random& random, std::span<const int> stateCounts) {
    const double cost = std::array{hardCost, hardCost, 0.25, 1.5, 1e9}[random.below(5)];
    const auto values = [&](int most) {
        return random.chance(0.6) ? stateIndices(stateCounts)
                                  : randomNumbers(random, stateCounts, -1, most);
    };
    switch (random.below(7)) {
    case 0:
        return randomSparseTable(random, stateCounts);
    case 1:
        return ParityRule{randomNumbers(random, stateCounts, -1, 2), random.chance(0.5), cost};
    case 2:
        return AllDifferentRule{values(6), cost, random.chance(0.4)};
    case 3: {
        CardinalityRule rule{values(2), {}, cost, random.chance(0.5)};
        for (int value = random.below(3) - 1; value < 3; ++value) {
            const int least = random.below(3);
            rule.quotas.push_back({value, least, least + random.below(4)});
        }
        return rule;
    }
    case 4:
        return randomAutomaton(random);
    default:
        return randomSum(random, stateCounts, cost);
    }
}

FactorGraph wideModel(int seed) {
    Random random(seed);
    const int states = 2 + seed % 3;
    const int variables = 3 + random.below(states == 2 ? 8 : 9 - states);
    const bool ties = random.chance(0.3);
    FactorGraph graph;
    for (int variable = 0; variable < variables; ++variable) {
        graph.addVariable(random.chance(0.85) ? states : 1 + random.below(states));
        std::vector<double> own(graph.states(variable));
        std::ranges::generate(own, [&] { return ties ? random.below(2) : random.uniform(-1, 1); });
        graph.addFactor(std::span(&variable, 1), own);
    }
    std::vector<int> order(variables);
    std::iota(order.begin(), order.end(), 0);
    for (int tables = random.below(3); tables > 0; --tables) {
        addSharedTables(graph, random, order);
    }
    for (int rules = random.below(5); rules > 0; --rules) {
        random.shuffle(order);
        const auto scope = std::span(order).first(
            random.chance(0.1) ? random.below(2) : variables - random.below(variables - 1));
        graph.addWideFactor(scope, randomRule(random, graph.stateCountsOf(scope)));
    }
    if (random.chance(0.15)) {
        graph.setAllowed(0, random.below(graph.states(0)), false);
    }
    if (random.chance(0.1)) {
        graph.setSwitchedOff(graph.factorCount() - 1, true);
    }
    return graph;
}

FactorGraph withRulesAsTables(const FactorGraph& graph) {
    FactorGraph tables;
    for (const int states : graph.stateCounts()) {
        tables.addVariable(states);
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        std::vector<int> scope(graph.scope(factor).begin(), graph.scope(factor).end());
        if (graph.isWide(factor)) {
            scope.push_back(tables.addVariable(1));
        }
        if (!graph.isSwitchedOff(factor)) {
            tables.addFactor(scope, graph.expandedScores(factor));
        }
    }
    for (const auto& [variable, state] : graph.ruledOut()) {
        tables.setAllowed(variable, state, false);
    }
    return tables;
}

} // namespace tightrope::test

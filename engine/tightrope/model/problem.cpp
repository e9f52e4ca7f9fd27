#include <tightrope/model/problem.h>
#include <tightrope/model/score_range.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

/// The distinct scopes in order of first use, and each factor's scope (-1 below two variables).
std::pair<Coordinates, std::vector<int>> mergeScopes(const FactorGraph& graph) {
    std::vector<int> variables;
    std::vector<int> starts{0};
    std::vector<int> scopeOfFactor(graph.factorCount(), -1);
    std::size_t slots = 2;
    while (slots < 2 * static_cast<std::size_t>(graph.factorCount())) {
        slots *= 2;
    }
    // Open addressing: a node-based map would dominate the time for millions of factors.
    std::vector<int> table(slots, -1);
    std::vector<int> sorted;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.scope(factor).size() < 2) {
            continue;
        }
        sorted.assign(graph.scope(factor).begin(), graph.scope(factor).end());
        std::ranges::sort(sorted);
        std::uint64_t hash = 0;
        for (const int variable : sorted) {
            hash = (hash + variable + 1) * 0x9e3779b97f4a7c15;
        }
        std::size_t slot = (hash >> 32) % slots;
        while (table[slot] >= 0 &&
               !std::equal(sorted.begin(), sorted.end(), variables.begin() + starts[table[slot]],
                           variables.begin() + starts[table[slot] + 1])) {
            slot = (slot + 1) % slots;
        }
        if (table[slot] < 0) {
            table[slot] = static_cast<int>(starts.size()) - 1;
            variables.insert(variables.end(), sorted.begin(), sorted.end());
            starts.push_back(static_cast<int>(variables.size()));
        }
        scopeOfFactor[factor] = table[slot];
    }
    std::vector<int> states(graph.stateCounts().begin(), graph.stateCounts().end());
    return {Coordinates(std::move(states), std::move(variables), std::move(starts)),
            std::move(scopeOfFactor)};
}

/// Where each entry of a table over `written` lies in a table over the same variables, sorted.
std::vector<int> sortedPositions(std::span<const int> written, std::span<const int> states,
                                 int offset) {
    std::vector<int> positions{offset};
    for (const int variable : written) {
        int stride = 1;
        for (const int other : written) {
            stride *= other > variable ? states[other] : 1;
        }
        std::vector<int> longer;
        longer.reserve(positions.size() * states[variable]);
        for (const int position : positions) {
            for (int state = 0; state < states[variable]; ++state) {
                longer.push_back(position + state * stride);
            }
        }
        positions = std::move(longer);
    }
    return positions;
}

double finiteRange(std::span<const double> table) {
    const auto [least, most] = allowedRange(table);
    return most - least;
}

void forEachEntryTaken(const Coordinates& coordinates, std::span<const int> assignment,
                       const auto& visit) {
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        visit(coordinates.variableOffset(variable) + assignment[variable]);
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        visit(coordinates.entry(scope, assignment));
    }
}

void addScore(Problem& problem, int entry, double score) {
    double& sum = problem.scores[entry];
    if (sum == 0 || std::abs(sum) + std::abs(score) < leastHugeScore) {
        sum += score;
        return;
    }
    PreciseSum precise(sum, problem.remainders.empty() ? 0 : problem.remainders[entry]);
    precise += score;
    sum = precise.rounded();
    if (precise.remainder() != 0 || !problem.remainders.empty()) {
        problem.remainders.resize(problem.scores.size());
        problem.remainders[entry] = precise.remainder();
    }
}

} // namespace

double Problem::score(std::span<const int> assignment) const {
    return preciseScore(assignment).rounded();
}

PreciseSum Problem::preciseScore(std::span<const int> assignment) const {
    PreciseSum total(constant);
    forEachEntryTaken(*coordinates, assignment, [&](int entry) { total += scores[entry]; });
    if (!remainders.empty()) {
        forEachEntryTaken(*coordinates, assignment, [&](int entry) { total += remainders[entry]; });
    }
    return total;
}

bool Problem::allows(std::span<const int> assignment) const {
    if (!scoreToBeat) {
        return score(assignment) != forbidden;
    }
    double magnitude = std::abs(constant);
    forEachEntryTaken(*coordinates, assignment,
                      [&](int entry) { magnitude += std::abs(scores[entry]); });
    return clearlyBeats(preciseScore(assignment), magnitude, *scoreToBeat);
}

double Problem::value(std::span<const double> marginals) const {
    double total = constant;
    for (std::size_t entry = 0; entry < scores.size(); ++entry) {
        total += marginals[entry] != 0 ? marginals[entry] * scores[entry] : 0;
    }
    return total;
}

double Problem::scale() const {
    double range = 0;
    for (int variable = 0; variable < coordinates->variableCount() && range < 1; ++variable) {
        range = std::max(range, finiteRange(coordinates->ofVariable(scores, variable)));
    }
    for (int scope = 0; scope < coordinates->scopeCount() && range < 1; ++scope) {
        range = std::max(range, finiteRange(coordinates->ofScope(scores, scope)));
    }
    return std::min(range, 1.0);
}

Problem compile(const FactorGraph& graph) {
    auto [merged, scopeOfFactor] = mergeScopes(graph);
    Problem problem{std::make_shared<const Coordinates>(std::move(merged))};
    problem.scoreToBeat = graph.scoreToBeat();
    PreciseSum constant;
    const Coordinates& coordinates = *problem.coordinates;
    problem.scores.assign(coordinates.size(), 0);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        const auto table = graph.scores(factor);
        if (scope.empty()) {
            constant += table[0];
            continue;
        }
        const int offset = scope.size() == 1 ? coordinates.variableOffset(scope[0])
                                             : coordinates.scopeOffset(scopeOfFactor[factor]);
        if (std::ranges::is_sorted(scope)) {
            for (int entry = 0; entry < std::ssize(table); ++entry) {
                addScore(problem, offset + entry, table[entry]);
            }
            continue;
        }
        const auto positions = sortedPositions(scope, graph.stateCounts(), offset);
        for (std::size_t entry = 0; entry < table.size(); ++entry) {
            addScore(problem, positions[entry], table[entry]);
        }
    }
    problem.constant = constant.rounded();
    // Every assignment takes one state of the first variable, so those can hold the lost digits.
    if (std::abs(problem.constant) >= leastHugeScore && graph.variableCount() > 0) {
        for (int state = 0; state < graph.states(0); ++state) {
            addScore(problem, state, constant.remainder());
        }
    }
    for (const auto& [variable, state] : graph.ruledOut()) {
        problem.scores[coordinates.variableOffset(variable) + state] = forbidden;
    }
    return problem;
}

FactorGraph toFactorGraph(const Problem& problem) {
    const Coordinates& coordinates = *problem.coordinates;
    FactorGraph graph;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        graph.addVariable(coordinates.states(variable));
        graph.addFactor(std::span(&variable, 1), coordinates.ofVariable(problem.scores, variable));
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        graph.addFactor(coordinates.scope(scope), coordinates.ofScope(problem.scores, scope));
    }
    if (problem.constant != 0) {
        graph.addFactor({}, {problem.constant});
    }
    const auto addRemainders = [&](std::span<const int> scope, std::span<const double> table) {
        if (std::ranges::count(table, 0.0) < std::ssize(table)) {
            graph.addFactor(scope, table);
        }
    };
    if (!problem.remainders.empty()) {
        for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
            addRemainders(std::span(&variable, 1),
                          coordinates.ofVariable(problem.remainders, variable));
        }
        for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
            addRemainders(coordinates.scope(scope), coordinates.ofScope(problem.remainders, scope));
        }
    }
    graph.setScoreToBeat(problem.scoreToBeat);
    return graph;
}

std::vector<int> coordinatesOfFactor(const FactorGraph& graph, int factor,
                                     const Coordinates& coordinates) {
    const auto scope = graph.scope(factor);
    if (scope.empty()) {
        return {};
    }
    std::vector<int> sorted(scope.begin(), scope.end());
    std::ranges::sort(sorted);
    const int offset = scope.size() == 1
                           ? coordinates.variableOffset(scope[0])
                           : coordinates.scopeOffset(coordinates.findScope(sorted).value());
    return sortedPositions(scope, graph.stateCounts(), offset);
}

} // namespace tightrope

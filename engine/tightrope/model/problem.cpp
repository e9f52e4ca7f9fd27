#include <tightrope/model/problem.h>

#include <tightrope/core/error.h>
#include <tightrope/model/marginals.h>
#include <tightrope/model/score_range.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

bool isTableInUse(const FactorGraph& graph, int factor) {
    return !graph.isWide(factor) && !graph.isSwitchedOff(factor);
}

struct MergedScopes {
    std::vector<int> variables;
    std::vector<int> starts{0};
    std::vector<int> scopeOfFactor; ///< -1 unless it is a table over two or more variables.
};

/// The distinct scopes, in order of first use.
MergedScopes mergeScopes(const FactorGraph& graph) {
    MergedScopes merged{.scopeOfFactor = std::vector<int>(graph.factorCount(), -1)};
    auto& [variables, starts, scopeOfFactor] = merged;
    std::size_t slots = 2;
    while (slots < 2 * static_cast<std::size_t>(graph.factorCount())) {
        slots *= 2;
    }
    // Open addressing: a node-based map would dominate the time for millions of factors.
    std::vector<int> table(slots, -1);
    std::vector<int> sorted;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.scope(factor).size() < 2 || !isTableInUse(graph, factor)) {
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
    return merged;
}

/// For each scope, the number of the table that it shares, or -1. A scope shares a table only if
/// that is its one factor, and shares it with those whose variables were written in the same order.
std::vector<int> findSharedTables(const FactorGraph& graph, const MergedScopes& merged,
                                  Sharing sharing) {
    // Until this many entries are saved, the scopes' own marginals are worth more than the memory.
    constexpr double leastSaving = 1 << 20;
    const int leastSize = sharing == Sharing::Always ? 0 : leastSharedTable;
    std::vector<int> factorsOver(merged.starts.size() - 1, 0);
    for (const int scope : merged.scopeOfFactor) {
        if (scope >= 0) {
            ++factorsOver[scope];
        }
    }
    using Kind = std::pair<const double*, std::vector<int>>;
    std::map<Kind, int> firstScopeOfKind;
    std::vector<int> tables(factorsOver.size(), -1);
    std::vector<char> isRepeated(factorsOver.size(), 0);
    double saving = 0;
    Kind kind;
    for (int factor = 0; sharing != Sharing::Never && factor < graph.factorCount(); ++factor) {
        const int scope = merged.scopeOfFactor[factor];
        if (scope < 0 || factorsOver[scope] > 1 || std::ssize(graph.scores(factor)) < leastSize ||
            !graph.sharesTable(factor)) {
            continue;
        }
        kind.first = graph.scores(factor).data();
        kind.second.clear();
        for (const int variable : graph.scope(factor)) {
            const auto rank = std::ranges::count_if(graph.scope(factor),
                                                    [&](int other) { return other < variable; });
            kind.second.insert(kind.second.end(), {static_cast<int>(rank), graph.states(variable)});
        }
        tables[scope] = firstScopeOfKind.try_emplace(kind, scope).first->second;
        if (tables[scope] != scope) {
            isRepeated[tables[scope]] = 1;
            saving += static_cast<double>(graph.scores(factor).size());
        }
    }
    if (saving < (sharing == Sharing::Always ? 1 : leastSaving)) {
        return {};
    }
    for (int scope = 0, count = 0; scope < std::ssize(tables); ++scope) {
        if (tables[scope] == scope) {
            tables[scope] = isRepeated[scope] != 0 ? count++ : -1;
        } else if (tables[scope] >= 0) {
            tables[scope] = tables[tables[scope]];
        }
    }
    return tables;
}

/// A diagram, over the variables of a model.
struct DiagramUse {
    const ScoredDiagram* scored;
    std::vector<int> variables;
};

std::vector<DiagramUse> diagramsOf(const FactorGraph& graph,
                                   std::span<const ScoredDiagram* const> more) {
    std::vector<DiagramUse> uses;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (!graph.isWide(factor) || graph.isSwitchedOff(factor)) {
            continue;
        }
        for (const ScoredDiagram& scored : graph.wideFactor(factor).diagrams) {
            for (int& variable : uses.emplace_back(&scored, scored.variables).variables) {
                variable = graph.scope(factor)[variable];
            }
        }
    }
    for (const ScoredDiagram* scored : more) {
        uses.push_back({scored, scored->variables});
    }
    return uses;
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

/// False if a diagram has no path for the assignment.
bool forEachEntryTaken(const Coordinates& coordinates, std::span<const int> assignment,
                       const auto& visit) {
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        visit(coordinates.variableOffset(variable) + assignment[variable]);
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        visit(coordinates.entry(scope, assignment));
    }
    std::vector<int> arcs;
    const bool hasPaths = coordinates.findArcs(assignment, arcs);
    std::ranges::for_each(arcs, visit);
    return hasPaths;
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

void addTable(Problem& problem, int offset, std::span<const int> scope,
              std::span<const double> table) {
    if (std::ranges::is_sorted(scope)) {
        for (int entry = 0; entry < std::ssize(table); ++entry) {
            addScore(problem, offset + entry, table[entry]);
        }
        return;
    }
    const auto positions = sortedPositions(scope, problem.coordinates->stateCounts(), offset);
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
        addScore(problem, positions[entry], table[entry]);
    }
}

void addTables(Problem& problem, const FactorGraph& graph, std::span<const int> scopeOfFactor,
               PreciseSum& constant) {
    const Coordinates& coordinates = *problem.coordinates;
    int lastShared = -1; // Shared tables lie in order of first use.
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        const int merged = scopeOfFactor[factor];
        if (!isTableInUse(graph, factor)) {
            continue;
        }
        if (scope.empty()) {
            constant += graph.scores(factor)[0];
        } else if (scope.size() == 1) {
            addTable(problem, coordinates.variableOffset(scope[0]), scope, graph.scores(factor));
        } else if (!coordinates.isShared(merged) || coordinates.scopeOffset(merged) > lastShared) {
            addTable(problem, coordinates.scopeOffset(merged), scope, graph.scores(factor));
            lastShared =
                coordinates.isShared(merged) ? coordinates.scopeOffset(merged) : lastShared;
        }
    }
}

/// A diagram of one layer becomes scores of its variable's states.
void addDiagrams(Problem& problem, std::span<const DiagramUse> uses, PreciseSum& constant) {
    const Coordinates& coordinates = *problem.coordinates;
    auto placed = coordinates.diagrams().begin();
    for (const auto& [scored, variables] : uses) {
        constant += scored->constant;
        if (variables.size() > 1) {
            std::ranges::copy(scored->scores, &problem.scores[(placed++)->offset]);
        } else if (variables.size() == 1) {
            int entry = coordinates.variableOffset(variables[0]);
            for (const int label : scored->shape->labels(0)) {
                const int arc = scored->shape->follow(0, label);
                addScore(problem, entry++, arc < 0 ? forbidden : scored->scores[arc]);
            }
        }
    }
}

} // namespace

double Problem::score(std::span<const int> assignment) const {
    return preciseScore(assignment).rounded();
}

PreciseSum Problem::preciseScore(std::span<const int> assignment) const {
    PreciseSum total(constant);
    if (!forEachEntryTaken(*coordinates, assignment, [&](int entry) { total += scores[entry]; })) {
        return PreciseSum(forbidden);
    }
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
    for (int index = 0; index < coordinates->tableCount() && range < 1; ++index) {
        const Coordinates::Table table = coordinates->table(index);
        range = std::max(range, finiteRange(std::span(scores).subspan(table.offset, table.size)));
    }
    return std::min(range, 1.0);
}

Problem compile(const FactorGraph& graph, Sharing sharing,
                std::span<const ScoredDiagram* const> moreDiagrams) {
    MergedScopes merged = mergeScopes(graph);
    const std::vector<int> sharedTables = findSharedTables(graph, merged, sharing);
    const std::vector<DiagramUse> diagrams = diagramsOf(graph, moreDiagrams);
    std::vector<Coordinates::PlacedDiagram> placed;
    for (const auto& [scored, variables] : diagrams) {
        if (variables.size() > 1) {
            placed.push_back({scored->shape, variables});
        }
    }
    Problem problem{std::make_shared<const Coordinates>(
        std::vector<int>(graph.stateCounts().begin(), graph.stateCounts().end()),
        std::move(merged.variables), std::move(merged.starts), sharedTables, std::move(placed))};
    problem.scoreToBeat = graph.scoreToBeat();
    const Coordinates& coordinates = *problem.coordinates;
    problem.scores.assign(coordinates.size(), 0);
    PreciseSum constant;
    addTables(problem, graph, merged.scopeOfFactor, constant);
    addDiagrams(problem, diagrams, constant);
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
    if (!coordinates.diagrams().empty()) {
        throw Error("a problem with wide factors cannot be turned back into a model");
    }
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
    if (scope.empty() || !isTableInUse(graph, factor)) {
        return {};
    }
    std::vector<int> sorted(scope.begin(), scope.end());
    std::ranges::sort(sorted);
    const int offset = scope.size() == 1
                           ? coordinates.variableOffset(scope[0])
                           : coordinates.scopeOffset(coordinates.findScope(sorted).value());
    return sortedPositions(scope, graph.stateCounts(), offset);
}

std::vector<double> jointOfFactor(const FactorGraph& graph, int factor,
                                  const Coordinates& coordinates,
                                  std::span<const double> marginals) {
    const std::vector<int> entries = coordinatesOfFactor(graph, factor, coordinates);
    std::vector<int> sorted(graph.scope(factor).begin(), graph.scope(factor).end());
    std::ranges::sort(sorted);
    const std::optional<int> scope = entries.empty() ? std::nullopt : coordinates.findScope(sorted);
    const std::vector<double> joint =
        scope ? jointOf(coordinates, marginals, *scope) : std::vector<double>();
    std::vector<double> weights(entries.size());
    std::ranges::transform(entries, weights.begin(), [&](int entry) {
        return scope ? joint[entry - coordinates.scopeOffset(*scope)] : marginals[entry];
    });
    return weights;
}

} // namespace tightrope

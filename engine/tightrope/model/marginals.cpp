#include <tightrope/model/marginals.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tightrope {
namespace {

constexpr std::size_t tripleSize = 3;

/// Calls visit(entry, weight) for the entries that have weight if the variables are independent.
void forEachProduct(const Coordinates& coordinates, std::span<const double> marginals,
                    std::span<const int> variables, const auto& visit, int entry = 0,
                    double weight = 1) {
    if (variables.empty()) {
        visit(entry, weight);
        return;
    }
    const auto own = coordinates.ofVariable(marginals, variables[0]);
    for (int state = 0; state < std::ssize(own); ++state) {
        if (own[state] > 0) {
            forEachProduct(coordinates, marginals, variables.subspan(1), visit,
                           entry * static_cast<int>(own.size()) + state, weight * own[state]);
        }
    }
}

/// Calls visit(entry, weight) for the entries of a shared scope that have weight.
void forEachSharedEntry(const Coordinates& coordinates, std::span<const double> marginals,
                        int scope, const auto& visit) {
    const auto triples = marginals.subspan(coordinates.size());
    std::size_t at = 0;
    for (std::size_t end = triples.size() / tripleSize; at < end;) {
        const std::size_t middle = (at + end) / 2;
        std::tie(at, end) = triples[middle * tripleSize] < scope ? std::pair(middle + 1, end)
                                                                 : std::pair(at, middle);
    }
    at *= tripleSize;
    if (at == triples.size() || triples[at] != scope) {
        forEachProduct(coordinates, marginals, coordinates.scope(scope), visit);
    }
    for (; at < triples.size() && triples[at] == scope; at += tripleSize) {
        visit(static_cast<int>(triples[at + 1]), triples[at + 2]);
    }
}

} // namespace

Marginals indicators(const Coordinates& coordinates, std::span<const int> assignment) {
    Marginals marginals(coordinates.size(), 0);
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        marginals[coordinates.variableOffset(variable) + assignment[variable]] = 1;
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        marginals[coordinates.entry(scope, assignment)] += 1;
    }
    std::vector<int> arcs;
    coordinates.findArcs(assignment, arcs);
    for (const int arc : arcs) {
        marginals[arc] = 1;
    }
    return marginals;
}

std::vector<double> jointOf(const Coordinates& coordinates, std::span<const double> marginals,
                            int scope) {
    if (!coordinates.isShared(scope)) {
        const auto own = coordinates.ofScope(marginals, scope);
        return {own.begin(), own.end()};
    }
    std::vector<double> joint(coordinates.scopeSize(scope), 0);
    forEachSharedEntry(coordinates, marginals, scope,
                       [&](int entry, double weight) { joint[entry] = weight; });
    return joint;
}

void addSharedJoints(const Coordinates& coordinates, Marginals& marginals,
                     const std::function<std::span<const double>(int scope)>& joint) {
    marginals.resize(coordinates.size());
    for (const auto [offset, size, uses] : coordinates.sharedTables()) {
        std::fill_n(&marginals[offset], size, 0);
    }
    const auto isSpread = [&](int variable) {
        return std::ranges::count_if(coordinates.ofVariable(marginals, variable),
                                     [](double weight) { return weight > 0; }) > 1;
    };
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        if (!coordinates.isShared(scope)) {
            continue;
        }
        const auto add = [&](int entry, double weight) {
            marginals[coordinates.scopeOffset(scope) + entry] += weight;
        };
        if (std::ranges::count_if(coordinates.scope(scope), isSpread) < 2) {
            forEachProduct(coordinates, marginals, coordinates.scope(scope), add);
            continue;
        }
        const std::span<const double> weights = joint(scope);
        for (int entry = 0; entry < std::ssize(weights); ++entry) {
            if (weights[entry] > 0) {
                add(entry, weights[entry]);
                marginals.insert(marginals.end(), {static_cast<double>(scope),
                                                   static_cast<double>(entry), weights[entry]});
            }
        }
    }
}

double fractionality(std::span<const double> distribution) {
    return std::max(0.0, 1 - std::ranges::max(distribution));
}

int fractionalVariableCount(const Coordinates& coordinates, std::span<const double> marginals) {
    int count = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        count += fractionality(coordinates.ofVariable(marginals, variable)) > integralTolerance;
    }
    return count;
}

Assignment largestMarginals(const Coordinates& coordinates, std::span<const double> marginals) {
    Assignment assignment(coordinates.variableCount());
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        const auto distribution = coordinates.ofVariable(marginals, variable);
        const double enough = std::ranges::max(distribution) - 1e-9;
        const auto first =
            std::ranges::find_if(distribution, [&](double p) { return p >= enough; });
        assignment[variable] = static_cast<int>(first - distribution.begin());
    }
    return assignment;
}

double distance(const Coordinates& coordinates, std::span<const double> marginals,
                std::span<const int> assignment) {
    double total = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        total += std::max(
            0.0, 1 - marginals[coordinates.variableOffset(variable) + assignment[variable]]);
    }
    return total / std::max(1, coordinates.variableCount());
}

double distance(std::span<const int> first, std::span<const int> second) {
    double differing = 0;
    for (std::size_t variable = 0; variable < first.size(); ++variable) {
        differing += first[variable] != second[variable];
    }
    return first.empty() ? 0 : differing / static_cast<double>(first.size());
}

double fullDistance(const Coordinates& coordinates, std::span<const double> marginals,
                    std::span<const int> assignment) {
    double total = distance(coordinates, marginals, assignment) * coordinates.variableCount();
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        const int taken = coordinates.entry(scope, assignment);
        double there = coordinates.isShared(scope) ? 0 : marginals[taken];
        if (coordinates.isShared(scope)) {
            forEachSharedEntry(coordinates, marginals, scope, [&](int entry, double weight) {
                there += coordinates.scopeOffset(scope) + entry == taken ? weight : 0;
            });
        }
        total += std::max(0.0, 1 - there);
    }
    return 2 * total;
}

double meanFractionality(const Coordinates& coordinates, std::span<const double> marginals) {
    double total = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        total += fractionality(coordinates.ofVariable(marginals, variable));
    }
    return total / std::max(1, coordinates.variableCount());
}

} // namespace tightrope

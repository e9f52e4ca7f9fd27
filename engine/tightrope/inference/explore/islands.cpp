#include <tightrope/inference/explore/islands.h>

#include <tightrope/core/words.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tightrope {
namespace {

/// The entries of a factor's table in which each variable outside the part has its held state.
std::vector<double> foldedTable(const FactorGraph& graph, int factor,
                                std::span<const int> placeInPart, const Assignment& held) {
    const auto scope = graph.scope(factor);
    std::vector<int> states(scope.size(), 0);
    std::vector<double> table;
    for (const double score : graph.scores(factor)) {
        const auto fits = [&](int variable, int state) {
            return placeInPart[variable] >= 0 || held[variable] == state;
        };
        if (std::ranges::equal(scope, states, fits)) {
            table.push_back(score);
        }
        for (auto at = std::ssize(scope) - 1; at >= 0 && ++states[at] == graph.states(scope[at]);
             --at) {
            states[at] = 0;
        }
    }
    return table;
}

struct Folding {
    std::set<int> heldVariables;
    bool mergesFactors = false; ///< Whether factors over different variables came to share theirs.
};

Folding addFoldedFactors(const FactorGraph& graph, const Assignment& held, Subgraph& part) {
    std::vector<int> placeInPart(graph.variableCount(), -1);
    for (int place = 0; place < std::ssize(part.variables); ++place) {
        placeInPart[part.variables[place]] = place;
    }
    Folding folding;
    std::map<std::set<int>, std::set<int>> outsideOf;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        std::vector<int> inside;
        std::set<int> outside;
        for (const int variable : graph.scope(factor)) {
            if (placeInPart[variable] >= 0) {
                inside.push_back(placeInPart[variable]);
            } else {
                outside.insert(variable);
            }
        }
        if (inside.size() > 1) {
            const auto earlier =
                outsideOf.try_emplace({inside.begin(), inside.end()}, outside).first;
            folding.mergesFactors = folding.mergesFactors || earlier->second != outside;
        }
        if (!inside.empty() && !outside.empty()) {
            const int folded =
                part.graph.addFactor(inside, foldedTable(graph, factor, placeInPart, held));
            part.graph.setFactorName(folded, graph.factorName(factor) + ", folded");
            folding.heldVariables.insert(outside.begin(), outside.end());
        }
    }
    return folding;
}

} // namespace

std::vector<std::vector<int>> fractionalIslands(const Coordinates& coordinates,
                                                std::span<const double> marginals) {
    const std::vector<int> fractional = fractionalPart(coordinates, marginals).variables;
    std::vector<bool> waiting(coordinates.variableCount());
    for (const int variable : fractional) {
        waiting[variable] = true;
    }
    std::vector<std::vector<int>> islands;
    for (const int first : fractional) {
        if (!waiting[first]) {
            continue;
        }
        waiting[first] = false;
        std::vector<int>& island = islands.emplace_back(1, first);
        for (std::size_t next = 0; next < island.size(); ++next) {
            for (const int scope : coordinates.scopesOf(island[next])) {
                for (const int neighbour : coordinates.scope(scope)) {
                    if (waiting[neighbour]) {
                        waiting[neighbour] = false;
                        island.push_back(neighbour);
                    }
                }
            }
        }
        std::ranges::sort(island);
    }
    std::ranges::stable_sort(islands, std::greater(), &std::vector<int>::size);
    return islands;
}

std::vector<int> withNeighbours(const FactorGraph& graph, std::span<const int> variables) {
    const std::set<int> given(variables.begin(), variables.end());
    std::set<int> grown = given;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (std::ranges::any_of(scope, [&](int variable) { return given.contains(variable); })) {
            grown.insert(scope.begin(), scope.end());
        }
    }
    return {grown.begin(), grown.end()};
}

Extract extractPart(const FactorGraph& graph, const std::vector<Cluster>& clusters,
                    const Coordinates& coordinates, std::span<const double> marginals,
                    const std::vector<int>& variables, const RunControl& control) {
    Extract extract{selectedPart(graph, {variables, {}})};
    const Folding folding =
        addFoldedFactors(graph, largestMarginals(coordinates, marginals), extract.part);
    extract.clusters = clustersWithin(extract.part, clusters);

    const auto isFractional = [&](int variable) {
        return fractionality(coordinates.ofVariable(marginals, variable)) > integralTolerance;
    };
    const auto rounded = std::ranges::count_if(folding.heldVariables, isFractional);
    extract.notes =
        fmt::format("It holds {} at the states of the relaxed solution. Factors wholly outside it "
                    "are left out, so its scores differ from the whole model's by a constant.",
                    counted(std::ssize(folding.heldVariables), "neighbour"));
    if (rounded > 0) {
        extract.notes += fmt::format(
            "\n\nOf those neighbours, {} had to be rounded, so the answer may differ here.",
            rounded);
    } else if (std::ranges::any_of(variables, isFractional) &&
               solveRelaxed(compile(extract.part.graph), {.clusters = extract.clusters}, control)
                   .integral()) {
        extract.notes += folding.mergesFactors
                             ? "\n\nIt is no longer fractional: folding left two factors over the "
                               "same variables, and summing them tightened the relaxation."
                             : "\n\nIt is no longer fractional: the fractions tied with an "
                               "assignment, which is found here instead.";
    }
    return extract;
}

} // namespace tightrope

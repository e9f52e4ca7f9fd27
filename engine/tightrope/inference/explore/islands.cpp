#include <tightrope/inference/explore/islands.h>

#include <tightrope/core/words.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/editing/wide_edits.h>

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

/// Adds the factors that reach out of a part, with the variables outside held at their states.
class Folding {
public:
    Folding(const FactorGraph& graph, Assignment held, Subgraph& part, std::span<const int> free)
        : graph_(graph), held_(std::move(held)), part_(part.graph),
          placeInPart_(graph.variableCount(), -1) {
        for (int place = 0; const int variable : part.variables) {
            placeInPart_[variable] = place++;
            if (!std::ranges::binary_search(free, variable)) {
                part_.clearEvidence(placeInPart_[variable]);
                part_.clamp(placeInPart_[variable], held_[variable]);
                heldVariables.insert(variable);
            }
        }
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            const auto isFree = [&](int each) { return std::ranges::binary_search(free, each); };
            if (!graph.isSwitchedOff(factor) && std::ranges::any_of(graph.scope(factor), isFree)) {
                fold(factor);
            }
        }
        for (const auto& [variable, scores] : ownScores_) {
            part_.setFactorName(part_.addFactor(std::span(&variable, 1), scores),
                                "From the held neighbours");
        }
    }

    std::set<int> heldVariables;
    bool mergesFactors = false; ///< Whether tables over different variables came to share theirs.

private:
    void fold(int factor) {
        std::vector<int> inside;
        std::set<int> outside;
        std::vector<int> states;
        for (const int variable : graph_.scope(factor)) {
            states.push_back(placeInPart_[variable] >= 0 ? -1 : held_[variable]);
            if (placeInPart_[variable] >= 0) {
                inside.push_back(placeInPart_[variable]);
            } else {
                outside.insert(variable);
            }
        }
        if (inside.size() > 1 && !graph_.isWide(factor)) {
            const auto earlier =
                outsideOf_.try_emplace({inside.begin(), inside.end()}, outside).first;
            mergesFactors = mergesFactors || earlier->second != outside;
        }
        if (outside.empty()) {
            return;
        }
        heldVariables.insert(outside.begin(), outside.end());
        int folded = 0;
        if (graph_.isWide(factor)) {
            FoldedRule rest = foldedRule(graph_.wideRule(factor), states);
            for (std::size_t at = 0; at < rest.scores.size(); ++at) {
                addOwnScores(inside[at], rest.scores[at]);
            }
            folded = part_.addWideFactor(inside, std::move(rest.rule));
        } else if (inside.size() > 1) {
            folded = part_.addFactor(inside, foldedTable(graph_, factor, placeInPart_, held_));
        } else {
            addOwnScores(inside[0], foldedTable(graph_, factor, placeInPart_, held_));
            return;
        }
        if (graph_.hasFactorName(factor) || graph_.rules().contains(factor)) {
            part_.setFactorName(folded, factorTitle(graph_, factor) + ", folded");
        }
    }

    void addOwnScores(int variable, std::span<const double> scores) {
        std::vector<double>& sum = ownScores_.try_emplace(variable, scores.size()).first->second;
        std::ranges::transform(sum, scores, sum.begin(), std::plus());
    }

    const FactorGraph& graph_;
    Assignment held_;
    FactorGraph& part_;
    std::vector<int> placeInPart_;
    std::map<std::set<int>, std::set<int>> outsideOf_;
    std::map<int, std::vector<double>> ownScores_;
};

/// A rule that cannot be folded brings all its variables along.
std::vector<int> withUnfoldable(const FactorGraph& graph, const std::vector<int>& variables) {
    std::set<int> grown(variables.begin(), variables.end());
    const auto isGiven = [&](int each) { return std::ranges::binary_search(variables, each); };
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (graph.isWide(factor) && !graph.isSwitchedOff(factor) &&
            !canFold(graph.wideRule(factor)) && std::ranges::any_of(scope, isGiven)) {
            grown.insert(scope.begin(), scope.end());
        }
    }
    return {grown.begin(), grown.end()};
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
    std::set<int> seenDiagrams;
    for (const int first : fractional) {
        if (!waiting[first]) {
            continue;
        }
        waiting[first] = false;
        std::vector<int>& island = islands.emplace_back(1, first);
        const auto join = [&](std::span<const int> neighbours) {
            for (const int neighbour : neighbours) {
                if (waiting[neighbour]) {
                    waiting[neighbour] = false;
                    island.push_back(neighbour);
                }
            }
        };
        for (std::size_t next = 0; next < island.size();) {
            const int member = island[next++]; // The island grows as it is walked.
            for (const int scope : coordinates.scopesOf(member)) {
                join(coordinates.scope(scope));
            }
            for (const int layer : coordinates.layersOf(member)) {
                if (const int diagram = coordinates.layers()[layer].diagram;
                    seenDiagrams.insert(diagram).second) {
                    join(coordinates.diagrams()[diagram].variables);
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
    Extract extract{selectedPart(graph, {withUnfoldable(graph, variables), {}})};
    const Folding folding(graph, largestMarginals(coordinates, marginals), extract.part, variables);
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

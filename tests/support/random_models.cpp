#include "tests/support/random_models.h"

#include <tightrope/core/random.h>
#include <tightrope/inference/tables/entries.h>
#include <tightrope/model/marginals.h>
#include <tightrope/model/wide/diagram.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tightrope::test {

FactorGraph frustratedTriangle() {
    FactorGraph graph;
    for (const double gain : {0.3, 0.2, 0.1}) {
        graph.addFactor({graph.addVariable(2)}, {0, gain});
    }
    for (int variable = 0; variable < 3; ++variable) {
        graph.addFactor({variable, (variable + 1) % 3}, {0, 1, 1, 0});
    }
    return graph;
}

FactorGraph awkwardModel(int seed) {
    Random random(seed);
    const bool binaryPairs = seed % 3 == 0;
    const int maxArity = seed % 3 == 2 ? 4 : 2;
    const bool ties = random.chance(0.35);
    const bool potts = maxArity == 2 && random.chance(0.3);
    const double forbiddenShare = random.chance(0.35) ? random.uniform(0, 0.35) : 0;
    const double penaltyShare = random.chance(0.15) ? 0.15 : 0;
    const double scale = std::array{1.0, 1.0, 1.0, 1e-9, 1e4, 1e9}[random.below(6)];
    const auto drawScore = [&] {
        if (random.chance(forbiddenShare)) {
            return forbidden;
        }
        if (random.chance(penaltyShare) && scale == 1) {
            return -1e12;
        }
        return scale * (ties ? random.below(3) : random.uniform(-1, 1));
    };
    FactorGraph graph;
    const int variables = 2 + random.below(binaryPairs ? 9 : 6);
    for (int variable = 0; variable < variables; ++variable) {
        graph.addVariable(random.chance(0.06) ? 1 : 2 + random.below(binaryPairs ? 1 : 4));
    }
    std::vector<int> order(variables);
    std::iota(order.begin(), order.end(), 0);
    for (int factors = random.below(5 * variables); factors > 0; --factors) {
        random.shuffle(order);
        const int arity = random.chance(0.2) ? random.below(2) : 2 + random.below(maxArity - 1);
        const auto scope = std::span(order).first(std::min(arity, variables));
        std::vector<double> table(graph.tableSize(scope));
        std::ranges::generate(table, drawScore);
        if (potts && scope.size() == 2 && table.size() > 1) {
            const int columns = graph.states(scope[1]);
            const std::array values{table[0], table[1]};
            for (int entry = 0; entry < std::ssize(table); ++entry) {
                table[entry] = values[entry / columns == entry % columns ? 0 : 1];
            }
        }
        graph.addFactor(scope, table);
    }
    if (random.chance(0.2)) {
        graph.clamp(0, random.below(graph.states(0)));
    }
    return graph;
}

std::vector<double> allScores(const FactorGraph& graph) {
    std::vector<double> scores;
    Assignment assignment(graph.variableCount(), 0);
    for (int place = 0; place >= 0;) {
        if (const double score = graph.score(assignment); score != forbidden) {
            scores.push_back(score);
        }
        for (place = graph.variableCount() - 1;
             place >= 0 && ++assignment[place] == graph.states(place); --place) {
            assignment[place] = 0;
        }
    }
    std::ranges::sort(scores, std::greater());
    return scores;
}

double polytopeViolation(const Coordinates& coordinates, std::span<const double> marginals) {
    double worst = marginals.empty() ? 0 : std::max(0.0, -std::ranges::min(marginals));
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        const auto own = coordinates.ofVariable(marginals, variable);
        worst = std::max(worst, std::abs(1 - std::accumulate(own.begin(), own.end(), 0.0)));
        for (const int scope : coordinates.scopesOf(variable)) {
            std::vector<double> left(own.begin(), own.end());
            const int stride =
                strideOf(variable, coordinates.scope(scope), coordinates.stateCounts());
            const std::vector<double> joint = jointOf(coordinates, marginals, scope);
            for (int entry = 0; entry < coordinates.scopeSize(scope); ++entry) {
                left[entry / stride % own.size()] -= joint[entry];
            }
            worst = std::max({worst, std::ranges::max(left), -std::ranges::min(left)});
        }
    }
    for (int diagram = 0; diagram < std::ssize(coordinates.diagrams()); ++diagram) {
        const auto& [shape, variables, offset, firstLayer] = coordinates.diagrams()[diagram];
        // What each inner node takes in less what it gives out, and likewise for each label.
        std::vector<double> left(shape->nodeCount(), 0);
        left.front() = 1;
        left.back() = -1;
        for (const Coordinates::Layer& layer : coordinates.layersIn(diagram)) {
            const std::size_t labels = left.size();
            left.resize(labels + layer.labelCount);
            for (int state = 0; state < coordinates.states(layer.variable); ++state) {
                left[labels + layer.labels[state]] +=
                    coordinates.ofVariable(marginals, layer.variable)[state];
            }
            for (int arc = shape->firstArcOf(layer.index); arc < shape->firstArcOf(layer.index + 1);
                 ++arc) {
                left[shape->arcs[arc].from] -= marginals[offset + arc];
                left[shape->arcs[arc].to] += marginals[offset + arc];
                left[labels + shape->arcs[arc].label] -= marginals[offset + arc];
            }
        }
        worst = std::max({worst, std::ranges::max(left), -std::ranges::min(left)});
    }
    return worst;
}

} // namespace tightrope::test

// Two ways to rule a state out: its dual bound cannot beat the incumbent, or another state of its
// variable is always as good (dead-end elimination, with Goldstein's criterion, 1994).
#include <tightrope/inference/exact/pruning.h>

#include <tightrope/inference/tables/entries.h>

#include <algorithm>

namespace tightrope {
namespace {

/// The least that a scope gains when `variable` changes from one state to another.
double leastGain(const Problem& problem, const StateMask& mask, int scope, int variable, int from,
                 int to) {
    const Coordinates& coordinates = *problem.coordinates;
    const auto table = coordinates.ofScope(problem.scores, scope);
    const int shift =
        (to - from) * strideOf(variable, coordinates.scope(scope), coordinates.stateCounts());
    double least = -forbidden;
    if (const auto pair = coordinates.scope(scope); pair.size() == 2) {
        const int other = pair[0] + pair[1] - variable;
        const char* usable = &mask[coordinates.variableOffset(other)];
        const int stride = other == pair[0] ? coordinates.states(variable) : 1;
        const double* score = &table[other == pair[0] ? from : from * coordinates.states(other)];
        for (int state = 0; state < coordinates.states(other); ++state, score += stride) {
            if (usable[state] != 0 && *score != forbidden) {
                least = std::min(least, score[shift] - *score);
            }
        }
        return least;
    }
    const auto allowed = [&](int other, int state) {
        return other == variable ? state == from
                                 : mask[coordinates.variableOffset(other) + state] != 0;
    };
    forEachEntry(coordinates.scope(scope), coordinates.stateCounts(), allowed, [&](int entry) {
        if (table[entry] != forbidden) {
            least = std::min(least, table[entry + shift] - table[entry]);
        }
    });
    return least;
}

} // namespace

std::vector<double> boundsByState(DualPoint& dual, double bound) {
    const RegionGraph& graph = dual.graph();
    std::vector<double> bounds(graph.coordinates().variableEntries());
    std::vector<double> through(graph.coordinates().maxStates());
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const int states = graph.size(variable);
        double* own = &bounds[graph.offset(variable)];
        dual.table(variable, own);
        const double most = maxplus::largest(own, states);
        std::transform(own, own + states, own,
                       [&](double score) { return bound + (score - most); });
        for (const int link : graph.parentLinks(variable)) {
            dual.bestThrough(link, through.data());
            std::transform(through.begin(), through.begin() + states,
                           dual.message(graph.link(link)), through.begin(), std::plus());
            const double parentMost = maxplus::largest(through.data(), states);
            for (int state = 0; state < states; ++state) {
                own[state] += through[state] - parentMost;
            }
        }
        for (const int index : graph.layersOf(variable)) {
            const Coordinates::Layer& layer = graph.coordinates().layers()[index];
            dual.bestThrough(layer, through.data());
            std::transform(through.begin(), through.begin() + layer.labelCount,
                           &dual.messages()[layer.labelOffset], through.begin(), std::plus());
            const double diagramMost = maxplus::largest(through.data(), layer.labelCount);
            for (int state = 0; state < states; ++state) {
                own[state] += through[layer.labels[state]] - diagramMost;
            }
        }
        std::transform(own, own + states, own,
                       [](double score) { return maxplus::larger(score, forbidden); });
    }
    return bounds;
}

void dropDominatedStates(const Problem& problem, std::span<const int> reference, StateMask& mask,
                         const RunControl& control) {
    const Coordinates& coordinates = *problem.coordinates;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        if (variable % 64 == 0 && control.shouldStop()) {
            return;
        }
        const int offset = coordinates.variableOffset(variable);
        const int better = reference[variable];
        for (int state = 0; state < coordinates.states(variable) && mask[offset + better] != 0;
             ++state) {
            const auto tellsApart = [&](int layer) {
                const int* labels = coordinates.layers()[layer].labels;
                return labels[state] != labels[better];
            };
            if (state == better || mask[offset + state] == 0 ||
                std::ranges::any_of(coordinates.layersOf(variable), tellsApart)) {
                continue;
            }
            double gain = problem.scores[offset + better] - problem.scores[offset + state];
            for (const int scope : coordinates.scopesOf(variable)) {
                gain += leastGain(problem, mask, scope, variable, state, better);
            }
            // Opposite infinities give NaN and keep the state, which is the safe side.
            mask[offset + state] = gain >= 0 ? 0 : 1;
        }
    }
}

double entriesLeft(const Coordinates& coordinates, const StateMask& mask) {
    std::vector<int> counts(coordinates.variableCount());
    double entries = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        counts[variable] = countStates(coordinates, mask, variable);
        if (counts[variable] == 0) {
            return 0;
        }
        entries += counts[variable];
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        double size = 1;
        for (const int variable : coordinates.scope(scope)) {
            size *= counts[variable];
        }
        entries += size;
    }
    for (const Coordinates::Layer& layer : coordinates.layers()) {
        const char* usable = &mask[coordinates.variableOffset(layer.variable)];
        const int label =
            layer
                .labels[std::find(usable, usable + coordinates.states(layer.variable), 1) - usable];
        bool isOpen = false;
        for (int state = 0; state < coordinates.states(layer.variable); ++state) {
            isOpen = isOpen || (usable[state] != 0 && layer.labels[state] != label);
        }
        const Diagram& shape = *coordinates.diagrams()[layer.diagram].shape;
        entries += isOpen ? shape.firstArcOf(layer.index + 1) - shape.firstArcOf(layer.index) : 0;
    }
    return entries;
}

} // namespace tightrope

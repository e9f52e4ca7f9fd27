#include <tightrope/inference/rounding/local_search.h>

#include <tightrope/inference/tables/entries.h>
#include <tightrope/inference/tables/path_scores.h>

#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

namespace tightrope {
namespace {

/// What the tables around one variable make of one of its states.
struct Merit {
    int forbiddenEntries = 0;
    double score = 0;
    double magnitude = 0;

    void add(double entry) {
        if (entry == forbidden) {
            ++forbiddenEntries;
        } else {
            score += entry;
            magnitude += std::abs(entry);
        }
    }
    /// Gains within rounding do not count, or two states could take turns for ever.
    bool beats(const Merit& other) const {
        if (forbiddenEntries != other.forbiddenEntries) {
            return forbiddenEntries < other.forbiddenEntries;
        }
        return score - other.score > 1e-13 * (magnitude + other.magnitude);
    }
};

} // namespace

void improveLocally(const Problem& problem, Assignment& assignment, const RunControl& control) {
    const Coordinates& coordinates = *problem.coordinates;
    std::deque<int> waiting(coordinates.variableCount());
    std::iota(waiting.begin(), waiting.end(), 0);
    std::vector<char> isWaiting(waiting.size(), 1);
    std::vector<Merit> merits;
    MaskedPaths paths(problem);
    for (const int variable : waiting) {
        paths.fix(variable, assignment[variable]);
    }
    const auto wake = [&](std::span<const int> variables, int moved) {
        for (const int other : variables) {
            if (other != moved && std::exchange(isWaiting[other], 1) == 0) {
                waiting.push_back(other);
            }
        }
    };
    for (int visits = 0; !waiting.empty() && (visits % 1024 != 0 || !control.shouldStop());
         ++visits) {
        const int variable = waiting.front();
        waiting.pop_front();
        isWaiting[variable] = 0;
        const int states = coordinates.states(variable);
        merits.assign(states, {});
        for (int state = 0; state < states; ++state) {
            merits[state].add(problem.scores[coordinates.variableOffset(variable) + state]);
        }
        for (const int scope : coordinates.scopesOf(variable)) {
            const int stride =
                strideOf(variable, coordinates.scope(scope), coordinates.stateCounts());
            const int first = coordinates.entry(scope, assignment) - assignment[variable] * stride;
            for (int state = 0; state < states; ++state) {
                merits[state].add(problem.scores[first + state * stride]);
            }
        }
        for (const int index : coordinates.layersOf(variable)) {
            const Coordinates::Layer& layer = coordinates.layers()[index];
            const std::span<const double> through = paths.bestThrough(layer);
            for (int state = 0; state < states; ++state) {
                merits[state].add(through[layer.labels[state]]);
            }
        }
        int best = assignment[variable];
        for (int state = 0; state < states; ++state) {
            best = merits[state].beats(merits[best]) ? state : best;
        }
        if (std::exchange(assignment[variable], best) == best) {
            continue;
        }
        paths.fix(variable, best);
        for (const int scope : coordinates.scopesOf(variable)) {
            wake(coordinates.scope(scope), variable);
        }
        for (const int layer : coordinates.layersOf(variable)) {
            wake(coordinates.diagrams()[coordinates.layers()[layer].diagram].variables, variable);
        }
    }
}

} // namespace tightrope

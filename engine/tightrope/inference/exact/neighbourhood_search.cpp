// Large-neighbourhood search: frees the variables near a random one, and solves those exactly.
#include <tightrope/inference/exact/neighbourhood_search.h>

#include <tightrope/core/random.h>
#include <tightrope/inference/exact/search_tuning.h>

#include <algorithm>
#include <set>
#include <utility>

namespace tightrope {
namespace {

/// The nearest `size` variables to `centre`, in increasing order.
std::vector<int> neighbourhoodAround(const Coordinates& coordinates, int centre, int size,
                                     std::vector<char>& inside, Random& random) {
    std::vector<int> neighbourhood{centre};
    inside[centre] = 1;
    const auto reach = [&](int other) {
        if (std::ssize(neighbourhood) < size && std::exchange(inside[other], 1) == 0) {
            neighbourhood.push_back(other);
        }
    };
    for (std::size_t next = 0; next < neighbourhood.size();) { // The list grows meanwhile.
        const int variable = neighbourhood[next++];
        for (const int scope : coordinates.scopesOf(variable)) {
            std::ranges::for_each(coordinates.scope(scope), reach);
        }
        // A wide factor makes all its variables neighbours, so only a few are followed.
        for (const int layer : coordinates.layersOf(variable)) {
            const auto& others =
                coordinates.diagrams()[coordinates.layers()[layer].diagram].variables;
            reach(others[random.below(static_cast<int>(others.size()))]);
        }
    }
    std::ranges::sort(neighbourhood);
    return neighbourhood;
}

/// Frees the neighbourhood in `mask`, which otherwise holds just the current assignment.
SubProblem patchOver(const Problem& problem, const std::vector<int>& neighbourhood,
                     std::span<const char> inside, StateMask& mask) {
    const Coordinates& coordinates = *problem.coordinates;
    for (const int variable : neighbourhood) {
        std::fill_n(mask.begin() + coordinates.variableOffset(variable),
                    coordinates.states(variable), 1);
    }
    SubProblemBuilder builder(coordinates, mask, neighbourhood);
    std::set<int> diagrams;
    for (const int variable : neighbourhood) {
        for (const int layer : coordinates.layersOf(variable)) {
            if (const int diagram = coordinates.layers()[layer].diagram;
                diagrams.insert(diagram).second) {
                builder.addDiagram(problem, diagram);
            }
        }
        builder.add(std::span(&variable, 1),
                    coordinates.ofVariable(problem.scores, variable).data());
        for (const int scope : coordinates.scopesOf(variable)) {
            if (*std::ranges::find_if(coordinates.scope(scope),
                                      [&](int other) { return inside[other] != 0; }) == variable) {
                builder.add(coordinates.scope(scope),
                            coordinates.ofScope(problem.scores, scope).data());
            }
        }
    }
    return builder.finish();
}

} // namespace

void searchNeighbourhoods(const Problem& problem, Incumbent& incumbent, Effort& effort,
                          double until, int& size) {
    const Coordinates& coordinates = *problem.coordinates;
    Assignment assignment = incumbent.assignment().value();
    StateMask mask(coordinates.variableEntries(), 0);
    const auto hold = [&](int variable) {
        std::fill_n(mask.begin() + coordinates.variableOffset(variable),
                    coordinates.states(variable), 0);
        mask[coordinates.variableOffset(variable) + assignment[variable]] = 1;
    };
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        hold(variable);
    }
    std::vector<char> inside(coordinates.variableCount(), 0);
    Random random(static_cast<std::uint64_t>(effort.spent));
    // Neighbourhoods grow while they are cheap for their size, and shrink when they are not.
    while (effort.spent < until && !effort.isExhausted()) {
        const std::vector<int> neighbourhood = neighbourhoodAround(
            coordinates, random.below(coordinates.variableCount()), size, inside, random);
        const SubProblem patch = patchOver(problem, neighbourhood, inside, mask);
        double allowance = searchTuning.workPerNeighbour * size;
        const auto best = incumbent.eliminateWithin(patch.problem, allowance);
        constexpr double workPerLayer = 100;
        constexpr double workPerScope = 300;
        double restricting = workPerLayer * static_cast<double>(coordinates.layers().size());
        for (const int variable : neighbourhood) {
            restricting +=
                workPerScope * static_cast<double>(coordinates.scopesOf(variable).size());
        }
        effort.spend(restricting);
        if (best && best->value != forbidden) {
            patch.lift(best->assignment, assignment);
        }
        size = best ? std::min(size + size / 4 + 1, coordinates.variableCount()) : size - size / 4;
        for (const int variable : neighbourhood) {
            inside[variable] = 0;
            hold(variable);
        }
    }
    effort.spend(2.0 * coordinates.variableEntries() + coordinates.scopeCount());
    incumbent.offer(std::move(assignment));
}

} // namespace tightrope

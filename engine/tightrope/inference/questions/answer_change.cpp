#include <tightrope/inference/questions/answer_change.h>

#include <tightrope/inference/explore/score_gaps.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace tightrope {
namespace {

/// By variable of `later`: the same one in `earlier`, or -1.
std::vector<int> matchVariables(const FactorGraph& earlier, const FactorGraph& later) {
    std::unordered_map<std::string, int> byName;
    const bool areAlike = earlier.variableCount() == later.variableCount();
    for (int variable = 0; !areAlike && variable < earlier.variableCount(); ++variable) {
        byName.emplace(earlier.variableName(variable), variable);
    }
    std::vector<int> matches;
    for (int variable = 0; variable < later.variableCount(); ++variable) {
        const auto found = areAlike ? byName.end() : byName.find(later.variableName(variable));
        matches.push_back(areAlike ? variable : found != byName.end() ? found->second : -1);
    }
    return matches;
}

/// States may have been reordered, so names come first. A name that is gone was only changed, if
/// the variable has as many states as before.
int matchState(const FactorGraph& earlier, int was, int state, const FactorGraph& later, int now) {
    const std::string name = earlier.stateName(was, state);
    if (state < later.states(now) && later.stateName(now, state) == name) {
        return state;
    }
    for (int other = 0; other < later.states(now); ++other) {
        if (later.stateName(now, other) == name) {
            return other;
        }
    }
    return earlier.states(was) == later.states(now) ? state : -1;
}

/// Takes the marks off `start`, and off the marked variables that factors join to it.
std::vector<int> takeJoined(const Coordinates& coordinates, int start, std::vector<char>& isMarked,
                            std::vector<char>& isDiagramSeen) {
    std::vector<int> group{start};
    isMarked[start] = 0;
    const auto reach = [&](std::span<const int> variables) {
        std::ranges::copy_if(variables, std::back_inserter(group),
                             [&](int other) { return std::exchange(isMarked[other], 0) != 0; });
    };
    for (std::size_t next = 0; next < group.size();) {
        const int variable = group[next++];
        for (const int scope : coordinates.scopesOf(variable)) {
            reach(coordinates.scope(scope));
        }
        for (const int layer : coordinates.layersOf(variable)) {
            const int diagram = coordinates.layers()[layer].diagram;
            if (std::exchange(isDiagramSeen[diagram], 1) == 0) {
                reach(coordinates.diagrams()[diagram].variables);
            }
        }
    }
    return group;
}

} // namespace

AnswerChange changeBetween(const AnsweredModel& earlier, const AnsweredModel& later) {
    const Coordinates& coordinates = *later.problem.coordinates;
    AnswerChange change{(later.problem.preciseScore(later.assignment) -
                         earlier.problem.preciseScore(earlier.assignment))
                            .rounded()};
    if (boundsMeet(0, std::abs(change.score), exactTolerance, later.problem)) {
        change.score = 0;
    }
    std::vector<char> hasMoved;
    for (int now = 0; const int was : matchVariables(earlier.graph, later.graph)) {
        change.before.push_back(
            was < 0 ? -1
                    : matchState(earlier.graph, was, earlier.assignment[was], later.graph, now));
        hasMoved.push_back(
            static_cast<char>(was >= 0 && change.before.back() != later.assignment[now]));
        ++now;
    }
    // Each trial scores the whole model, so a large one gets few.
    constexpr double mostWork = 1e8;
    double trials = mostWork / (1.0 + coordinates.tableCount());
    std::vector<char> isDiagramSeen(coordinates.diagrams().size(), 0);
    for (int start = 0; start < coordinates.variableCount(); ++start) {
        if (hasMoved[start] == 0) {
            continue;
        }
        const std::vector<int> group = takeJoined(coordinates, start, hasMoved, isDiagramSeen);
        bool isTie = --trials >= 0 &&
                     std::ranges::all_of(group, [&](int each) { return change.before[each] >= 0; });
        if (isTie) {
            Assignment back(later.assignment.begin(), later.assignment.end());
            for (const int variable : group) {
                back[variable] = change.before[variable];
            }
            isTie =
                later.problem.allows(back) && scoreGap(later.problem, later.assignment, back) == 0;
        }
        std::ranges::copy(group, std::back_inserter(isTie ? change.movedByTie : change.moved));
    }
    std::ranges::sort(change.moved);
    std::ranges::sort(change.movedByTie);
    return change;
}

} // namespace tightrope

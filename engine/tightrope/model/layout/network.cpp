#include <tightrope/model/layout/network.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

enum class ChildPlace { First, Last };
enum class Sums { One, AtMostOne, Larger };

Sums sumsOverChild(std::span<const double> scores, int childStates, ChildPlace place) {
    constexpr double tolerance = 0.011; // Published tables have rows such as 0.33 0.33 0.33.
    const std::size_t rows = scores.size() / childStates;
    Sums sums = Sums::One;
    for (std::size_t row = 0; row < rows; ++row) {
        double sum = 0;
        for (int state = 0; state < childStates; ++state) {
            sum += std::exp(
                scores[place == ChildPlace::Last ? row * childStates + state : state * rows + row]);
        }
        if (sum > 1 + tolerance) {
            return Sums::Larger;
        }
        sums = sum < 1 - tolerance ? Sums::AtMostOne : sums;
    }
    return sums;
}

std::vector<int> childrenAt(const FactorGraph& graph, ChildPlace place) {
    std::vector<int> children;
    std::vector<bool> hasTable(graph.variableCount());
    int normalised = 0;
    std::size_t arrows = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (scope.empty() || graph.isWide(factor) || graph.isSwitchedOff(factor)) {
            return {};
        }
        const int child = place == ChildPlace::Last ? scope.back() : scope.front();
        const Sums sums = sumsOverChild(graph.scores(factor), graph.states(child), place);
        if (hasTable[child] || sums == Sums::Larger) {
            return {};
        }
        hasTable[child] = true;
        children.push_back(child);
        normalised += sums == Sums::One ? 1 : 0;
        arrows += scope.size() - 1;
    }
    const bool isNetwork = arrows > 0 && 2 * normalised > graph.factorCount() &&
                           arrowsInOrder(graph, children).size() == arrows;
    return isNetwork ? children : std::vector<int>();
}

} // namespace

std::vector<std::pair<int, int>> arrowsInOrder(const FactorGraph& graph,
                                               std::span<const int> children) {
    std::vector<std::vector<int>> below(graph.variableCount());
    std::vector<int> waitingFor(graph.variableCount());
    for (int factor = 0; const int child : children) {
        for (const int parent : graph.scope(factor++)) {
            if (parent != child) {
                below[parent].push_back(child);
                ++waitingFor[child];
            }
        }
    }
    std::vector<int> ready;
    std::ranges::copy_if(children, std::back_inserter(ready),
                         [&](int variable) { return waitingFor[variable] == 0; });
    std::vector<std::pair<int, int>> arrows;
    for (std::size_t head = 0; head < ready.size(); ++head) {
        for (const int child : below[ready[head]]) {
            arrows.emplace_back(ready[head], child);
            if (--waitingFor[child] == 0) {
                ready.push_back(child);
            }
        }
    }
    return arrows;
}

std::vector<int> networkChildren(const FactorGraph& graph) {
    if (graph.factorCount() != graph.variableCount() || !graph.rules().empty()) {
        return {};
    }
    const std::vector<int> children = childrenAt(graph, ChildPlace::Last);
    return children.empty() ? childrenAt(graph, ChildPlace::First) : children;
}

} // namespace tightrope

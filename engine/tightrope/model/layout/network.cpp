#include <tightrope/model/layout/network.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

bool isConditionalTable(std::span<const double> scores, int childStates) {
    constexpr double tolerance = 0.011; // Published tables have rows such as 0.33 0.33 0.33.
    for (std::size_t start = 0; start < scores.size(); start += childStates) {
        double sum = 0;
        bool partial = childStates == 1;
        for (const double score : scores.subspan(start, childStates)) {
            sum += std::exp(score);
            partial = partial || score == forbidden;
        }
        if (sum > 1 + tolerance || (sum < 1 - tolerance && !partial)) {
            return false;
        }
    }
    return true;
}

} // namespace

std::vector<int> ancestralOrder(const FactorGraph& graph) {
    std::vector<std::vector<int>> children(graph.variableCount());
    std::vector<int> waitingFor(graph.variableCount());
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        for (std::size_t place = 0; place + 1 < scope.size(); ++place) {
            children[scope[place]].push_back(scope.back());
            ++waitingFor[scope.back()];
        }
    }
    std::vector<int> order;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (waitingFor[variable] == 0) {
            order.push_back(variable);
        }
    }
    for (std::size_t head = 0; head < order.size(); ++head) {
        for (const int child : children[order[head]]) {
            if (--waitingFor[child] == 0) {
                order.push_back(child);
            }
        }
    }
    return order;
}

bool isBayesianNetwork(const FactorGraph& graph) {
    if (graph.factorCount() != graph.variableCount() || !graph.rules().empty() ||
        graph.maxArity() < 2) {
        return false;
    }
    std::vector<bool> hasTable(graph.variableCount());
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (scope.empty() || hasTable[scope.back()] ||
            !isConditionalTable(graph.scores(factor), graph.states(scope.back()))) {
            return false;
        }
        hasTable[scope.back()] = true;
    }
    return std::ssize(ancestralOrder(graph)) == graph.variableCount();
}

} // namespace tightrope

#include <tightrope/model/layout/neighbours.h>

#include <algorithm>

namespace tightrope {

Neighbours neighboursOf(const FactorGraph& graph) {
    Neighbours neighbours(graph.variableCount());
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (scope.size() > widestClique && scope.size() == neighbours.size() &&
            graph.factorCount() > 2 * graph.variableCount()) {
            continue; // A budget over everything would only hide how the other factors join them.
        }
        // A very wide factor's variables form a ring, since all their pairs would be too many.
        const std::size_t reach = scope.size() > widestClique ? 1 : scope.size() / 2;
        for (std::size_t at = 0; at < scope.size(); ++at) {
            for (std::size_t step = 1; step <= reach; ++step) {
                const int next = scope[(at + step) % scope.size()];
                neighbours[scope[at]].push_back(next);
                if (2 * step < scope.size()) {
                    neighbours[next].push_back(scope[at]);
                }
            }
        }
    }
    for (auto& list : neighbours) {
        std::ranges::sort(list);
        list.erase(std::unique(list.begin(), list.end()), list.end());
    }
    return neighbours;
}

std::vector<int> hopsFrom(const Neighbours& neighbours, int source) {
    std::vector<int> hops(neighbours.size(), -1);
    std::vector<int> queue{source};
    hops[source] = 0;
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const int from = queue[head];
        for (const int to : neighbours[from]) {
            if (hops[to] < 0) {
                hops[to] = hops[from] + 1;
                queue.push_back(to);
            }
        }
    }
    return hops;
}

} // namespace tightrope

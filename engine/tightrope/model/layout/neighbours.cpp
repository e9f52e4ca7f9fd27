#include <tightrope/model/layout/neighbours.h>

#include <algorithm>

namespace tightrope {

Neighbours neighboursOf(const FactorGraph& graph) {
    Neighbours neighbours(graph.variableCount());
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        for (const int from : graph.scope(factor)) {
            for (const int to : graph.scope(factor)) {
                if (from != to) {
                    neighbours[from].push_back(to);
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

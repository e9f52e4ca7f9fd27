#include <tightrope/model/layout/layout.h>

#include <algorithm>

namespace tightrope {

Layout treeLayout(int nodes, const std::vector<std::pair<int, int>>& arcs) {
    std::vector<std::vector<int>> children(nodes);
    std::vector<bool> isRoot(nodes, true);
    for (const auto& [parent, child] : arcs) {
        if (isRoot[child]) {
            children[parent].push_back(child);
            isRoot[child] = false;
        }
    }
    Layout places(nodes);
    int leaves = 0;
    int deepest = 0;
    const auto place = [&](const auto& again, int node, int depth) -> void {
        const std::vector<int>& below = children[node];
        for (const int child : below) {
            again(again, child, depth + 1);
        }
        places[node] =
            Point{below.empty() ? leaves++ : (places[below.front()].x + places[below.back()].x) / 2,
                  static_cast<double>(depth)};
        deepest = std::max(deepest, depth);
    };
    for (int node = 0; node < nodes; ++node) {
        if (isRoot[node]) {
            place(place, node, 0);
        }
    }
    for (Point& at : places) {
        at = {(at.x + 0.5) / std::max(1, leaves), (at.y + 0.5) / (deepest + 1)};
    }
    return places;
}

} // namespace tightrope

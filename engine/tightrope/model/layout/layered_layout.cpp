// Layered drawing of a directed graph (Sugiyama, Tagawa and Toda, 1981): put the nodes in layers,
// order each layer so that few arrows cross, and then move each node towards its neighbours.

#include <tightrope/model/layout/layout.h>

#include <tightrope/core/random.h>
#include <tightrope/model/layout/network.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace tightrope {
namespace {

/// The variables come first. The other nodes keep a lane free where an arrow passes a layer.
struct LayeredNode {
    int layer = 0;
    double width = 0;
    std::array<std::vector<int>, 2> joined; ///< To the layer above, and to the one below.
    double x = 0;
};

struct Layering {
    std::vector<LayeredNode> nodes;
    std::vector<std::vector<int>> layers;
};

/// Each variable lies below its parents, and as near to most of its neighbours as that allows.
std::vector<int> assignLayers(int count, std::span<const std::pair<int, int>> arrows) {
    std::vector<int> layers(count);
    std::vector<std::size_t> parentCounts(count);
    std::vector<std::vector<int>> children(count);
    for (const auto& [parent, child] : arrows) {
        layers[child] = std::max(layers[child], layers[parent] + 1);
        ++parentCounts[child];
        children[parent].push_back(child);
    }
    for (const auto& [parent, child] : std::views::reverse(arrows)) {
        const std::vector<int>& below = children[parent];
        if (child == below.front() && below.size() >= parentCounts[parent]) {
            layers[parent] =
                layers[std::ranges::min(below, {}, [&](int each) { return layers[each]; })] - 1;
        }
    }
    return layers;
}

Layering layeringOf(const FactorGraph& graph) {
    constexpr double laneWidth = 0.3;
    constexpr std::size_t mostNodes = 200'000; // Further long arrows get no lane.
    const auto arrows = arrowsInOrder(graph, networkChildren(graph));
    const std::vector<int> layers = assignLayers(graph.variableCount(), arrows);
    Layering result;
    std::vector<LayeredNode>& nodes = result.nodes;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const auto letters = std::clamp<std::size_t>(graph.variableName(variable).size(), 6, 20);
        nodes.push_back({layers[variable], 0.4 + 0.11 * letters});
    }
    const auto join = [&](int upper, int lower) {
        nodes[upper].joined[1].push_back(lower);
        nodes[lower].joined[0].push_back(upper);
    };
    for (auto [upper, child] : arrows) {
        while (nodes[upper].layer + 1 < layers[child] && nodes.size() < mostNodes) {
            nodes.push_back({nodes[upper].layer + 1, laneWidth});
            const int lane = static_cast<int>(nodes.size()) - 1;
            join(std::exchange(upper, lane), lane);
        }
        join(upper, child);
    }
    result.layers.resize(std::ranges::max(layers) + 1);
    for (int node = 0; node < std::ssize(nodes); ++node) {
        result.layers[nodes[node].layer].push_back(node);
    }
    return result;
}

/// The mean x of a node's neighbours on the chosen sides, or its own if it has none there.
double barycentre(const Layering& layering, int node, bool above, bool below) {
    double sum = 0;
    int count = 0;
    for (const int side : {0, 1}) {
        if (side == 0 ? above : below) {
            for (const int other : layering.nodes[node].joined[side]) {
                sum += layering.nodes[other].x;
                ++count;
            }
        }
    }
    return count > 0 ? sum / count : layering.nodes[node].x;
}

/// Puts a layer's nodes as near to their `wanted` places as their order and widths allow, by
/// pooling adjacent violators.
void placeLayer(Layering& layering, std::span<const int> layer, std::span<const double> wanted) {
    struct Pool {
        double sum;
        int count;
    };
    std::vector<Pool> pools;
    double used = 0;
    for (const int node : layer) {
        LayeredNode& placed = layering.nodes[node];
        placed.x = used + placed.width / 2;
        used += placed.width;
        Pool pool{wanted[node] - placed.x, 1};
        for (; !pools.empty() && pools.back().sum / pools.back().count > pool.sum / pool.count;
             pools.pop_back()) {
            pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
        }
        pools.push_back(pool);
    }
    auto node = layer.begin();
    for (const Pool& pool : pools) {
        for (int member = 0; member < pool.count; ++member) {
            layering.nodes[*node++].x += pool.sum / pool.count;
        }
    }
}

/// Sweeps down and up in turn. The first sweeps look only at the layer just placed, which untangles
/// the arrows; the later ones look both ways, which straightens them.
void sweepLayers(Layering& layering, const RunControl& control) {
    constexpr int untanglingSweeps = 8;
    constexpr int sweeps = 24;
    std::vector<double> wanted(layering.nodes.size());
    const std::size_t depth = layering.layers.size();
    for (int sweep = 0; sweep < sweeps && !control.shouldStop(); ++sweep) {
        const bool down = sweep % 2 == 0;
        const bool both = sweep >= untanglingSweeps;
        for (std::size_t step = 0; step < depth; ++step) {
            std::vector<int>& layer = layering.layers[down ? step : depth - 1 - step];
            for (const int node : layer) {
                wanted[node] = barycentre(layering, node, down || both, !down || both);
            }
            std::ranges::stable_sort(layer, {}, [&](int node) { return wanted[node]; });
            placeLayer(layering, layer, wanted);
        }
    }
}

/// The arrows' sideways length, plus a penalty for each crossing.
double untidiness(const Layering& layering) {
    constexpr double crossingPenalty = 3;
    constexpr std::size_t mostCompared = 100;
    double total = 0;
    for (const std::vector<int>& layer : layering.layers) {
        std::vector<std::pair<double, double>> arrows;
        for (const int node : layer) {
            for (const int child : layering.nodes[node].joined[1]) {
                const auto [from, to] = std::pair(layering.nodes[node].x, layering.nodes[child].x);
                total += std::abs(to - from);
                for (const auto& other :
                     std::span(arrows).last(std::min(arrows.size(), mostCompared))) {
                    total += other.first < from && other.second > to ? crossingPenalty : 0;
                }
                arrows.emplace_back(from, to);
            }
        }
    }
    return total;
}

} // namespace

Layout layeredLayout(const FactorGraph& graph, const RunControl& control) {
    Layering layering = layeringOf(graph);
    const int attempts = std::clamp(20'000 / static_cast<int>(layering.nodes.size()), 1, 60);
    Layout layout(graph.variableCount());
    Random random(0);
    double least = std::numeric_limits<double>::infinity();
    for (int attempt = 0; attempt < attempts && (attempt == 0 || !control.shouldStop());
         ++attempt) {
        const std::vector<double> centred(layering.nodes.size());
        for (std::vector<int>& layer : layering.layers) {
            if (attempt > 0) {
                random.shuffle(layer);
            }
            placeLayer(layering, layer, centred);
        }
        sweepLayers(layering, control);
        if (const double found = untidiness(layering); found < least) {
            least = found;
            for (int variable = 0; variable < graph.variableCount(); ++variable) {
                layout[variable] = {layering.nodes[variable].x,
                                    static_cast<double>(layering.nodes[variable].layer)};
            }
        }
    }
    // A deep network is widened, and a shallow one deepened, towards the shape of a window.
    const auto [left, right] = std::ranges::minmax(layout, {}, &Point::x);
    const double leastPitch = graph.maxStates() > 2 ? 1.15 : 0.9;
    const double shape = (right.x - left.x + 1) / (leastPitch * std::ssize(layering.layers));
    const Point stretch{std::clamp(2.5 / shape, 1.1, 2.6),
                        leastPitch * std::clamp(shape / 2.4, 1.0, 4.0)};
    for (Point& at : layout) {
        at = {stretch.x * (at.x - left.x), stretch.y * at.y};
    }
    return layout;
}

} // namespace tightrope

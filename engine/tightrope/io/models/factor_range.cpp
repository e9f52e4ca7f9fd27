#include <tightrope/io/models/factor_range.h>

#include <tightrope/model/score_range.h>
#include <tightrope/model/wide/rule_diagrams.h>

namespace tightrope {

std::pair<double, double> factorRange(const FactorGraph& graph, int factor) {
    if (!graph.isWide(factor)) {
        return allowedRange(graph.scores(factor));
    }
    std::pair<double, double> range;
    for (const ScoredDiagram& diagram : graph.wideFactor(factor).diagrams) {
        if (diagram.constant == forbidden) {
            return {0, 0};
        }
        // By node: the worst and the best path from the root.
        std::vector paths(diagram.shape ? diagram.shape->nodeCount() : 1,
                          std::pair(-forbidden, forbidden));
        paths.front() = {diagram.constant, diagram.constant};
        for (std::size_t arc = 0; arc < diagram.scores.size(); ++arc) {
            const auto [from, to, label] = diagram.shape->arcs[arc];
            paths[to] = {std::min(paths[to].first, paths[from].first + diagram.scores[arc]),
                         std::max(paths[to].second, paths[from].second + diagram.scores[arc])};
        }
        range.first += paths.back().first;
        range.second += paths.back().second;
    }
    return range;
}

} // namespace tightrope

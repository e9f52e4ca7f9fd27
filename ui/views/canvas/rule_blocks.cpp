#include "ui/views/canvas/rule_blocks.h"

#include <tightrope/model/layout/neighbours.h>

#include <algorithm>
#include <set>

namespace tightrope::ui {

RuleBlocks findRuleBlocks(const FactorGraph& graph, const Layout& layout, bool isLattice) {
    RuleBlocks blocks;
    if (graph.maxArity() < 3) {
        return blocks;
    }
    // How many variables lie on each column and row, until a factor takes it.
    std::map<double, std::size_t> inColumn;
    std::map<double, std::size_t> inRow;
    for (const Point& at : layout) {
        ++inColumn[at.x];
        ++inRow[at.y];
    }
    bool framesOverlap = false;
    std::map<int, QRectF> aroundAll;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (scope.size() < 3) {
            continue;
        }
        std::set<double> xs;
        std::set<double> ys;
        for (const int variable : scope) {
            xs.insert(layout[variable].x);
            ys.insert(layout[variable].y);
        }
        const QRectF span(QPointF(*xs.begin(), *ys.begin()), QPointF(*xs.rbegin(), *ys.rbegin()));
        if (xs.size() == 1 || ys.size() == 1) {
            if (std::size_t& free = xs.size() == 1 ? inColumn[span.left()] : inRow[span.top()];
                free == scope.size()) {
                free = 0;
                blocks.lines[factor] = span;
            }
        } else if (isLattice && scope.size() == layout.size() && scope.size() > widestClique) {
            aroundAll[factor] = span.adjusted(-0.6, -0.6, 0.6, 0.6);
        } else if (const QRectF frame = span.adjusted(-0.5, -0.5, 0.5, 0.5);
                   isLattice && !framesOverlap && scope.size() < layout.size() &&
                   qRound(frame.width() * frame.height()) == std::ssize(scope)) {
            framesOverlap = std::ranges::any_of(
                blocks.frames, [&](const auto& other) { return other.second.intersects(span); });
            blocks.frames[factor] = frame;
        }
    }
    if (framesOverlap) {
        blocks.frames.clear();
    }
    blocks.frames.merge(aroundAll);
    return blocks;
}

} // namespace tightrope::ui

#pragma once

#include <tightrope/model/layout/layout.h>

#include <QRectF>

#include <map>

namespace tightrope::ui {

/// The factors that are drawn as on a board, and not as stars: each whole row or column of the
/// layout as one line, and each box of a lattice, or all of it, as a frame.
struct RuleBlocks {
    /// By factor, the line from its first variable to its last.
    std::map<int, QRectF> lines;
    /// By factor, the frame around its cells.
    std::map<int, QRectF> frames;
};

RuleBlocks findRuleBlocks(const FactorGraph& graph, const Layout& layout, bool isLattice);

} // namespace tightrope::ui

#pragma once

#include <tightrope/structured/outputs/element.h>

#include <QPointF>

#include <vector>

namespace tightrope::ui {

/// Places in the unit square for the nodes of a forest: a row for each depth, the leaves evenly
/// spread, and each parent above the middle of its children.
std::vector<QPointF> treeLayout(int nodes, const std::vector<Element>& arcs);

} // namespace tightrope::ui

#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/factor_graph.h>
#include <tightrope/model/point.h>

namespace tightrope {

/// Where each variable is drawn. Neighbours lie about one unit apart, and y grows downwards.
using Layout = std::vector<Point>;

Layout circleLayout(int count);
/// Rows of `width`, in the order of the variables.
Layout rowLayout(int count, int width);
/// The rectangle, if the factors join the variables as a grid, in whatever order they are
/// numbered. A grid numbered by rows may also wrap round, have diagonals or lack a few edges.
std::optional<Layout> recogniseGrid(const FactorGraph& graph);
/// Distances on the page follow distances in the graph, and variables do not overlap. Stopping
/// early gives a rougher picture.
Layout forceLayout(const FactorGraph& graph, const RunControl& control = {});
/// Parents above their children, with few crossings. The graph must be a Bayesian network.
Layout layeredLayout(const FactorGraph& graph, const RunControl& control = {});
/// Layers for a Bayesian network, a grid if it is one, a circle if it is small and dense, and
/// otherwise force-directed.
Layout automaticLayout(const FactorGraph& graph, const RunControl& control = {});

/// Whether so many of the pairs of variables are joined that lines between them would show nothing.
bool isTooDenseToDraw(const FactorGraph& graph);

/// Places in the unit square for the nodes of a forest, whose arcs run from parent to child: a row
/// for each depth, the leaves evenly spread, and each parent above the middle of its children.
Layout treeLayout(int nodes, const std::vector<std::pair<int, int>>& arcs);

} // namespace tightrope

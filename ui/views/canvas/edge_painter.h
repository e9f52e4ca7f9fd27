#pragma once

#include "ui/views/canvas/arrangement.h"
#include "ui/views/canvas/graph_painter.h"

namespace tightrope::ui {

/// Lines from each factor to its variables, or a Bayesian network's arrows from parent to child.
void paintEdges(QPainter& painter, const GraphPicture& picture, const Arrangement& arrangement,
                const Theme& colours, Medium medium);

} // namespace tightrope::ui

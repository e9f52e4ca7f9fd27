#pragma once

#include "ui/views/canvas/graph_painter.h"
#include "ui/views/canvas/inks.h"

namespace tightrope::ui {

/// A lattice as an image, or any other graph as dots. `colours` is filled if it is null.
void paintHeatMap(QPainter& painter, const GraphPicture& picture, const Inks& inks, Medium medium,
                  QImage& colours);

} // namespace tightrope::ui

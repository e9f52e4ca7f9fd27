#pragma once

#include "ui/support/theme.h"
#include "ui/views/canvas/graph_picture.h"

class QPainter;

namespace tightrope::ui {

/// On the screen, shapes that recur are cached as pixmaps. An export is drawn as vectors.
enum class Medium { Screen, Export };

/// Draws what is visible in a few batches, over whatever is there. `heatMap` keeps the variables'
/// colours between frames; clear it when the scene, the shading, the spotlight or the theme
/// changes.
void paintGraph(QPainter& painter, const GraphPicture& picture, const Theme& colours, Medium medium,
                QImage* heatMap = nullptr);

} // namespace tightrope::ui

#pragma once

#include "ui/support/theme.h"
#include "ui/views/canvas/graph_picture.h"

class QPainter;

namespace tightrope::ui {

/// On the screen, shapes are cached as pixmaps and a zoomed-out grid is one image. An export is
/// drawn as vectors throughout.
enum class Medium { Screen, Export };

/// Draws what is visible in a few batches, over whatever is there.
void paintGraph(QPainter& painter, const GraphPicture& picture, const Theme& colours,
                Medium medium);
/// The shading's caption at the top, and the key to a heat map at the bottom.
void paintCaption(QPainter& painter, const GraphPicture& picture, const Theme& colours);

} // namespace tightrope::ui

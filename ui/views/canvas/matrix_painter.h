#pragma once

#include "ui/views/canvas/arrangement.h"
#include "ui/views/canvas/inks.h"

class QPainter;

namespace tightrope::ui {

/// Draws the rows of a scene that is a matrix. Each cell is filled as far as its state has weight.
void paintMatrix(QPainter& painter, const GraphPicture& picture, std::span<const Placed> rows,
                 const Inks& inks);

} // namespace tightrope::ui

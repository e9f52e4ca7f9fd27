#pragma once

#include "ui/views/canvas/graph_picture.h"

namespace tightrope::ui {

/// A variable or a factor, and its box in pixels.
struct Placed {
    int index;
    QRectF box;
};

/// What one picture draws, and where. A mark or a label that finds no free place is left out, so no
/// two boxes overlap. A heat map's dots and cells are not listed.
struct Arrangement {
    std::vector<Placed> nodes;
    std::vector<Placed> marks;
    std::vector<Placed> labels; ///< Variables' names, beside discs and dots.
    std::vector<Placed> factorLabels;
    std::vector<int> factors; ///< Those whose edges may be in view.
    bool showsMarks = false;
};

Arrangement arrange(const GraphPicture& picture);

} // namespace tightrope::ui

#pragma once

#include "ui/views/canvas/node_shape.h"

#include <QRectF>

namespace tightrope::ui {

/// A row for each variable and a column for each state, cut into blocks that stand side by side.
/// Lengths are in ems, from the top left corner.
class MatrixGeometry {
public:
    MatrixGeometry() = default;
    /// With `sharedStates`, the states' names head the columns; otherwise they are in the cells.
    MatrixGeometry(std::span<const NodeShape> shapes, bool sharedStates);

    /// One block, with a column for each variable in place of each state.
    static MatrixGeometry ofPairs(std::span<const NodeShape> shapes);

    QSizeF size() const;
    int blocks() const { return blocks_; }
    QRectF row(int variable) const;
    QRectF name(int variable) const;
    QRectF cell(int variable, int state) const;
    /// May lie outside the matrix.
    int columnAt(double x) const;
    QRectF heading(int block, int state) const;

private:
    double rowWidth() const { return nameWidth_ + columns_ * cell_.width(); }

    double nameWidth_ = 0;
    double headingHeight_ = 0;
    QSizeF cell_{0, 0};
    int columns_ = 0;
    int blocks_ = 1;
    int rowsInBlock_ = 1;
};

} // namespace tightrope::ui

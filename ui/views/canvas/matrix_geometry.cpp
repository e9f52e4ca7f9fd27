#include "ui/views/canvas/matrix_geometry.h"

#include <cmath>

namespace tightrope::ui {
namespace {

constexpr double gapBetweenBlocks = 1.6;

} // namespace

MatrixGeometry::MatrixGeometry(std::span<const NodeShape> shapes, bool sharedStates) {
    constexpr double wantedShape = 1.9;
    constexpr int mostColumnsWithNumbers = 8;
    QSizeF name(0, 0);
    QSizeF state(0, 0);
    for (const NodeShape& shape : shapes) {
        name = name.expandedTo(shape.name);
        state = state.expandedTo(shape.state);
        columns_ = std::max(columns_, shape.states);
    }
    nameWidth_ = name.width() + 0.9;
    headingHeight_ = sharedStates ? state.height() + 0.3 : 0;
    cell_ = {std::max(state.width() + 0.4, columns_ <= mostColumnsWithNumbers ? 3.2 : 1.4),
             std::max(name.height(), sharedStates ? 0 : state.height()) + 0.25};
    const int count = std::max(1, static_cast<int>(shapes.size()));
    const double ideal =
        std::sqrt(wantedShape * count * cell_.height() / (rowWidth() + gapBetweenBlocks));
    blocks_ = std::clamp(static_cast<int>(std::lround(ideal)), 1, (count + 7) / 8);
    rowsInBlock_ = (count + blocks_ - 1) / blocks_;
    blocks_ = (count + rowsInBlock_ - 1) / rowsInBlock_;
}

MatrixGeometry MatrixGeometry::ofPairs(std::span<const NodeShape> shapes) {
    QSizeF name(0, 0);
    for (const NodeShape& shape : shapes) {
        name = name.expandedTo(shape.name);
    }
    MatrixGeometry matrix;
    matrix.nameWidth_ = matrix.headingHeight_ = name.width() + 0.9;
    matrix.cell_ = {name.height() + 0.25, name.height() + 0.25};
    matrix.columns_ = matrix.rowsInBlock_ = static_cast<int>(shapes.size());
    return matrix;
}

int MatrixGeometry::columnAt(double x) const {
    return static_cast<int>(std::floor(std::clamp((x - nameWidth_) / cell_.width(), -1.0, 1e9)));
}

QSizeF MatrixGeometry::size() const {
    return {blocks_ * (rowWidth() + gapBetweenBlocks) - gapBetweenBlocks,
            headingHeight_ + rowsInBlock_ * cell_.height()};
}

QRectF MatrixGeometry::row(int variable) const {
    const int block = variable / rowsInBlock_;
    return {block * (rowWidth() + gapBetweenBlocks),
            headingHeight_ + variable % rowsInBlock_ * cell_.height(), rowWidth(), cell_.height()};
}

QRectF MatrixGeometry::name(int variable) const {
    return {row(variable).topLeft(), QSizeF(nameWidth_ - 0.5, cell_.height())};
}

QRectF MatrixGeometry::cell(int variable, int state) const {
    return {row(variable).topLeft() + QPointF(nameWidth_ + state * cell_.width(), 0), cell_};
}

QRectF MatrixGeometry::heading(int block, int state) const {
    return {cell(block * rowsInBlock_, state).left(), 0, cell_.width(), headingHeight_};
}

} // namespace tightrope::ui

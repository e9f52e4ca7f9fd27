#pragma once

#include "ui/views/canvas/graph_painter.h"
#include "ui/views/canvas/stamper.h"

#include <array>

namespace tightrope::ui {

/// Draws the variables of one picture, at its level of detail.
class VariablePainter {
public:
    VariablePainter(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                    const Theme& colours, Medium medium);

    void paint(std::span<const int> visible);

private:
    QRgb heatMapColour(int variable) const;
    void paintLattice();
    void paintDots(std::span<const int> variables);
    std::size_t lookOf(int variable) const;
    void placeDisc(int variable);
    void placeCard(int variable);
    void placeName(int variable);
    void paintDisc(QPainter& painter, int variable, const QRectF& box) const;
    void labelDisc(QPainter& painter, int variable, const QRectF& box) const;
    void paintCard(QPainter& painter, int variable, const QRectF& box) const;
    void paintStateRow(QPainter& painter, int variable, int state, const QRectF& row) const;
    void paintBadge(int variable);
    void paintSelection();
    QColor toned(const QColor& colour) const;

    QPainter& painter_;
    Stamper& stamper_;
    const GraphPicture& picture_;
    const FactorGraph& graph_;
    const Theme& colours_;
    Medium medium_;
    std::array<QRgb, 33> heats_{};
    std::array<QRgb, 33> greys_{};
};

} // namespace tightrope::ui

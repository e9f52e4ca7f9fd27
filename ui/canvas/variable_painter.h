#pragma once

#include "ui/canvas/graph_painter.h"

#include <QImage>

#include <array>
#include <unordered_map>

namespace tightrope::ui {

/// Draws the variables of one picture, at its level of detail.
class VariablePainter {
public:
    VariablePainter(QPainter& painter, const GraphPicture& picture, const Theme& colours,
                    Medium medium);

    void paint();

private:
    QRgb heatMapColour(int variable) const;
    void paintLattice();
    void paintDots(std::span<const int> variables);
    void paintDisc(QPainter& painter, int variable, const QRectF& box) const;
    void stampDisc(int variable);
    void labelDisc(int variable);
    void paintCard(int variable);
    void paintStateRow(int variable, int state, const QRectF& row);
    void paintBadge(int variable);
    void paintSelection();
    QColor toned(const QColor& colour) const;
    void useFont(double pixels, bool bold = false);

    QPainter& painter_;
    const GraphPicture& picture_;
    const FactorGraph& graph_;
    const Theme& colours_;
    Medium medium_;
    std::array<QRgb, 33> heats_{};
    std::array<QRgb, 33> greys_{};
    std::unordered_map<std::uint64_t, QImage> stamps_; ///< Most discs look like an earlier one.
};

} // namespace tightrope::ui

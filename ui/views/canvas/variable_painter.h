#pragma once

#include "ui/views/canvas/arrangement.h"
#include "ui/views/canvas/inks.h"
#include "ui/views/canvas/stamper.h"

namespace tightrope::ui {

/// Draws the variables of one picture as discs, tags or cards.
class VariablePainter {
public:
    VariablePainter(QPainter& painter, Stamper& stamper, const GraphPicture& picture,
                    const Inks& inks);

    void paint(std::span<const Placed> nodes);

private:
    std::size_t lookOf(int variable, const QRectF& box) const;
    QString stateName(int variable, int state) const;
    /// With decimals always, or 0 and 1 would read like the names of states.
    QString weightText(double weight) const;
    std::vector<int> weightedStates(int variable) const;
    /// Writes each state's name on its share of the band, if they all fit.
    bool nameShares(QPainter& painter, int variable, QRectF band) const;
    QPen outlineOf(int variable) const;
    void paintDisc(QPainter& painter, int variable, const QRectF& box) const;
    void labelDisc(QPainter& painter, int variable, const QRectF& box) const;
    void paintTag(QPainter& painter, int variable, const QRectF& box) const;
    void paintCard(QPainter& painter, int variable, const QRectF& box) const;
    void paintStateRow(QPainter& painter, int variable, int state, const QRectF& row) const;
    void placeName(int variable, const QRectF& box);
    void paintBadge(int variable, const QRectF& box);

    QPainter& painter_;
    Stamper& stamper_;
    const GraphPicture& picture_;
    const FactorGraph& graph_;
    const Inks& inks_;
    const Theme& colours_;
    double em_;
};

double cornerRadius(const GraphPicture& picture, const QRectF& node);

} // namespace tightrope::ui

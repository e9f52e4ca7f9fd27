#pragma once

#include "ui/views/charts/plot_geometry.h"

#include <QFont>

namespace tightrope::ui {

/// Lays a plot out and draws it, on screen and in exported figures alike.
class PlotPainter {
public:
    void setPlot(const Plot& plot, const PlotView& view);
    void paint(QPainter& painter, QSizeF size, const QFont& font, const QPalette& palette);

    const PlotGeometry& geometry() const { return geometry_; }
    /// These follow the latest paint().
    const QRectF& area() const { return area_; }
    QPointF toPixels(double x, double y) const;
    QPointF toValues(QPointF pixels) const;
    /// The series whose legend entry is there, or null.
    const Series* legendEntryAt(QPointF pixels) const;

private:
    struct LegendEntry {
        int series;
        QRectF box;
    };

    void layOut(QSizeF size, const QFontMetricsF& metrics);
    void paintBackdrop(QPainter& painter) const;
    void paintAnnotations(QPainter& painter) const;
    void paintReferences(QPainter& painter) const;
    /// Writes `text` in the place that is free and that the fewest curves cross; earlier ones win
    /// ties.
    void paintLabel(QPainter& painter, const QString& text, const std::vector<QRectF>& places,
                    std::vector<QRectF>& taken) const;
    int curvesCrossing(const QRectF& box) const;
    void paintStackName(QPainter& painter, const Series& stack) const;
    void paintAxes(QPainter& painter, QSizeF size) const;
    void paintLegend(QPainter& painter) const;

    Plot plot_;
    QSet<QString> hidden_;
    PlotGeometry geometry_;
    std::vector<Shape> shapes_;
    SeriesLayer layer_;
    bool layerIsCurrent_ = false;
    QPalette palette_;
    QRectF area_;
    std::vector<LegendEntry> legend_;
    std::vector<Tick> xTicks_;
    std::vector<Tick> yTicks_;
};

} // namespace tightrope::ui

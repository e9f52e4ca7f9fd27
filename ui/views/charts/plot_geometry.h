#pragma once

#include "ui/views/charts/scale.h"

#include <QSet>

namespace tightrope::ui {

/// How the user has chosen to look at a plot. It outlives changes to the data.
struct PlotView {
    std::optional<Interval> zoomX;
    std::optional<Interval> zoomY;
    std::optional<bool> logarithmicX;
    std::optional<bool> logarithmicY;
    QSet<QString> hidden; ///< Names of series.
};

/// A plot's series, stacked and placed on their scales.
class PlotGeometry {
public:
    struct Placed {
        /// With its style resolved, and a stack's edges in `low` and `high`.
        Series series;
        double barOffset = 0;
        double barWidth = 0;
        bool hidden = false; ///< Then it has no points.
    };

    explicit PlotGeometry(Plot plot = {}, const PlotView& view = {});

    const Plot& plot() const { return plot_; }
    const Scale& x() const { return x_; }
    const Scale& y() const { return y_; }
    /// One for each of the plot's series.
    const std::vector<Placed>& placed() const { return placed_; }

    /// In pixels, cut to the visible range and reduced to what the plot area can show.
    QList<QPointF> trace(const Series& series, const std::vector<double>& values) const;
    QList<QPointF> barOutline(const Placed& bars) const;
    /// The points of a series that trace() draws.
    std::vector<int> visibleIndices(const Series& series) const;

    /// The plot area, on which everything in pixels depends.
    void setArea(const QRectF& area) { area_ = area; }
    const QRectF& area() const { return area_; }

    /// Not finite for a value that its axis cannot show.
    QPointF toPixels(double x, double y) const;
    QPointF toValues(QPointF pixels) const;

private:
    void placeBars();
    void chooseScales(const Plot& plot, const PlotView& view);

    Plot plot_;
    std::vector<Placed> placed_;
    QRectF area_;
    Scale x_;
    Scale y_;
};

/// The line through `points`, with whatever leaves `box` pressed onto its edge. Qt's SVG writer
/// ignores clipping, and dashing a line that ends millions of pixels away takes seconds.
QList<QPointF> confinedTo(const QRectF& box, const QList<QPointF>& points);

} // namespace tightrope::ui

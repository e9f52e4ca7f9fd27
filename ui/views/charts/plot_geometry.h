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

/// A plot's series, stacked and placed on their scales. A point's *shares* are its place in the
/// plot area, from (0, 0) at the bottom left to (1, 1) at the top right.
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

    /// In shares, cut to the visible range and reduced to what a screen can show.
    QList<QPointF> trace(const Series& series, const std::vector<double>& values) const;
    QList<QPointF> barOutline(const Placed& bars) const;

    /// The plot area in pixels, which the rest depend on.
    void setArea(const QRectF& area) { area_ = area; }
    const QRectF& area() const { return area_; }
    QPointF toPixels(QPointF shares) const;
    QPointF toPixels(double x, double y) const { return toPixels({x_.share(x), y_.share(y)}); }
    QPointF toValues(QPointF pixels) const;

private:
    void placeBars();
    void chooseScales(const Plot& plot, const PlotView& view);
    std::vector<int> visibleIndices(const Series& series) const;

    Plot plot_;
    std::vector<Placed> placed_;
    QRectF area_;
    Scale x_;
    Scale y_;
};

} // namespace tightrope::ui

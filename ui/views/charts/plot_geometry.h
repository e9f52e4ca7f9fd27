#pragma once

#include "ui/views/charts/scale.h"
#include "ui/views/charts/series_layer.h"

#include <QPalette>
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

/// A plot's visible series, stacked and placed on their scales.
class PlotGeometry {
public:
    struct Placed {
        int index = 0; ///< In Plot::series.
        /// With its style resolved, and a stack's or bar's edges in `low` and `high`.
        Series series;
        double barOffset = 0;
        double barWidth = 0;
    };

    PlotGeometry() = default;
    PlotGeometry(const Plot& plot, const PlotView& view);

    const Scale& x() const { return x_; }
    const Scale& y() const { return y_; }
    const std::vector<Placed>& placed() const { return placed_; }
    /// Cut to the visible range and reduced to what a screen can show.
    std::vector<Shape> shapes(const QPalette& palette) const;

private:
    void placeBars();
    void chooseScales(const Plot& plot, const PlotView& view);
    std::vector<int> visibleIndices(const Series& series) const;
    QList<QPointF> trace(const Series& series, const std::vector<double>& values,
                         const std::vector<int>& indices) const;
    Shape barShape(const Placed& bars, const QColor& colour) const;

    std::vector<Placed> placed_;
    Scale x_;
    Scale y_;
};

} // namespace tightrope::ui

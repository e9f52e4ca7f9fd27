#pragma once

#include "ui/views/charts/plot_legend.h"

namespace tightrope::ui {

/// What surrounds a plot's series: the title, the axes and the legend. Long text wraps, and a name
/// for which there is no room is left out, never cut. Any thread may use one.
class PlotFrame {
public:
    struct Text {
        TextBlock block;
        QRectF box;           ///< The room that it takes on the chart.
        bool upright = false; ///< Whether it reads upwards.
    };

    PlotFrame() = default;
    /// For a chart of this size, whose title's letters are `em` pixels high.
    PlotFrame(const PlotGeometry& geometry, QSizeF size, double em);
    /// Grown from `size` until it leaves out no name.
    static PlotFrame withEveryName(const PlotGeometry& geometry, QSizeF size, double em);

    QSizeF size() const { return size_; }
    /// What is left for the series.
    const QRectF& area() const { return area_; }
    /// The height of all letters but the title's.
    double letters() const { return em_ - 1; }
    /// The title first, and then the axes' titles and labels.
    const std::vector<Text>& texts() const { return texts_; }
    const PlotLegend& legend() const { return legend_; }

    void paintGrid(QPainter& painter, const Theme& colours) const;
    /// Also paints over whatever the series drew outside the plot area.
    void paint(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) const;

private:
    /// Places the axes' labels for a plot area that ends at `bottom`. Returns the height of those
    /// under it.
    double placeLabels(const PlotGeometry& geometry, double left, double bottom);
    double placeNumbers(const Scale& scale);
    double placeNames(const Scale& scale, const QStringList& names);
    /// Under the plot area, as near to `x` as the chart's edges allow.
    Text textUnder(double x, TextBlock block, bool upright = false) const;

    QSizeF size_;
    double em_ = 0;
    QRectF area_;
    std::vector<Text> texts_;
    std::vector<double> xTicks_; ///< In pixels.
    std::vector<double> yTicks_;
    PlotLegend legend_;
    bool lacksLegend_ = false;
    bool lacksNames_ = false;
};

} // namespace tightrope::ui

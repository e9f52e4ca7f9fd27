#pragma once

#include "ui/views/charts/plot_legend.h"

#include <memory>

namespace tightrope::ui {

/// Draws a plot with Qt Charts, on screen and in exports alike. No other code sees that
/// module, which is deprecated from Qt 6.10.
///
/// QChart lays out and draws the title, the axes, the grid and the series. Scale places the values
/// and picks the ticks; PlotLegend and plot_annotations.h add what Qt Charts lacks.
class PlotChart {
public:
    PlotChart();
    ~PlotChart();

    /// Also tells `geometry` where its plot area now lies.
    void paint(QPainter& painter, QSizeF size, const QFont& font, const Theme& colours,
               PlotGeometry& geometry);
    /// As last painted.
    const PlotLegend& legend() const { return legend_; }

private:
    class Scene;
    std::unique_ptr<Scene> scene_;
    PlotLegend legend_;
};

} // namespace tightrope::ui

#pragma once

#include "ui/support/theme.h"
#include "ui/views/charts/plot_geometry.h"

#include <memory>

namespace tightrope::ui {

/// Draws a plot with Qt Charts, on screen and in exports alike. No other code sees that
/// module, which is deprecated from Qt 6.10.
///
/// QChart lays out and draws the title, the axes, the grid, the legend and the series. Scale places
/// the values and picks the ticks, and plot_annotations.h adds the marks that Qt Charts lacks.
class PlotChart {
public:
    PlotChart();
    ~PlotChart();

    /// Also tells `geometry` where its plot area now lies.
    void paint(QPainter& painter, QSizeF size, const QFont& font, const Theme& colours,
               PlotGeometry& geometry);
    /// The name whose legend entry is there, as last painted; empty if there is none.
    QString legendEntryAt(QPointF pixels) const;

private:
    class Scene;
    std::unique_ptr<Scene> scene_;
};

} // namespace tightrope::ui

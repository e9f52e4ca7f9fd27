#pragma once

#include "ui/views/charts/plot_frame.h"
#include "ui/views/exportable.h"

#include <memory>

namespace tightrope::ui {

/// Draws a plot, on screen and in exports alike. Qt Charts draws the series, and no other code sees
/// that module, which is deprecated from Qt 6.10. Its axes cut long titles short and make each
/// label a rich-text document, which is too slow for live curves, so PlotFrame draws the text.
class PlotChart {
public:
    /// Also tells `geometry` where its plot area now lies.
    void paint(QPainter& painter, QSizeF size, const QFont& font, const Theme& colours,
               PlotGeometry& geometry);
    /// As last painted.
    const PlotFrame& frame() const { return frame_; }

    /// On white, and larger than `size` if its names need that.
    static Exportable figure(PlotGeometry geometry, QSizeF size, const QFont& font);

private:
    class Scene;

    std::shared_ptr<Scene> scene_;
    PlotFrame frame_;
};

} // namespace tightrope::ui

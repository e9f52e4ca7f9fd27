#pragma once

#include "ui/support/theme.h"
#include "ui/views/canvas/lettering.h"
#include "ui/views/charts/plot_geometry.h"

#include <QPainter>

namespace tightrope::ui {

/// The names of a plot's series, in as many rows as they need. QLegend cuts long names short, even
/// when it wraps, and its swatches are too short to show dashes.
class PlotLegend {
public:
    PlotLegend() = default;
    /// Along the bottom of a chart of this size, in letters `em` pixels high.
    PlotLegend(const PlotGeometry& geometry, QSizeF size, double em);

    double height() const { return height_; }
    void paint(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) const;
    /// The name of the series whose entry is there; empty if there is none.
    QString entryAt(QPointF pixels) const;

private:
    struct Entry {
        QString name; ///< Empty for the ring that marks a sample.
        std::size_t series;
        TextBlock text;
        QRectF box;
    };

    std::vector<Entry> entries_;
    double em_ = 0;
    double height_ = 0;
};

/// Marks a point that was measured on a sample.
void paintSampleRing(QPainter& painter, QPointF centre, const QColor& colour, const Theme& colours);

} // namespace tightrope::ui

#pragma once

#include "ui/support/theme.h"
#include "ui/views/charts/plot_geometry.h"

#include <QPainter>

namespace tightrope::ui {

/// The names of a plot's series, in as many rows as they need. QLegend cuts long names short, even
/// when it wraps, and its swatches are too short to show dashes.
class PlotLegend {
public:
    /// Places the entries along the bottom of a chart of this size, and returns the height they
    /// take.
    double layOut(const PlotGeometry& geometry, QSizeF size, const QFontMetricsF& metrics);
    void paint(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) const;
    /// The name of the series whose entry is there; empty if there is none.
    QString entryAt(QPointF pixels) const;

private:
    struct Entry {
        QString name;
        std::size_t series;
        QRectF box;
    };

    std::vector<Entry> entries_;
};

} // namespace tightrope::ui

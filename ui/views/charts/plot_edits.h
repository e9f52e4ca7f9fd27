#pragma once

#include "ui/views/charts/plot.h"

#include <QMap>

#include <functional>

class QWidget;

namespace tightrope::ui {

/// A user's own words and ranges for a plot. What is not set stays as the plot has it.
struct PlotEdits {
    struct OfAxis {
        std::optional<QString> title;
        std::optional<double> from;
        std::optional<double> to;
    };

    std::optional<QString> title;
    OfAxis x;
    OfAxis y;
    QMap<QString, QString> names; ///< Of series, by the names that they came with.

    Plot appliedTo(Plot plot) const;
};

/// Opens a dialog, and returns at once. `plot` is without the edits, and has the logarithmic axes
/// that are on show.
void askToEditPlot(QWidget* parent, const Plot& plot, const PlotEdits& edits,
                   const std::function<void(const PlotEdits&)>& accepted);

} // namespace tightrope::ui

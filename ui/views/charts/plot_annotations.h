#pragma once

#include "ui/support/theme.h"
#include "ui/views/charts/plot_geometry.h"

#include <QPainter>

/// The marks on a plot that Qt Charts has no item for.
namespace tightrope::ui {

/// Under the series: the raster, or the vacuous region.
void paintBackdrop(QPainter& painter, const PlotGeometry& geometry, const Theme& colours);

/// Over the series: whiskers, the rings of samples, reference lines, and the names of stacks, lines
/// and the region.
void paintAnnotations(QPainter& painter, const PlotGeometry& geometry, const Theme& colours);

} // namespace tightrope::ui

#pragma once

#include "ui/views/charts/plot.h"

#include <tightrope/inference/explore/scale_sweep.h>

#include <array>

namespace tightrope::ui {

/// The gap and the distance: as curves for one axis, and for two as a map of where the relaxation
/// is tight and a map of the distance. `at` holds the scales that the model now has.
std::array<Plot, 2> sweepPlots(std::span<const ScaleAxis> axes, std::span<const ScalePoint> points,
                               QPointF at);

} // namespace tightrope::ui

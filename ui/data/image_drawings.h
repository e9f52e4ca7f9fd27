#pragma once

#include "ui/charts/picture.h"

#include <tightrope/experiment/project/project.h>
#include <tightrope/experiment/run/inspector.h>

/// Examples whose nodes are pixels, shown as images.
namespace tightrope::ui {

/// Whether the first three features of each pixel are known to be its colour.
bool hasColourImages(const ProjectDataset& dataset);

/// The first few images, each above its true labels.
Picture::Drawing imageSampleDrawing(const Dataset& data, bool coloured);

/// The image, its truth, the relaxed marginals with fractional pixels dotted, and the rounding with
/// its errors crossed.
Picture::Drawing solvedImageDrawing(const Example& example, bool coloured,
                                    const ExampleModel& model, const Marginals& marginals);

} // namespace tightrope::ui

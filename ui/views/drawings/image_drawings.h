#pragma once

#include "ui/views/charts/picture.h"

#include <tightrope/experiment/run/inspector.h>

/// Examples whose nodes are pixels, shown as images.
namespace tightrope::ui {

/// Whether this generator of data puts each pixel's colour in its first three features.
bool hasColourImages(std::string_view generator);

/// The first few images, each above its true labels.
Picture::Drawing imageSampleDrawing(const Dataset& data, bool coloured);

/// The image, its truth, the relaxed marginals with fractional pixels dotted, and the rounding with
/// its errors crossed.
Picture::Drawing solvedImageDrawing(const Example& example, bool coloured,
                                    const ExampleModel& model, const Marginals& marginals);

} // namespace tightrope::ui

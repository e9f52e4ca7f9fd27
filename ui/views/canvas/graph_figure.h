#pragma once

#include "ui/views/canvas/graph_picture.h"
#include "ui/views/exportable.h"

namespace tightrope::ui {

/// A scene on white, between its caption and its legend, at a size that holds every name in full.
/// With a spotlight it shows those variables alone. Its numbers are every variable's marginals.
Exportable graphFigure(const QString& title, std::shared_ptr<const GraphScene> scene,
                       Shading shading, Spotlight spotlight = {});

} // namespace tightrope::ui

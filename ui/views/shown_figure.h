#pragma once

#include "ui/views/figure_export.h"

#include <optional>

namespace tightrope::ui {

/// What Export Figure means in a panel: the chart, picture or table that has the keyboard focus,
/// or else the panel's main one.
std::optional<Figure> shownFigure(const QWidget& panel, const QString& title);

} // namespace tightrope::ui

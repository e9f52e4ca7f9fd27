#pragma once

#include "ui/views/exportable.h"

#include <optional>

namespace tightrope::ui {

/// What Export View means in a panel: the chart, picture or table that has the keyboard focus,
/// or else the panel's main one.
std::optional<Exportable> shownExportable(const QWidget& panel, const QString& title);

} // namespace tightrope::ui

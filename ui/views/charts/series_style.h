#pragma once

#include "ui/support/theme.h"

#include <QColor>
#include <QPalette>
#include <QPen>

namespace tightrope::ui {

/// The colour of a Series::style on this palette, which in an export is not the window's.
QColor seriesColour(int style, const QPalette& palette);
/// Each style has dashes of its own, so that colour never carries the meaning alone.
QPen seriesPen(int style, int dashes, const QPalette& palette);
/// The palette's text colour, faded towards its background; 1 is the text colour itself.
QColor ink(const QPalette& palette, double strength);
/// Black on white, for exports.
QPalette paperPalette();

} // namespace tightrope::ui

#pragma once

#include "ui/support/translation.h"

#include <string_view>

/// How the figures that a run measures are named and defined for the user.
namespace tightrope::ui {

/// Such as "Error, held out" for "test.hamming".
QString figureLabel(std::string_view name);
QString figureDefinition(std::string_view name);
/// Whether a figure reads best as a percentage.
bool isShare(std::string_view name);

} // namespace tightrope::ui

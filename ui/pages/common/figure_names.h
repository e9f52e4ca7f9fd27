#pragma once

#include "ui/support/translation.h"

#include <tightrope/learning/figures.h>

#include <string_view>

/// Plain names for a run's figures and bounds, and definitions that give the papers' names.
namespace tightrope::ui {

/// Such as "Error, held out" for "test.hamming".
QString figureLabel(std::string_view name);
QString figureDefinition(std::string_view name);
/// Such as "Losses, training".
QString withSplit(const QString& title, Split split);
/// Such as "Training-loss bound" for "corollary-1".
QString boundLabel(std::string_view name);
QString boundDefinition(std::string_view name);
/// Whether a figure reads best as a percentage.
bool isShare(std::string_view name);

} // namespace tightrope::ui

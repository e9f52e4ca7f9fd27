#pragma once

#include "ui/support/translation.h"

#include <optional>

/// How the window writes each kind of number. Counts go through Tr::tr(), for their plurals.
namespace tightrope::ui {

/// A model's score, to six decimals as far as a double holds them. Minus infinity is "forbidden".
QString formatScore(double score);
/// Whether the gap to another score is hard to read off the two, because it is tiny beside them.
bool hidesGap(double score, double gap);

/// Two decimals. Only 0 and 1 read "0" and "1": what is merely near them reads "0+" and "1−".
QString formatMarginal(double marginal);
/// An integrality distance: two decimals, or two significant digits if it is small.
QString formatDistance(double distance);
/// "a to b", rounded outwards so that the range still holds the true value.
QString formatDistanceRange(double lower, double upper);
/// A run's losses, distances and shares are about 1 in size, so anything smaller than this is
/// rounding error.
inline constexpr double measuringNoise = 1e-9;
std::optional<double> withoutNoise(std::optional<double> value);

/// A measurement: four significant digits, or a dash if there is none.
QString formatFigure(std::optional<double> value);
/// To the digits that formatFigure() shows, so that "at most" stays true.
double roundedUp(double bound);
/// One decimal. A share that is only close to 0% or 100% is not rounded to it.
QString formatPercent(std::optional<double> share);

} // namespace tightrope::ui

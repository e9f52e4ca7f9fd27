#pragma once

#include <tightrope/model/wide/wide_rule.h>

#include <algorithm>

namespace tightrope {

/// Below this, a score is never treated as a penalty, a bonus or an offset that drowns others.
inline constexpr double leastHugeScore = 128;

/// Throws Error unless each is `forbidden`, or small enough for sums over any model to stay finite.
void checkScores(std::span<const double> scores);

/// The least and the greatest of a table's allowed scores; both 0 if it allows nothing.
inline std::pair<double, double> allowedRange(std::span<const double> table) {
    double least = -forbidden;
    double most = forbidden;
    for (const double score : table) {
        least = score == forbidden ? least : std::min(least, score);
        most = std::max(most, score);
    }
    return most == forbidden ? std::pair(0.0, 0.0) : std::pair(least, most);
}

} // namespace tightrope

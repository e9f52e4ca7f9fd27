#pragma once

#include <tightrope/inference/analysis.h>

/// Differences between scores. Subtracting two results' values would lose them beside a huge
/// offset; these keep their precision, and are exactly 0 within the solvers' tolerances.
namespace tightrope {

/// How much more the first of two allowed assignments scores than the second.
double scoreGap(const Problem& problem, std::span<const int> first, std::span<const int> second);

/// Each is absent unless both answers exist and are allowed, and any relaxed one is optimal.
struct ScoreGaps {
    std::optional<double> relaxedOverExact; ///< Over the best assignment found, proven or not.
    std::optional<double> relaxedOverRounded;
    std::optional<double> exactOverRounded;
};

ScoreGaps scoreGaps(const Problem& problem, const Analysis& analysis);

} // namespace tightrope

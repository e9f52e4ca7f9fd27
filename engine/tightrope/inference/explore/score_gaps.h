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

/// Whether a short search finds a second assignment that scores as much as the proven best one.
/// False does not prove that there is none.
bool findsTie(const Problem& problem, const Analysis& analysis, const RunControl& control = {});

/// The K best, led by `first` if that ties with the best, so that they agree with an earlier
/// answer.
BestAssignments bestAssignmentsFrom(const Problem& problem, const Assignment& first, int count,
                                    const ExactOptions& options, const RunControl& control = {});

/// The same choices, with every score lower by `offset`. Bounds on it keep the digits that a huge
/// offset would take.
struct ShiftedProblem {
    Problem problem;
    double offset = 0;
};

/// A problem without such an offset comes back as it is.
ShiftedProblem withoutOffset(const Problem& problem);

} // namespace tightrope

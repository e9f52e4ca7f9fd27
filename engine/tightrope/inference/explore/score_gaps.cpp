#include <tightrope/inference/explore/score_gaps.h>

#include <tightrope/inference/scaling/refinement.h>

#include <cmath>

namespace tightrope {

double scoreGap(const Problem& problem, std::span<const int> first, std::span<const int> second) {
    const double gap = (problem.preciseScore(first) - problem.preciseScore(second)).rounded();
    return boundsMeet(0, std::abs(gap), exactTolerance, problem) ? 0 : gap;
}

ScoreGaps scoreGaps(const Problem& problem, const Analysis& analysis) {
    const bool hasRelaxed = analysis.relaxed && analysis.relaxed->status == Status::Optimal;
    const bool hasExact = analysis.exact && analysis.exact->hasAssignment();
    const bool hasRounded = analysis.rounded && analysis.rounded->feasible();
    const auto relaxedOver = [&](const Assignment& assignment) {
        const Lead lead = leadOver(problem, *analysis.relaxed, assignment);
        return lead.isNegligible ? 0 : lead.amount;
    };
    ScoreGaps gaps;
    if (hasRelaxed && hasExact) {
        gaps.relaxedOverExact = relaxedOver(analysis.exact->assignment);
    }
    if (hasRelaxed && hasRounded) {
        gaps.relaxedOverRounded = relaxedOver(analysis.rounded->assignment);
    }
    if (hasExact && hasRounded) {
        gaps.exactOverRounded =
            scoreGap(problem, analysis.exact->assignment, analysis.rounded->assignment);
    }
    return gaps;
}

} // namespace tightrope

#include <tightrope/inference/explore/score_gaps.h>

#include <tightrope/inference/scaling/refinement.h>

#include <algorithm>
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

bool findsTie(const Problem& problem, const Analysis& analysis, const RunControl& control) {
    constexpr double shortSearch = 1e8;
    constexpr double mostSeconds = 1;
    if (!analysis.exact || analysis.exact->status != Status::Optimal) {
        return false;
    }
    const std::vector<ScoredAssignment> best =
        bestAssignments(problem, 2,
                        {"auto", analysis.relaxed ? &*analysis.relaxed : nullptr, shortSearch},
                        control.quiet().within(mostSeconds))
            .assignments;
    return best.size() == 2 && scoreGap(problem, best[0].assignment, best[1].assignment) == 0;
}

BestAssignments bestAssignmentsFrom(const Problem& problem, const Assignment& first, int count,
                                    const ExactOptions& options, const RunControl& control) {
    BestAssignments best = bestAssignments(problem, count, options, control);
    std::vector<ScoredAssignment>& listed = best.assignments;
    if (!first.empty() && !listed.empty() && scoreGap(problem, listed[0].assignment, first) == 0) {
        // If it is not listed, then all that are tie with it, and it takes the last one's place.
        const auto place = std::ranges::find(listed.begin(), listed.end() - 1, first,
                                             &ScoredAssignment::assignment);
        *place = {problem.score(first), first};
        std::rotate(listed.begin(), place, place + 1);
    }
    return best;
}

ShiftedProblem withoutOffset(const Problem& problem) {
    constexpr double dwarfs = 1e4;
    const Coordinates& coordinates = *problem.coordinates;
    ShiftedProblem shifted{problem};
    shifted.problem.constant = 0;
    shifted.problem.remainders.clear();
    PreciseSum offset(problem.constant);
    double leastLoss = -forbidden;
    double uses = 0;
    for (int index = 0; index < coordinates.tableCount(); ++index) {
        const Coordinates::Table table = coordinates.table(index);
        const auto scores = std::span(problem.scores).subspan(table.offset, table.size);
        const double top = scores.empty() ? 0 : std::ranges::max(scores);
        for (int entry = table.offset; top != forbidden && entry < table.offset + table.size;
             ++entry) {
            double& score = shifted.problem.scores[entry];
            score = score - top + (problem.remainders.empty() ? 0 : problem.remainders[entry]);
            leastLoss = score == 0 ? leastLoss : std::min(leastLoss, std::abs(score));
        }
        offset += top * table.uses;
        uses += table.uses;
    }
    shifted.offset = offset.rounded();
    shifted.problem.scoreToBeat.reset();
    const double ordinary = std::max(leastLoss, 1.0) * uses;
    return std::isfinite(shifted.offset) && std::abs(shifted.offset) > dwarfs * ordinary
               ? std::move(shifted)
               : ShiftedProblem{problem};
}

} // namespace tightrope

#include <tightrope/inference/questions/probabilities.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/explore/score_gaps.h>
#include <tightrope/inference/questions/state_totals.h>
#include <tightrope/inference/time_shares.h>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace tightrope {
namespace {

/// Whether the assignments that miss the score to beat could show in any digit of Z.
bool couldMatter(const Problem& problem, double logZ) {
    constexpr double unseen = -37;
    double logAssignments = 0;
    for (const int states : problem.coordinates->stateCounts()) {
        logAssignments += std::log(states);
    }
    return problem.scoreToBeat && logAssignments + *problem.scoreToBeat - logZ > unseen;
}

/// ln Z under the evidence is `offset` plus `rest`.
std::optional<double> logChanceOfEvidence(const FactorGraph& graph, double offset, double rest,
                                          const RunControl& control) {
    FactorGraph unobserved = graph;
    for (const auto& [variable, state] : graph.ruledOut()) {
        unobserved.setAllowed(variable, state, true);
    }
    const ShiftedProblem prior = withoutOffset(compile(unobserved));
    const auto totals =
        findStateTotals(prior.problem, Totalling::SumOnly, mostEliminationWork, control);
    return totals ? std::optional((offset - prior.offset) + (rest - totals->total)) : std::nullopt;
}

} // namespace

const char* toString(ProbabilityStatus status) {
    constexpr std::array names{"exact", "estimated", "infeasible", "stopped"};
    return names[static_cast<int>(status)];
}

Probabilities findProbabilities(const FactorGraph& graph, const Problem& problem,
                                std::span<const int> best, const RunControl& control,
                                std::uint64_t seed) {
    const Stopwatch stopwatch;
    ShiftedProblem shifted = withoutOffset(problem);
    shifted.problem.scoreToBeat.reset();
    Probabilities found;
    // If elimination runs out of time, estimates are better than nothing.
    if (auto totals = findStateTotals(shifted.problem, Totalling::Sum, mostEliminationWork,
                                      shareOfTimeLeft(control, 0.7))) {
        found = {totals->total == forbidden ? ProbabilityStatus::Infeasible
                                            : ProbabilityStatus::Exact,
                 totals->total, std::move(totals->byState)};
    } else {
        found = perturbAndMap(shifted.problem, best, control, seed);
    }
    if (found.logZ != forbidden) {
        if (!best.empty()) {
            found.logChanceOfBest = shifted.problem.score(best) - found.logZ;
        }
        if (found.draws == 0 && !graph.ruledOut().empty()) {
            found.logChanceOfEvidence =
                logChanceOfEvidence(graph, shifted.offset, found.logZ, control);
        }
        found.logZ += shifted.offset;
        found.ignoresScoreToBeat = couldMatter(problem, found.logZ);
        found.status = found.ignoresScoreToBeat ? ProbabilityStatus::Estimated : found.status;
    }
    found.seconds = stopwatch.seconds();
    return found;
}

std::string chanceInDigits(double logChance) {
    constexpr double leastNormal = -700;
    if (logChance > leastNormal || logChance == forbidden) {
        return fmt::format("{:.4g}", std::exp(logChance));
    }
    const double digits = logChance / std::numbers::ln10;
    const double exponent = std::floor(digits + 1e-5); // So that it never rounds up to 10.
    return fmt::format("{:.4g}e{:.0f}", std::pow(10, digits - exponent), exponent);
}

std::string whyEstimated(const Probabilities& probabilities) {
    std::string why;
    if (probabilities.draws > 0) {
        why = fmt::format(
            "These are estimates from {} draws of perturb-and-MAP, since exact probabilities would "
            "take too much memory or time. The draws are not exact samples, and on average they "
            "overstate ln Z.",
            probabilities.draws);
    }
    if (probabilities.ignoresScoreToBeat) {
        why += why.empty() ? "These are estimates: they" : " They also";
        why += " count the assignments that miss the model's bound on the score.";
    }
    return why;
}

} // namespace tightrope

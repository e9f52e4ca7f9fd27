// Perturb-and-MAP (Hazan and Jaakkola, 2012). With independent Gumbel noise of mean 0 on each
// state, the mean best score is at least ln Z. The relaxation's is larger still, and is quick.
#include <tightrope/inference/questions/probabilities.h>

#include <tightrope/bounds/noise.h>
#include <tightrope/core/parallel.h>
#include <tightrope/core/random.h>
#include <tightrope/core/statistics.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tightrope {
namespace {

/// The bound is less the noise on `best`. That has mean 0, and moves with the bound.
RelaxedResult solvePerturbed(Problem problem, std::span<const int> best, Random random,
                             const RunControl& control) {
    const Coordinates& coordinates = *problem.coordinates;
    double noiseOnBest = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        for (int state = 0; state < coordinates.states(variable); ++state) {
            const double noise = drawNoise(Noise::Gumbel, random) - std::numbers::egamma;
            problem.scores[coordinates.variableOffset(variable) + state] += noise;
            noiseOnBest += !best.empty() && best[variable] == state ? noise : 0;
        }
    }
    RelaxedResult result = solveRelaxed(problem, {}, control);
    result.upperBound -= noiseOnBest;
    return result;
}

void summarise(std::span<const double> scores, Probabilities& found) {
    found.draws = static_cast<int>(scores.size());
    found.logZ = std::accumulate(scores.begin(), scores.end(), 0.0) / found.draws;
    double squares = 0;
    for (const double score : scores) {
        squares += (score - found.logZ) * (score - found.logZ);
    }
    found.margin = studentQuantile(found.draws - 1, 0.975) *
                   std::sqrt(squares / (found.draws - 1) / found.draws);
    for (double& marginal : found.marginals) {
        marginal /= found.draws;
    }
}

} // namespace

Probabilities perturbAndMap(const Problem& problem, std::span<const int> best,
                            const RunControl& control, std::uint64_t seed, int draws) {
    constexpr double usualWork = 4e9;
    constexpr double leastDraws = 20;
    constexpr double mostDraws = 1000;
    Probabilities found{ProbabilityStatus::Estimated};
    found.marginals.assign(problem.coordinates->variableEntries(), 0);
    std::vector<double> scores;
    int planned = draws > 0 ? draws : static_cast<int>(leastDraws);
    // Draws count in their order, and only up to the first that is stopped, so that the quick ones
    // are not favoured.
    for (bool isStopped = false; std::ssize(scores) < planned && !isStopped;) {
        const auto done = static_cast<int>(scores.size());
        std::vector<RelaxedResult> batch(std::min(control.threadCount(), planned - done));
        parallelFor(static_cast<int>(batch.size()), control.threadCount(), [&](int index, int) {
            batch[index] =
                solvePerturbed(problem, best, Random(seed, done + index), control.nested());
        });
        for (const RelaxedResult& result : batch) {
            if (result.status == Status::Infeasible) {
                return {ProbabilityStatus::Infeasible};
            }
            isStopped = isStopped || !result.hasPoint() ||
                        (result.status == Status::Stopped && control.shouldStop());
            if (isStopped) {
                break;
            }
            if (scores.empty() && draws == 0) {
                planned = static_cast<int>(
                    std::clamp(usualWork / (result.work + 1), leastDraws, mostDraws));
            }
            scores.push_back(result.upperBound);
            std::ranges::transform(found.marginals, result.marginals, found.marginals.begin(),
                                   std::plus());
        }
        isStopped = isStopped || control.shouldStop();
        control.report({"perturb-and-MAP", static_cast<double>(scores.size()) / planned, {}, {}});
    }
    if (scores.size() < 2) {
        return {};
    }
    summarise(scores, found);
    return found;
}

} // namespace tightrope

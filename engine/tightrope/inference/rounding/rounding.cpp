#include <tightrope/inference/rounding/rounding.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/inference/rounding/local_search.h>
#include <tightrope/inference/rounding/schemes.h>
#include <tightrope/inference/scaling/surrogate.h>

#include <fmt/format.h>

namespace tightrope {

void checkRounding(const RoundingOptions& options) {
    entryNamed(roundingSchemes(), options.scheme, "rounding");
    if (options.draws < 1 || options.draws > mostDraws) {
        throw Error(
            fmt::format("a rounding takes from 1 to {} draws, not {}", mostDraws, options.draws));
    }
}

RoundingResult roundMarginals(const Problem& problem, std::span<const double> marginals,
                              const RoundingOptions& options, const RunControl& control,
                              std::span<const int> reference) {
    const RoundingScheme& scheme = entryNamed(roundingSchemes(), options.scheme, "rounding");
    checkRounding(options);
    // Local search ignores gains below rounding, which must not grow with offsets.
    std::optional<Surrogate> surrogate;
    if (options.polish) {
        if (const ScoreProfile profile(problem); !profile.isOrdinary()) {
            surrogate = soften(profile, profile.bandCount() - 1);
        }
    }
    RoundingResult result{.scheme = options.scheme};
    PreciseSum best;
    for (int draw = 0;
         draw == 0 || (scheme.randomised && draw < options.draws && !control.shouldStop());
         ++draw) {
        Random random(options.seed, draw);
        RoundingTrace trace = scheme.round(problem, marginals, random, control);
        if (options.polish) {
            improveLocally(surrogate ? surrogate->problem : problem, trace.assignment, control);
        }
        const PreciseSum score = problem.scoreToBeat && !problem.allows(trace.assignment)
                                     ? PreciseSum(forbidden)
                                     : problem.preciseScore(trace.assignment);
        result.drawCount += scheme.randomised ? 1 : 0;
        if (scheme.randomised && draw < mostDrawsListed) {
            result.draws.push_back(
                {score.rounded(), reference.empty()
                                      ? std::nullopt
                                      : std::optional(distance(trace.assignment, reference))});
        }
        if (draw == 0 || score > best) {
            best = score;
            result.value = score.rounded();
            result.assignment = std::move(trace.assignment);
            result.order = std::move(trace.order);
        }
    }
    return result;
}

} // namespace tightrope

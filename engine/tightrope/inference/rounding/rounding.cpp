#include <tightrope/inference/rounding/rounding.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/inference/rounding/local_search.h>
#include <tightrope/inference/rounding/schemes.h>

namespace tightrope {

RoundingResult roundMarginals(const Problem& problem, std::span<const double> marginals,
                              const RoundingOptions& options, const RunControl& control,
                              std::span<const int> reference) {
    const RoundingScheme& scheme = entryNamed(roundingSchemes(), options.scheme, "rounding");
    if (options.draws < 1) {
        throw Error("a rounding needs at least one draw");
    }
    RoundingResult result{.scheme = options.scheme};
    for (int draw = 0;
         draw == 0 || (scheme.randomised && draw < options.draws && !control.shouldStop());
         ++draw) {
        Random random(options.seed, draw);
        RoundingTrace trace = scheme.round(problem, marginals, random, control);
        if (options.polish) {
            improveLocally(problem, trace.assignment, control);
        }
        const double value = problem.score(trace.assignment);
        if (scheme.randomised) {
            result.draws.push_back(
                {value, reference.empty() ? std::nullopt
                                          : std::optional(distance(trace.assignment, reference))});
        }
        if (draw == 0 || value > result.value) {
            result.value = value;
            result.assignment = std::move(trace.assignment);
            result.order = std::move(trace.order);
        }
    }
    return result;
}

} // namespace tightrope

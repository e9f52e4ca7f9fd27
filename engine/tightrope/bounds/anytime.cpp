// A bound on a mean that holds after every example at once. Each stake gives a bet against the mean
// being q, whose wealth is a martingale if it is q, and Ville's inequality limits their average.

#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/confidence.h>
#include <tightrope/core/error.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

/// Whether the bets against a mean of q have multiplied their wealth by exp(logFactor).
bool betsHaveWon(const ValueCounts& values, double q, double logFactor) {
    constexpr std::array stakes{1.0, 0.75, 0.5, 0.25, 0.1};
    double wealth = 0; // Over what is needed. An overflow is a win.
    for (const double stake : stakes) {
        double logWealth = -logFactor;
        for (const auto& [value, count] : values) {
            logWealth +=
                count > 0 ? count * std::log(1 - stake + stake * (1 - value) / (1 - q)) : 0;
        }
        wealth += std::exp(logWealth) / stakes.size();
    }
    return wealth >= 1;
}

/// The logarithm of the wealth is concave in each value, so of all samples with one mean and one
/// largest value, that with only the extremes gives the highest bound.
ValueCounts extremeValues(const BoundInputs& in) {
    if (in.largest > 1 || in.empirical > in.largest) {
        throw Error("the largest value must lie between the mean and 1");
    }
    const double high = in.empirical > 0 ? in.examples * (in.empirical / in.largest) : 0;
    ValueCounts values{{0.0, in.examples - high}};
    values[in.largest] += high;
    return values;
}

std::vector<BoundTerm> anytimeTerms(const BoundInputs& in) {
    const ValueCounts extremes = in.values != nullptr ? ValueCounts() : extremeValues(in);
    const ValueCounts& values = in.values != nullptr ? *in.values : extremes;
    double low = in.empirical;
    double high = 1;
    while (high - low > 1e-12 * high) {
        const double q = (low + high) / 2;
        (betsHaveWon(values, q, logConfidence(in, 1)) ? high : low) = q;
    }
    return {{"empirical", "Mean upper distance", in.empirical},
            {"confidence", "Confidence", high - in.empirical}};
}

} // namespace

BoundEntry anytimeBound() {
    using enum Assumption;
    return {.name = "anytime",
            .quantity = expectedDistance,
            .formula = "the least q with mean over c of prod(1 - c + c (1 - U) / (1 - q)) >= "
                       "1/delta, for c in 1, 3/4, 1/2, 1/4, 1/10",
            .empirical = "U on the examples read so far",
            .inputs = {"examples", "empirical", "largest", "delta", "runs"},
            .assumptions = {IndependentExamples, UnseenExamples, BlindOrder},
            .terms = anytimeTerms};
}

} // namespace tightrope

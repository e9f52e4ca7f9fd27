// The bounds of London, Meshi and Weller that hold for all weights within a ball.

#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/confidence.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

std::vector<BoundTerm> lossWithSlack(const BoundInputs& in, const char* label, double lossFactor,
                                     double factor) {
    const double m = in.examples;
    const double capacity = in.dimension * std::max(0.0, std::log(m * in.featureBound * in.radius));
    return {{"empirical", label, factor * lossFactor * in.empirical},
            {"discretisation", "Discretisation", factor * 8 / m},
            {"complexity", "Complexity and confidence",
             factor * 2 * std::sqrt((capacity + logConfidence(in, 2)) / (2 * m))}};
}

std::vector<BoundTerm> rampTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Mean ramp", 1, 1);
}

std::vector<BoundTerm> hingeTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Mean hinge", 1, 1);
}

std::vector<BoundTerm> corollaryTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Twice the mean hinge", 2, 1);
}

std::vector<BoundTerm> roundingTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Mean hinge, scaled", 2, std::min(in.states, 2.0));
}

std::vector<BoundTerm> coveringTerms(const BoundInputs& in) {
    const double m = in.examples;
    const double capacity =
        in.dimension * std::log1p(2 * m * in.featureBound * in.radius) + logConfidence(in, 1);
    const double shifted = in.empirical + 4 / m;
    const double deviation = std::max(0.0, klInverse(shifted, capacity / m) - shifted);
    // Beyond 1 the inverse is 1 by definition, so only what fits below 1 counts.
    const double empirical = std::min(in.empirical, 1.0);
    return {{"empirical", "Mean capped hinge", empirical},
            {"discretisation", "Discretisation", std::min(shifted, 1.0) - empirical + 4 / m},
            {"complexity", "Complexity and confidence", deviation}};
}

BoundEntry overTheBall(BoundEntry entry) {
    using enum Assumption;
    entry.inputs = {"examples", "empirical", "dimension", "feature-bound",
                    "radius",   "delta",     "runs"};
    entry.assumptions = {IndependentExamples, KnownFeatureBound, FixedFeatures, WeightsInBall,
                         ExactEmpiricalTerm};
    return entry;
}

constexpr std::string_view movingReference =
    "the proof holds the MAP fixed while it perturbs the weights, but the MAP depends on them";

} // namespace

BoundEntry theoremRampBound() {
    return overTheBall({.name = "theorem-1-ramp",
                        .quantity = expectedDistance,
                        .formula = "mean ramp + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)",
                        .empirical = "the ramp against the MAP",
                        .flaw = movingReference,
                        .terms = rampTerms});
}

BoundEntry theoremHingeBound() {
    return overTheBall({.name = "theorem-1-hinge",
                        .quantity = expectedDistance,
                        .formula = "mean hinge + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)",
                        .empirical = "the hinge against the MAP",
                        .flaw = movingReference,
                        .terms = hingeTerms});
}

BoundEntry riskBound() {
    return overTheBall({.name = "risk",
                        .quantity = "the expected distance from the relaxed solution to the truth",
                        .formula = "mean ramp + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)",
                        .empirical = "the ramp against the truth",
                        .terms = rampTerms});
}

BoundEntry corollaryBound() {
    return overTheBall({.name = "corollary-1",
                        .quantity = expectedDistance,
                        .formula = "2 mean hinge + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)",
                        .empirical = "the hinge against the truth",
                        .terms = corollaryTerms});
}

BoundEntry coveringBound() {
    return overTheBall({.name = "covering",
                        .quantity = expectedDistance,
                        .formula = "klinv(mean g + 4/m, (d ln(1 + 2mBR) + ln(1/delta)) / m) + 4/m",
                        .empirical = "g = min(1, twice the hinge against the truth)",
                        .terms = coveringTerms});
}

BoundEntry roundingBound() {
    BoundEntry entry =
        overTheBall({.name = "rounding",
                     .quantity = "the expected distance from the rounding to the MAP",
                     .formula = "min(k, 2) times corollary-1",
                     .empirical = "the hinge against the truth",
                     .terms = roundingTerms});
    entry.inputs.insert(std::ranges::find(entry.inputs, "delta"), "states");
    return entry;
}

} // namespace tightrope

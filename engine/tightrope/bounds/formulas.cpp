#include <tightrope/bounds/bounds.h>

#include <tightrope/core/error.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

using Terms = std::vector<BoundTerm>;

/// ln(numerator / delta), with delta shared among the runs compared.
double logConfidence(const BoundInputs& in, double numerator) {
    return std::log(numerator) + std::log(in.runs) - std::log(in.delta);
}

Terms lossWithSlack(const BoundInputs& in, const char* label, double lossFactor, double factor) {
    const double m = in.examples;
    const double capacity = in.dimension * std::max(0.0, std::log(m * in.featureBound * in.radius));
    return {{"empirical", label, factor * lossFactor * in.empirical},
            {"discretisation", "Discretisation", factor * 8 / m},
            {"complexity", "Complexity and confidence",
             factor * 2 * std::sqrt((capacity + logConfidence(in, 2)) / (2 * m))}};
}

Terms rampTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Mean ramp", 1, 1);
}

Terms hingeTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Mean hinge", 1, 1);
}

Terms corollaryTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Twice the mean hinge", 2, 1);
}

Terms roundingTerms(const BoundInputs& in) {
    return lossWithSlack(in, "Mean hinge, scaled", 2, std::min(in.states, 2.0));
}

Terms coveringTerms(const BoundInputs& in) {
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

Terms heldOutTerms(const BoundInputs& in) {
    const double mean = std::min(in.empirical, 1.0);
    const double upper = klInverse(mean, logConfidence(in, in.checkpoints) / in.examples);
    return {{"empirical", "Mean upper distance", mean}, {"confidence", "Confidence", upper - mean}};
}

Terms gibbsTerms(const BoundInputs& in, const char* label) {
    const double n = in.examples;
    const double q = in.squaredNorm;
    if (n < 2 || !gibbsScale(n, in.parts, q)) {
        throw Error("the bound is undefined unless there are two examples and 0 < |w|^2 < 2nl");
    }
    const double capacity = q * std::log(2 * n * in.parts / q) + logConfidence(in, 2 * n);
    return {{"empirical", label, in.empirical},
            {"norm", "Squared norm over n", q / n},
            {"complexity", "Complexity and confidence", std::sqrt(capacity / (2 * (n - 1)))}};
}

Terms mcAllesterTerms(const BoundInputs& in) {
    return gibbsTerms(in, "Max-all");
}

double proposalFactor(double beta, double squaredNorm) {
    return std::max(beta > 0 ? -1 / std::log(beta) : 0, 32 * squaredNorm);
}

Terms honorioJaakkolaTerms(const BoundInputs& in) {
    if (in.beta >= 1) {
        throw Error("the bound is undefined unless beta is below 1");
    }
    const double n = in.examples;
    const double s = in.nonZeros;
    Terms terms = gibbsTerms(in, "Max-random");
    const double sparse = s * std::log(in.parts + 1) * std::pow(std::log(n + 1), 3);
    const double orderings = s * (std::log(in.parts) + 2 * (std::log(n) + in.logOutputs));
    terms.push_back({"miss", "Proposals that miss", std::sqrt(1 / n)});
    terms.push_back({"sampling", "Sampling of proposals",
                     proposalFactor(in.beta, in.squaredNorm) * std::sqrt(sparse / n)});
    terms.push_back(
        {"orderings", "Orderings", 3 * std::sqrt((orderings + logConfidence(in, 4)) / n)});
    return terms;
}

} // namespace

std::span<const BoundEntry> boundCatalogue() {
    using enum Assumption;
    using Names = std::vector<std::string_view>;
    static const Names ball{"examples", "empirical", "dimension", "feature-bound",
                            "radius",   "delta",     "runs"};
    static const std::vector<Assumption> fixedBall{KnownFeatureBound, FixedFeatures, WeightsInBall,
                                                   ExactEmpiricalTerm};
    constexpr std::string_view expectedDistance = "the expected integrality distance";
    constexpr std::string_view movingReference =
        "the proof holds the MAP fixed while it perturbs the weights, but the MAP depends on them";
    static const std::vector<BoundEntry> catalogue{
        {"theorem-1-ramp", expectedDistance,
         "mean ramp + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)", "the ramp against the MAP",
         ball, fixedBall, movingReference, rampTerms},
        {"theorem-1-hinge", expectedDistance,
         "mean hinge + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)", "the hinge against the MAP",
         ball, fixedBall, movingReference, hingeTerms},
        {"risk", "the expected distance from the relaxed solution to the truth",
         "mean ramp + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)", "the ramp against the truth",
         ball, fixedBall, "", rampTerms},
        {"corollary-1", expectedDistance,
         "2 mean hinge + 8/m + 2 sqrt((d ln(mBR) + ln(2/delta)) / 2m)",
         "the hinge against the truth", ball, fixedBall, "", corollaryTerms},
        {"covering", expectedDistance,
         "klinv(mean g + 4/m, (d ln(1 + 2mBR) + ln(1/delta)) / m) + 4/m",
         "g = min(1, twice the hinge against the truth)", ball, fixedBall, "", coveringTerms},
        {"rounding", "the expected distance from the rounding to the MAP",
         "min(k, 2) times corollary-1", "the hinge against the truth",
         Names{"examples", "empirical", "dimension", "feature-bound", "radius", "states", "delta",
               "runs"},
         fixedBall, "", roundingTerms},
        {"held-out", expectedDistance, "klinv(mean U, ln(K/delta) / m)", "U on held-out examples",
         Names{"examples", "empirical", "checkpoints", "delta", "runs"},
         std::vector{UnseenExamples}, "", heldOutTerms},
        {"mcallester", "the expected Gibbs distortion",
         "max-all + q/n + sqrt((q ln(2nl/q) + ln(2n/delta)) / 2(n-1))", "max-all",
         Names{"examples", "empirical", "parts", "squared-norm", "delta", "runs"},
         std::vector{ExactEmpiricalTerm, FeaturesCountParts}, "", mcAllesterTerms},
        {"honorio-jaakkola", "the expected Gibbs distortion",
         "mcallester on max-random + sqrt(1/n) + c sqrt(s ln(l+1) ln^3(n+1) / n) + "
         "3 sqrt((s (ln l + 2 ln(nr)) + ln(4/delta)) / n)",
         "max-random",
         Names{"examples", "empirical", "parts", "squared-norm", "beta", "non-zeros", "log-outputs",
               "delta", "runs"},
         std::vector{ExactEmpiricalTerm, FeaturesCountParts, FullDistortion, EnoughProposals},
         "its assumptions on the proposals must hold for every input, and cannot be checked",
         honorioJaakkolaTerms},
    };
    return catalogue;
}

double klInverse(double p, double c) {
    if (p >= 1) {
        return 1;
    }
    const double entropy = (p > 0 ? p * std::log(p) : 0) + (1 - p) * std::log1p(-p);
    double low = p;
    double high = 1;
    for (int step = 0; step < 64; ++step) {
        const double q = (low + high) / 2;
        const double divergence = entropy - p * std::log(q) - (1 - p) * std::log1p(-q);
        (divergence <= c ? low : high) = q;
    }
    return high;
}

std::optional<double> gibbsScale(double examples, double parts, double squaredNorm) {
    if (squaredNorm <= 0 || squaredNorm >= 2 * examples * parts) {
        return std::nullopt;
    }
    return std::sqrt(2 * std::log(2 * examples * parts / squaredNorm));
}

double proposalsNeeded(double examples, double beta, double squaredNorm) {
    return std::max(1.0, std::ceil(proposalFactor(beta, squaredNorm) * std::log(examples) / 2));
}

double logOrderings(const BoundInputs& inputs) {
    const double chosen = std::min(inputs.nonZeros, inputs.parts);
    const double fewer = std::min(chosen, inputs.parts - chosen);
    double logChoices = 0; // std::lgamma writes a global, so threads could not share it.
    for (std::int64_t factor = 1; factor <= static_cast<std::int64_t>(fewer); ++factor) {
        logChoices += std::log((inputs.parts - fewer + factor) / factor);
    }
    return logChoices + 2 * chosen * (std::log(inputs.examples) + inputs.logOutputs);
}

} // namespace tightrope

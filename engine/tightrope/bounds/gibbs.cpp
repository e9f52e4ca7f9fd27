// PAC-Bayes bounds on the Gibbs distortion: McAllester's (2007), whose empirical term is a maximum
// over all outputs, and Honorio and Jaakkola's (2016), whose maximum is over random outputs.

#include <tightrope/bounds/gibbs.h>

#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/confidence.h>
#include <tightrope/core/error.h>
#include <tightrope/core/statistics.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

std::vector<BoundTerm> gibbsTerms(const BoundInputs& in, const char* label) {
    const double n = in.examples;
    const double q = in.squaredNorm;
    if (n < 2 || !gibbsScale(Noise::Normal, n, in.parts, q)) {
        throw Error("the bound is undefined unless there are two examples and 0 < |w|^2 < 2nl");
    }
    const double capacity = q * std::log(2 * n * in.parts / q) + logConfidence(in, 2 * n);
    return {{"empirical", label, in.empirical},
            {"norm", "Squared norm over n", q / n},
            {"complexity", "Complexity and confidence", std::sqrt(capacity / (2 * (n - 1)))}};
}

std::vector<BoundTerm> mcAllesterTerms(const BoundInputs& in) {
    return gibbsTerms(in, "Max-all");
}

double proposalFactor(double beta, double squaredNorm) {
    return std::max(beta > 0 ? -1 / std::log(beta) : 0, 32 * squaredNorm);
}

std::vector<BoundTerm> honorioJaakkolaTerms(const BoundInputs& in) {
    if (in.beta >= 1) {
        throw Error("the bound is undefined unless beta is below 1");
    }
    const double n = in.examples;
    const double s = in.nonZeros;
    std::vector<BoundTerm> terms = gibbsTerms(in, "Max-random");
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

BoundEntry mcAllesterBound() {
    using enum Assumption;
    return {
        .name = "mcallester",
        .quantity = "the expected Gibbs distortion",
        .formula = "max-all + q/n + sqrt((q ln(2nl/q) + ln(2n/delta)) / 2(n-1))",
        .empirical = "max-all",
        .inputs = {"examples", "empirical", "parts", "squared-norm", "delta", "runs"},
        .assumptions = {IndependentExamples, ExactEmpiricalTerm, FeaturesCountParts, NormalNoise},
        .terms = mcAllesterTerms};
}

BoundEntry honorioJaakkolaBound() {
    using enum Assumption;
    return {.name = "honorio-jaakkola",
            .quantity = "the expected Gibbs distortion",
            .formula = "mcallester on max-random + sqrt(1/n) + c sqrt(s ln(l+1) ln^3(n+1) / n) + "
                       "3 sqrt((s (ln l + 2 ln(nr)) + ln(4/delta)) / n)",
            .empirical = "max-random",
            .inputs = {"examples", "empirical", "parts", "squared-norm", "beta", "non-zeros",
                       "log-outputs", "delta", "runs"},
            .assumptions = {IndependentExamples, ExactEmpiricalTerm, FeaturesCountParts,
                            NormalNoise, FullDistortion, EnoughProposals},
            .flaw =
                "its assumptions on the proposals must hold for every input, and cannot be checked",
            .terms = honorioJaakkolaTerms};
}

double gibbsEta(double examples, double squaredNorm) {
    return squaredNorm / (2 * examples);
}

std::optional<double> gibbsScale(Noise noise, double examples, double parts, double squaredNorm) {
    return noiseReach(noise, parts, gibbsEta(examples, squaredNorm));
}

double proposalsNeeded(double examples, double beta, double squaredNorm) {
    return std::max(1.0, std::ceil(proposalFactor(beta, squaredNorm) * std::log(examples) / 2));
}

double logOrderings(const BoundInputs& inputs) {
    const double chosen = std::min(inputs.nonZeros, inputs.parts);
    return logChoose(inputs.parts, chosen) +
           2 * chosen * (std::log(inputs.examples) + inputs.logOutputs);
}

} // namespace tightrope

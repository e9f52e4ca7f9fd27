// Two uses of Maurer's form (2004) of the PAC-Bayes theorem, for a posterior of alpha w + noise.

#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/confidence.h>
#include <tightrope/core/error.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// What the theorem adds to an upper bound on the sample's Gibbs distortion, when it is given one
/// of `shares` equal parts of delta.
BoundTerm maurerTerm(const BoundInputs& in, double onSample, double shares) {
    const double n = in.examples;
    if (n < 8) {
        throw Error("the bound is undefined with fewer than 8 examples");
    }
    const double budget = (in.divergence + logConfidence(in, 2 * shares * std::sqrt(n))) / n;
    return {"complexity", "Complexity and confidence", klInverse(onSample, budget) - onSample};
}

std::vector<BoundTerm> pacBayesTerms(const BoundInputs& in) {
    const double maxAll = std::min(in.empirical, 1.0);
    const double onSample = std::min(maxAll + in.eta, 1.0);
    return {{"empirical", "Max-all", maxAll},
            {"eta", "Chance of large noise", onSample - maxAll},
            maurerTerm(in, onSample, 1)};
}

std::vector<BoundTerm> sampledGibbsTerms(const BoundInputs& in) {
    const double mean = std::min(in.empirical, 1.0);
    const double onSample = klInverse(mean, logConfidence(in, 2 * in.scales) / in.draws);
    return {{"empirical", "Mean distortion of the draws", mean},
            {"sampling", "Sampling of the draws", onSample - mean},
            maurerTerm(in, onSample, 2)};
}

} // namespace

BoundEntry pacBayesBound() {
    using enum Assumption;
    return {.name = "pac-bayes-kl",
            .quantity = "the expected Gibbs distortion",
            .formula = "klinv(max-all + eta, (KL + ln(2 sqrt(n) / delta)) / n)",
            .empirical = "max-all",
            .inputs = {"examples", "empirical", "eta", "kl", "delta", "runs"},
            .assumptions = {IndependentExamples, ExactEmpiricalTerm, FeaturesCountParts},
            .terms = pacBayesTerms};
}

BoundEntry sampledGibbsBound() {
    using enum Assumption;
    return {.name = "sampled-gibbs",
            .quantity = "the expected distortion of the run's own decoder under noisy weights",
            .formula = "klinv(klinv(G, ln(2/delta) / N), (KL + ln(4 sqrt(n) / delta)) / n)",
            .empirical = "the distortion over N draws of an example, weights and proposals",
            .inputs = {"examples", "empirical", "kl", "draws", "scales", "delta", "runs"},
            .assumptions = {IndependentExamples, FixedFeatures, FixedProposals, PlannedDraws},
            .terms = sampledGibbsTerms};
}

} // namespace tightrope

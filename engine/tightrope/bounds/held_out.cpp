// The Chernoff bound, in its Kullback-Leibler form, on the mean of values in [0, 1] from examples
// that training never saw (the test set bound of Langford, 2005).

#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/confidence.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

double heldOutInverse(const BoundInputs& in, double mean) {
    const double shares = in.checkpoints * std::max(1.0, in.look * (in.look + 1));
    return klInverse(mean, logConfidence(in, shares) / in.examples);
}

std::vector<BoundTerm> heldOutTerms(const BoundInputs& in) {
    const double mean = std::min(in.empirical, 1.0);
    // An input that training saw may be a leak or an honest repeat; counting it as 1 holds for
    // both.
    const double charged = std::min(mean + in.seenShare, 1.0);
    return {{"empirical", "Mean upper distance", mean},
            {"seen", "Inputs that are not fresh", charged - mean},
            {"confidence", "Confidence", heldOutInverse(in, charged) - charged}};
}

std::vector<BoundTerm> heldOutErrorTerms(const BoundInputs& in) {
    const double mean = std::min(in.empirical, 1.0);
    return {{"empirical", "Mean error", mean},
            {"confidence", "Confidence", heldOutInverse(in, mean) - mean}};
}

} // namespace

BoundEntry heldOutBound() {
    return {
        .name = "held-out",
        .quantity = expectedDistance,
        .formula = "klinv(mean U + seen share, ln(K/delta) / m)",
        .empirical = "U on held-out examples",
        .inputs = {"examples", "empirical", "checkpoints", "seen-share", "look", "delta", "runs"},
        .assumptions = {Assumption::IndependentExamples, Assumption::UnseenExamples},
        .terms = heldOutTerms};
}

BoundEntry heldOutErrorBound() {
    return {.name = "held-out-error",
            .quantity = "the expected share of an example's labels that are wrong",
            .formula = "klinv(mean error, ln(K/delta) / m)",
            .empirical = "the error on held-out examples, with 1 for each that is not fresh",
            .inputs = {"examples", "empirical", "checkpoints", "look", "delta", "runs"},
            .assumptions = {Assumption::IndependentExamples, Assumption::UnseenExamples},
            .terms = heldOutErrorTerms};
}

} // namespace tightrope

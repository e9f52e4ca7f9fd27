#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/confidence.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

std::vector<BoundTerm> heldOutTerms(const BoundInputs& in) {
    const double mean = std::min(in.empirical, 1.0);
    const double upper = klInverse(mean, logConfidence(in, in.checkpoints) / in.examples);
    return {{"empirical", "Mean upper distance", mean}, {"confidence", "Confidence", upper - mean}};
}

} // namespace

BoundEntry heldOutBound() {
    return {.name = "held-out",
            .quantity = "the expected integrality distance",
            .formula = "klinv(mean U, ln(K/delta) / m)",
            .empirical = "U on held-out examples, as 1 on any that training saw",
            .figure = "test.distance_upper",
            .inputs = {"examples", "empirical", "checkpoints", "delta", "runs"},
            .assumptions = {Assumption::UnseenExamples},
            .terms = heldOutTerms};
}

} // namespace tightrope

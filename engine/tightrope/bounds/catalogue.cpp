#include <tightrope/bounds/catalogue.h>

#include <tightrope/core/catalogue.h>

#include <algorithm>
#include <array>

namespace tightrope {

std::span<const BoundEntry> boundCatalogue() {
    static const std::array entries{
        TIGHTROPE_ENTRY(BoundEntry, theoremRampBound),
        TIGHTROPE_ENTRY(BoundEntry, theoremHingeBound),
        TIGHTROPE_ENTRY(BoundEntry, riskBound),
        TIGHTROPE_ENTRY(BoundEntry, corollaryBound),
        TIGHTROPE_ENTRY(BoundEntry, coveringBound),
        TIGHTROPE_ENTRY(BoundEntry, roundingBound),
        TIGHTROPE_ENTRY(BoundEntry, heldOutBound),
        TIGHTROPE_ENTRY(BoundEntry, heldOutErrorBound),
        TIGHTROPE_ENTRY(BoundEntry, mcAllesterBound),
        TIGHTROPE_ENTRY(BoundEntry, honorioJaakkolaBound),
        TIGHTROPE_ENTRY(BoundEntry, pacBayesBound),
        TIGHTROPE_ENTRY(BoundEntry, sampledGibbsBound),
        TIGHTROPE_ENTRY(BoundEntry, anytimeBound),
    };
    return entries;
}

const BoundEntry& findBound(std::string_view name) {
    return entryNamed(boundCatalogue(), name, "bound");
}

std::vector<BoundReport> headlineBounds(std::vector<BoundReport> reports) {
    constexpr std::array<std::string_view, 5> headlines{"held-out", "held-out-error", "corollary-1",
                                                        "sampled-gibbs", "mcallester"};
    std::erase_if(reports, [&](const BoundReport& report) {
        return std::ranges::count(headlines, report.name) == 0;
    });
    std::ranges::sort(reports, {}, [&](const BoundReport& report) {
        return std::pair(report.vacuous(), std::ranges::find(headlines, report.name));
    });
    return reports;
}

std::span<const BoundInput> boundInputs() {
    using In = BoundInputs;
    static constexpr std::array<BoundInput, 21> inputs{{
        {"examples", "Examples, m", &In::examples, 1, true},
        {"empirical", "Mean loss on the examples", &In::empirical, 0, true},
        {"dimension", "Weights, d", &In::dimension, 1, true},
        {"feature-bound", "Feature bound, B", &In::featureBound, 0, true},
        {"radius", "Radius of the weights, R", &In::radius, 0, true},
        {"states", "States, k", &In::states, 1, false},
        {"checkpoints", "Checkpoints, K", &In::checkpoints, 1, false},
        {"seen-share", "Share of inputs that are not fresh", &In::seenShare, 0, false},
        {"look", "Unplanned look, j (0 if planned)", &In::look, 0, false},
        {"parts", "Active parts, l", &In::parts, 1, true},
        {"squared-norm", "Squared norm of the weights, q", &In::squaredNorm, 0, true},
        {"beta", "Beta", &In::beta, 0, true},
        {"non-zeros", "Non-zero weights, s", &In::nonZeros, 0, true},
        {"log-outputs", "Logarithm of the most outputs, ln r", &In::logOutputs, 0, true},
        {"eta", "Chance of large noise, eta", &In::eta, 0, true},
        {"kl", "Divergence from the noise, KL", &In::divergence, 0, true},
        {"draws", "Draws, N", &In::draws, 1, true},
        {"scales", "Values of alpha tried on the draws", &In::scales, 1, false},
        {"largest", "Largest loss on an example", &In::largest, 0, false},
        {"delta", "Chance of failure, delta", &In::delta, 0, false},
        {"runs", "Runs compared, J", &In::runs, 1, false},
    }};
    return inputs;
}

} // namespace tightrope

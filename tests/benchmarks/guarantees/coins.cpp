#include "tests/benchmarks/guarantees/coverage.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/noise.h>
#include <tightrope/core/random.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tightrope::bench {
namespace {

double shareOf(int trials, const auto& happens) {
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) {
        count += happens() ? 1 : 0;
    }
    return static_cast<double>(count) / trials;
}

/// Someone reads distances of 0 or 1, and keeps the lowest bound that was ever on show.
void watchCoins(Coverage& coverage) {
    constexpr double chance = 0.1;
    constexpr int length = 5000;
    std::map<std::pair<int, int>, std::pair<double, double>> known;
    const auto boundsAfter = [&](int read, int ones) {
        const auto [entry, isNew] = known.try_emplace({read, ones});
        if (isNew) {
            const BoundInputs inputs{.examples = 1.0 * read, .empirical = 1.0 * ones / read};
            entry->second = {evaluateBound("anytime", inputs).value,
                             evaluateBound("held-out", inputs).value};
        }
        return entry->second;
    };
    for (int trial = 0; trial < 4000; ++trial) {
        Random random(1, trial);
        double anytime = 1;
        double heldOut = 1;
        for (int read = 0, ones = 0; read < length; ++read) {
            if (!random.chance(chance)) {
                continue; // Both fall with each 0, so they are lowest just before a 1.
            }
            if (read > 0) {
                const auto [watched, fixed] = boundsAfter(read, ones);
                anytime = std::min(anytime, watched);
                heldOut = std::min(heldOut, fixed);
            }
            ++ones;
        }
        const char* setting = "5,000 coins, stopped at the lowest point";
        coverage.addBound(setting, "anytime", anytime, chance);
        coverage.addControl(setting, "held-out", heldOut, chance);
    }
}

/// Every checkpoint errs alike, and the one that looks best is kept.
void chooseAmongCoins(Coverage& coverage) {
    constexpr double chance = 0.2;
    for (int trial = 0; trial < 4000; ++trial) {
        Random random(2, trial);
        BoundInputs inputs{.examples = 200, .empirical = 1, .checkpoints = 30};
        for (int checkpoint = 0; checkpoint < 30; ++checkpoint) {
            inputs.empirical =
                std::min(inputs.empirical, shareOf(200, [&] { return random.chance(chance); }));
        }
        const char* setting = "the best of 30 checkpoints on 200 coins";
        coverage.addBound(setting, "held-out-error", evaluateBound("held-out-error", inputs).value,
                          chance);
        inputs.checkpoints = 1;
        coverage.addControl(setting, "K = 1", evaluateBound("held-out-error", inputs).value,
                            chance);
    }
}

/// The labels are fair coins, and each example has a weight of its own that leans towards its
/// label. Nothing has been learnt, so the true distortion is 1/2.
void memoriseCoins(Coverage& coverage, Noise noise) {
    constexpr int examples = 2000;
    constexpr int draws = 10'000;
    constexpr double alpha = 0.7;
    const double median = noise == Noise::Gumbel ? -std::log(std::numbers::ln2) : 0;
    const std::string setting =
        fmt::format("memorised coins, {} noise", noiseNames[static_cast<int>(noise)]);
    for (int trial = 0; trial < 200; ++trial) {
        Random random(3, trial);
        std::vector<double> weights(examples);
        std::ranges::generate(weights, [&] { return random.chance(0.5) ? 1 : -1; });
        const auto errs = [&] {
            const double weight = weights[random.below(examples)];
            return (alpha * weight + drawNoise(noise, random) > median) != (weight > 0);
        };
        BoundInputs inputs{.examples = examples,
                           .empirical = shareOf(draws, errs),
                           .divergence = noiseDivergence(noise, weights, alpha),
                           .draws = draws};
        coverage.addBound(setting, "sampled-gibbs", evaluateBound("sampled-gibbs", inputs).value,
                          0.5);
        inputs.divergence /= 4;
        coverage.addControl(setting, "a quarter of KL",
                            evaluateBound("sampled-gibbs", inputs).value, 0.5);
    }
}

/// One part, which no truth has, with a weight that only just makes max-all 0. Every error is then
/// the noise's, and eta alone must cover it.
void shakeOnePart(Coverage& coverage, Noise noise) {
    constexpr std::array weights{-1.001};
    constexpr double eta = 0.05;
    const std::string setting =
        fmt::format("one part at the margin, {} noise", noiseNames[static_cast<int>(noise)]);
    const auto outcomeAt = [&](double alpha, Random& random) {
        const BoundInputs inputs{
            .examples = 1e5, .divergence = noiseDivergence(noise, weights, alpha), .eta = eta};
        const auto errs = [&] { return alpha * weights[0] + drawNoise(noise, random) > 0; };
        return std::pair(evaluateBound("pac-bayes-kl", inputs).value, shareOf(10'000, errs));
    };
    for (int trial = 0; trial < 200; ++trial) {
        Random random(4, trial);
        const double alpha = noiseReach(noise, 1, eta).value();
        const auto [bound, truth] = outcomeAt(alpha, random);
        coverage.addBound(setting, "pac-bayes-kl", bound, truth);
        const auto [halved, itsTruth] = outcomeAt(alpha / 2, random);
        coverage.addControl(setting, "half of alpha", halved, itsTruth);
    }
}

} // namespace

void simulateCoins(Coverage& coverage) {
    watchCoins(coverage);
    chooseAmongCoins(coverage);
    for (const auto simulate : {memoriseCoins, shakeOnePart}) {
        for (const Noise noise : {Noise::Normal, Noise::Laplace, Noise::Gumbel}) {
            simulate(coverage, noise);
        }
    }
}

} // namespace tightrope::bench

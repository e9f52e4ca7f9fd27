#include <tightrope/bounds/noise.h>

#include <tightrope/core/random.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// Exponential with mean 1, and never 0.
double drawExponential(Random& random) {
    return -std::log((static_cast<double>(random.bits() >> 12) + 0.5) * 0x1p-52);
}

double divergenceOfShift(Noise noise, double shift) {
    if (noise == Noise::Normal) {
        return shift * shift / 2;
    }
    const double t = noise == Noise::Laplace ? std::abs(shift) : shift;
    return t + std::expm1(-t);
}

} // namespace

double drawNoise(Noise noise, Random& random) {
    if (noise == Noise::Normal) {
        return random.normal();
    }
    const double size = drawExponential(random);
    return noise == Noise::Gumbel ? -std::log(size) : random.chance(0.5) ? size : -size;
}

double noiseDivergence(Noise noise, std::span<const double> weights, double alpha) {
    double sum = 0;
    for (const double weight : weights) {
        sum += weight != 0 ? divergenceOfShift(noise, alpha * weight) : 0;
    }
    // Gumbel's grows exponentially with a negative weight. Long before this, every bound is 1.
    constexpr double largest = 1e300;
    return std::min(sum, largest);
}

std::optional<double> noiseReach(Noise noise, double parts, double eta) {
    if (!(eta > 0 && eta < parts)) {
        return std::nullopt;
    }
    // One part's noise passes alpha with chance at most exp(-alpha^2 / 2), exp(-alpha) or twice it.
    const double odds = std::log(parts / eta);
    return noise == Noise::Normal    ? std::sqrt(2 * odds)
           : noise == Noise::Laplace ? odds
                                     : odds + std::log(2.0);
}

} // namespace tightrope

#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace tightrope {

class Random;

/// A Gibbs decoder draws each weight as alpha w plus this, at location 0 and scale 1. The noise
/// alone is the prior of the PAC-Bayes bounds.
enum class Noise { Normal, Laplace, Gumbel };

inline constexpr std::array<std::string_view, 3> noiseNames{"normal", "laplace", "gumbel"};

double drawNoise(Noise noise, Random& random);

/// The Kullback-Leibler divergence of alpha w + noise from the noise alone. It is always finite.
double noiseDivergence(Noise noise, std::span<const double> weights, double alpha);

/// The alpha that the noise of none of `parts` parts passes in size, except with chance eta.
/// Nothing unless 0 < eta < parts.
std::optional<double> noiseReach(Noise noise, double parts, double eta);

} // namespace tightrope

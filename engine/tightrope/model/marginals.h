#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// A point of the local polytope, laid out by Coordinates. Functions here that speak only of
/// variables also accept the leading part alone.
using Marginals = std::vector<double>;

/// A variable is integral when one of its marginals is within this of 1.
inline constexpr double integralTolerance = 1e-6;

/// An assignment as zeros and ones, over variables and scopes.
Marginals indicators(const Coordinates& coordinates, std::span<const int> assignment);

/// 1 minus the largest of one variable's marginals.
double fractionality(std::span<const double> distribution);
int fractionalVariableCount(const Coordinates& coordinates, std::span<const double> marginals);

/// Each variable's largest marginal; within 1e-9, the lowest state wins.
Assignment largestMarginals(const Coordinates& coordinates, std::span<const double> marginals);

/// D1: half the mean L1 distance between the variables' marginals, in [0, 1].
double distance(const Coordinates& coordinates, std::span<const double> marginals,
                std::span<const int> assignment);
/// D1 between assignments: the share of variables that differ.
double distance(std::span<const int> first, std::span<const int> second);
/// The unnormalised L1 distance over all marginals, the scopes' included.
double fullDistance(const Coordinates& coordinates, std::span<const double> marginals,
                    std::span<const int> assignment);
/// F, the mean fractionality: no assignment is nearer to the marginals.
double meanFractionality(const Coordinates& coordinates, std::span<const double> marginals);

} // namespace tightrope

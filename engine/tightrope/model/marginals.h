#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

#include <functional>

namespace tightrope {

/// A point of the local polytope, laid out by Coordinates. Functions here that speak only of
/// variables also accept the leading part alone.
///
/// A shared table holds only the sum of its scopes' marginals. Those of one such scope follow from
/// its variables', unless two or more of these are spread over several states. They are then kept
/// after the last coordinate, as triples of scope, entry and weight, in order of scope.
using Marginals = std::vector<double>;

/// A variable is integral when one of its marginals is within this of 1.
inline constexpr double integralTolerance = 1e-6;

/// An assignment as zeros and ones. If a diagram has no path for it, that one's are incomplete.
Marginals indicators(const Coordinates& coordinates, std::span<const int> assignment);

/// One scope's joint marginal.
std::vector<double> jointOf(const Coordinates& coordinates, std::span<const double> marginals,
                            int scope);
/// Fills in the shared tables of marginals whose other coordinates are known. It asks `joint` for
/// the scopes whose marginals do not follow from their variables'.
void addSharedJoints(const Coordinates& coordinates, Marginals& marginals,
                     const std::function<std::span<const double>(int scope)>& joint);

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
/// The unnormalised L1 distance over the variables' and the scopes' marginals.
double fullDistance(const Coordinates& coordinates, std::span<const double> marginals,
                    std::span<const int> assignment);
/// F, the mean fractionality: no assignment is nearer to the marginals.
double meanFractionality(const Coordinates& coordinates, std::span<const double> marginals);

} // namespace tightrope

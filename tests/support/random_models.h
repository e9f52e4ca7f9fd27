#pragma once

#include <tightrope/model/problem.h>

namespace tightrope::test {

/// Three binary variables that each pair wants apart: relaxed 3.3, exact 2.5 at (1, 1, 0).
FactorGraph frustratedTriangle();

/// A model small enough to enumerate. By turns the seed gives it ties, forbidden entries, evidence,
/// higher arity, repeated and unsorted scopes, one-state variables, Potts tables, huge penalties
/// and extreme scales; a third are binary pairwise, and some are forests.
FactorGraph awkwardModel(int seed);

/// The score of every allowed assignment, best first, from the graph's own tables.
std::vector<double> allScores(const FactorGraph& graph);

/// How far marginals break the local polytope's constraints.
double polytopeViolation(const Coordinates& coordinates, std::span<const double> marginals);

} // namespace tightrope::test

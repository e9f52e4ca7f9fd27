#pragma once

#include <tightrope/inference/explore/projection.h>
#include <tightrope/inference/explore/scale_sweep.h>

/// The results of exploring a model, as CSV.
namespace tightrope {

/// A row for each point. What is not proven is left empty.
std::string scaleSweepCsv(std::span<const ScaleAxis> axes, std::span<const ScalePoint> points);

/// An assignment under its heading. It may be empty.
using NamedAssignment = std::pair<std::string, std::span<const int>>;

/// A row for each variable: its fractionality, if there are marginals, and its state in each of the
/// assignments.
std::string variablesCsv(const FactorGraph& graph, std::span<const double> marginals,
                         const std::vector<NamedAssignment>& assignments);

/// A row for each vertex of each polytope.
std::string projectionCsv(const Projection& projection);

} // namespace tightrope

#pragma once

#include <tightrope/inference/explore/projection.h>
#include <tightrope/inference/explore/scale_sweep.h>

/// The results of exploring a model, as CSV.
namespace tightrope {

/// A row for each point. What is not proven is left empty.
std::string scaleSweepCsv(std::span<const ScaleAxis> axes, std::span<const ScalePoint> points);

/// A row for each vertex of each polytope.
std::string projectionCsv(const Projection& projection);

} // namespace tightrope

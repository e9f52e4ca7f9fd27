#pragma once

#include <tightrope/inference/analysis.h>

/// Quick relaxed answers while a slider changes a model's scores a little at a time. The simplex
/// method, started from its last basis, follows such changes faster than any solver from cold.
namespace tightrope {

/// The basis for the first step. Nothing if the usual solver is about as quick on this model.
std::optional<WarmStart> prepareDrag(const Problem& problem, const std::vector<Cluster>& clusters,
                                     const RunControl& control = {});

/// The relaxed and rounded answers for the next step. It leaves the new basis in `basis`.
Analysis followDrag(const Problem& problem, AnalysisOptions options, WarmStart& basis,
                    const RunControl& control = {});

} // namespace tightrope

#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/results.h>
#include <tightrope/structured/graph_set.h>

/// Exact inference on chains, whose relaxation is tight. A Problem would copy the table of
/// transitions for each link: with 2,000 labels, 32 MB a word.
namespace tightrope {

double scoreOf(const ChainScores& chain, std::span<const int> assignment);

/// Among ties, the lowest states win from the start of the chain. Nothing if it is stopped.
std::optional<ScoredAssignment> bestPath(const ChainScores& chain, const RunControl& control);

/// The path with the most score, times `scale`, plus loss against `reference`. Its value is the
/// hinge: that sum less the reference's score.
std::optional<ScoredAssignment> mostViolatingPath(ChainScores chain, const Coordinates& shape,
                                                  std::span<const int> reference, double scale,
                                                  const RunControl& control,
                                                  const Costs* costs = nullptr);

/// Each variable's largest marginal. Where that would break the example's rules, the legal
/// labelling that is nearest to the marginals.
Assignment legalRounding(const GraphSet& graphs, int example, std::span<const double> marginals);
/// The same for a labelling: it changes as few variables as the rules allow.
Assignment nearestLegal(const GraphSet& graphs, int example, Assignment labelling);

} // namespace tightrope

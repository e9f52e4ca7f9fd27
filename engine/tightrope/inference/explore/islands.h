#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/cluster.h>
#include <tightrope/model/editing/graph_edits.h>

/// The loose part of a model: where a relaxed solution is fractional.
namespace tightrope {

/// The groups of fractional variables that factors join, the largest first. Each is in rising
/// order.
std::vector<std::vector<int>> fractionalIslands(const Coordinates& coordinates,
                                                std::span<const double> marginals);

/// The variables, and those that share a factor with one of them, in rising order.
std::vector<int> withNeighbours(const FactorGraph& graph, std::span<const int> variables);

struct Extract {
    Subgraph part;
    std::vector<Cluster> clusters;
    /// Sentences on what was held fixed, and on why the part may be less fractional than it was.
    std::string notes;
};

/// A model of some variables alone. Every other variable is held in the state of its largest
/// marginal, so a factor that reaches outside keeps only the entries with those states. Factors
/// wholly outside are left out, which shifts all scores by one constant. A wide rule that cannot
/// be folded so keeps its other variables, clamped. The variables are given in rising order.
/// It solves the part's relaxation, to say whether the part is still fractional.
Extract extractPart(const FactorGraph& graph, const std::vector<Cluster>& clusters,
                    const Coordinates& coordinates, std::span<const double> marginals,
                    const std::vector<int>& variables, const RunControl& control = {});

} // namespace tightrope

#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

#include <memory>

namespace tightrope {

/// A model as solvers see it: maximise constant + scores . mu. Factors over one set of variables
/// are summed, and evidence is folded in as forbidden states.
struct Problem {
    std::shared_ptr<const Coordinates> coordinates;
    std::vector<double> scores; ///< Each finite or `forbidden`.
    double constant = 0;

    double score(std::span<const int> assignment) const;
    /// The score of marginals; `forbidden` if they put weight on a forbidden entry.
    double value(std::span<const double> marginals) const;
    /// The unit of the solvers' tolerances: the largest finite range within a table, at most 1.
    double scale() const;
};

Problem compile(const FactorGraph& graph);

/// An unnamed graph: a factor for each variable, then one for each scope, then any constant.
FactorGraph toFactorGraph(const Problem& problem);

/// Where each entry of a factor's table, in the factor's own order, lies among the coordinates.
/// Empty for a constant. Reading marginals at these gives the factor's joint marginal.
std::vector<int> coordinatesOfFactor(const FactorGraph& graph, int factor,
                                     const Coordinates& coordinates);

} // namespace tightrope

#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>
#include <tightrope/model/precise_sum.h>

#include <memory>

namespace tightrope {

/// A model as solvers see it: maximise constant + scores . mu. Factors over one set of variables
/// are summed, and evidence is folded in as forbidden states.
struct Problem {
    std::shared_ptr<const Coordinates> coordinates;
    std::vector<double> scores; ///< Each finite or `forbidden`.
    double constant = 0;
    /// What rounding took from each score where a huge factor and a small one were summed. Empty if
    /// none was affected.
    std::vector<double> remainders;
    std::optional<double> scoreToBeat; ///< As in FactorGraph.

    /// The sum of an assignment's entries, whatever the score to beat.
    double score(std::span<const int> assignment) const;
    PreciseSum preciseScore(std::span<const int> assignment) const;
    /// Whether an assignment avoids forbidden entries, and passes the score to beat.
    bool allows(std::span<const int> assignment) const;
    /// The score of marginals; `forbidden` if they put weight on a forbidden entry.
    double value(std::span<const double> marginals) const;
    /// The unit of the solvers' tolerances: the largest finite range within a table, at most 1.
    double scale() const;
};

Problem compile(const FactorGraph& graph);

/// An unnamed graph: a factor for each variable, then one for each scope, then any constant
/// and remainders.
FactorGraph toFactorGraph(const Problem& problem);

/// Where each entry of a factor's table, in the factor's own order, lies among the coordinates.
/// Empty for a constant. Reading marginals at these gives the factor's joint marginal.
std::vector<int> coordinatesOfFactor(const FactorGraph& graph, int factor,
                                     const Coordinates& coordinates);

} // namespace tightrope

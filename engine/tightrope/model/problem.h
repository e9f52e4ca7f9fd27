#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>
#include <tightrope/model/precise_sum.h>

#include <memory>

namespace tightrope {

struct ScoredDiagram;

/// A model as solvers see it: maximise constant + scores . mu. Tables over one set of variables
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

/// Which of the tables that factors share in a graph stay shared in its problem.
enum class Sharing {
    WhereLarge, ///< Those for which it saves much memory.
    Always,
    Never, ///< For a caller that gives each scope its own scores.
};

/// `moreDiagrams` are over the graph's variables.
Problem compile(const FactorGraph& graph, Sharing sharing = Sharing::WhereLarge,
                std::span<const ScoredDiagram* const> moreDiagrams = {});

/// An unnamed graph: a factor for each variable, then one for each scope, then any constant
/// and remainders. The problem must have no diagrams.
FactorGraph toFactorGraph(const Problem& problem);

/// Where each entry of a factor's table, in the factor's own order, lies among the coordinates.
/// Empty for a constant, a wide factor, and one that is switched off.
std::vector<int> coordinatesOfFactor(const FactorGraph& graph, int factor,
                                     const Coordinates& coordinates);
/// The joint marginal over those same entries.
std::vector<double> jointOfFactor(const FactorGraph& graph, int factor,
                                  const Coordinates& coordinates,
                                  std::span<const double> marginals);

} // namespace tightrope

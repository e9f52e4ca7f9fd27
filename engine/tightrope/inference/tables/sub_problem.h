#pragma once

#include <tightrope/core/lists.h>
#include <tightrope/model/problem.h>
#include <tightrope/model/wide/diagram.h>

#include <functional>

namespace tightrope {

/// By variable state, as Coordinates lays them out: whether it may still be used.
using StateMask = std::vector<char>;

/// The states that are not themselves forbidden.
StateMask allowedStates(const Problem& problem);
int countStates(const Coordinates& coordinates, const StateMask& mask, int variable);

/// Some of a problem's variables, with some of their states.
struct SubProblem {
    Problem problem;
    std::vector<int> variables; ///< Their numbers in the whole, in increasing order.
    Lists states;               ///< For each, its states' numbers in the whole.

    /// Writes an assignment of the part into one of the whole.
    void lift(std::span<const int> part, std::span<int> whole) const;
};

/// Whether a diagram is so small that exact search does better with its table.
bool suitsATable(const Diagram& shape, std::span<const int> variables,
                 std::span<const int> stateCounts);

/// Gathers tables over the whole into a SubProblem. A variable that is left out is maximised away
/// in each table on its own, which is exact if it has one state and an upper bound otherwise.
class SubProblemBuilder {
public:
    /// Each of `variables`, in increasing order, needs a state in the mask.
    SubProblemBuilder(const Coordinates& coordinates, const StateMask& mask,
                      std::vector<int> variables);

    /// Entries that are NaN count as forbidden.
    void add(std::span<const int> scope, const double* table);
    /// Each of its variables that is left out must have one state. It becomes a table if small.
    void addDiagram(const Problem& problem, int diagram);
    SubProblem finish();

private:
    struct Axis {
        int variable;
        bool kept;
    };

    void addAsTable(const ScoredDiagram& diagram);
    void gather(std::span<const Axis> axes, const double* table, int from, int to);

    const Coordinates& coordinates_;
    const StateMask& mask_;
    SubProblem part_;
    FactorGraph graph_;
    std::vector<ScoredDiagram> diagrams_;
    double constant_ = 0;
    std::vector<Axis> axes_;
    std::vector<int> scope_;
    std::vector<double> gathered_;
};

/// The problem over the masked states, without the variables that have only one. `whole` receives
/// those variables' states. Every variable needs a state in the mask.
SubProblem restrictTo(const Problem& problem, const StateMask& mask, Assignment& whole);

} // namespace tightrope

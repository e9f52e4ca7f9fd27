#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/learning/settings.h>

#include <unordered_map>

namespace tightrope {

class CliqueSolver;

/// A point of the polytope minus the truth, on the coordinates that have features.
struct Direction {
    std::vector<int> coordinates;
    std::vector<double> amounts;
    double loss = 0; ///< The point's loss against the truth.
};

/// Inference on one example at a time. Every solve starts cold, so that answers never depend on
/// what was solved before. Use one on each thread.
class Oracle {
public:
    Oracle(const GraphSet& graphs, Inference inference) : graphs_(graphs), inference_(inference) {}

    /// An upper bound on the hinge against `reference`, without Loss::weight(), under the weights
    /// times `scale`; nothing if it is stopped first. `direction`, if given, leads from the
    /// example's truth to the maximiser.
    std::optional<double> hinge(int example, Weights weights, std::span<const int> reference,
                                const RunControl& control, Direction* direction = nullptr,
                                double scale = 1);

    Inference inference() const { return inference_; }

    /// Scores an example with the weights times `scale`, for the calls below.
    const Problem& load(int example, Weights weights, double scale = 1);

    /// A stopped solve may have no point, and then only its upper bound holds.
    RelaxedResult solve(const RunControl& control);
    /// Maximises the loss against `reference` plus the score, less the reference's own score.
    RelaxedResult solveAugmented(std::span<const int> reference, const RunControl& control);
    /// From the example's truth to the marginals.
    void directionTo(std::span<const double> marginals, Direction& direction) const;
    /// The solver of the polytope; not for exact inference.
    RelaxedSolver& solver();
    /// A quicker way to the plain relaxation of an example, if the graphs are cliques.
    CliqueSolver& loadClique(int example, Weights weights);

private:
    void directionToPath(int example, std::span<const int> path, Direction& direction) const;

    const GraphSet& graphs_;
    Inference inference_;
    int example_ = 0;
    Problem problem_;
    std::vector<double> plainScores_;
    std::unordered_map<const Coordinates*, std::unique_ptr<RelaxedSolver>> solvers_;
    std::int64_t solverEntries_ = 0;
    std::shared_ptr<CliqueSolver> clique_;
};

} // namespace tightrope

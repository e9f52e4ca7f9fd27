#pragma once

#include <tightrope/inference/relaxed/roof_network.h>
#include <tightrope/structured/graph_set.h>

#include <map>

namespace tightrope {

/// The relaxation of fully joined on-or-off labels, read straight from the weights. A Problem would
/// spell out four scores and four marginals for every pair of every example, which takes longer
/// than solving it. Where a call gives nothing, it was stopped or lost precision.
class CliqueSolver {
public:
    /// The graphs must be cliques. The calls below refer to the weights.
    void load(const GraphSet& graphs, int example, Weights weights);

    double score(std::span<const int> assignment) const;
    std::optional<double> hinge(std::span<const int> reference, const Costs* costs,
                                const RunControl& control);
    /// Nothing, too, if the relaxed solution is fractional.
    std::optional<Assignment> integralOptimum(const RunControl& control);

private:
    struct Network {
        std::shared_ptr<const Coordinates> shape;
        std::unique_ptr<RoofNetwork> flow;
    };

    const double* rowOf(int label) const;
    double weightOf(int label, int other) const;
    double gainOfTurningOn(int label, std::span<const int> assignment) const;
    /// Of `fields_` and the pairs. It sets `halves_`.
    std::optional<double> maximise(const RunControl& control);
    /// Decides the labels whose field outweighs their pairs, and returns what they score.
    double decideDominated();
    std::optional<double> solveUndecided(const RunControl& control);
    double valueOfUndecided() const;

    int labels_ = 0;
    Weights pairs_;
    std::vector<int> coordinates_;
    std::vector<double> scores_; ///< Of each label being on.
    std::vector<double> fields_;
    std::vector<double> highest_; ///< What turning each undecided label on can add, at most
    std::vector<double> lowest_;  ///< and at least.
    std::vector<int> undecided_;
    std::vector<int> halves_; ///< Each label's marginal: 0, 1 or 2 halves.
    SpinModel model_;
    std::map<int, Network> networks_; ///< By size.
};

} // namespace tightrope

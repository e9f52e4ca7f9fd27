#pragma once

#include <tightrope/core/random.h>
#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// Simulated annealing, in ever longer runs. It suits dense and frustrated models, in which every
/// neighbourhood that could be solved exactly is too small to leave a local optimum.
class Annealing {
public:
    /// The problem must have no diagrams, and the incumbent an assignment. All must outlive it.
    Annealing(const Problem& problem, Incumbent& incumbent, Effort& effort);

    /// Goes on until `effort` has spent this much.
    void advance(double until);

private:
    double softened(double score) const { return score == forbidden ? penalty_ : score; }
    double& field(int variable, int state) {
        return fields_[coordinates_.variableOffset(variable) + state];
    }
    void move(int variable, int state);
    void sweep(double temperature);
    double typicalLoss();

    const Problem& problem_;
    const Coordinates& coordinates_;
    Incumbent& incumbent_;
    Effort& effort_;
    double penalty_; ///< Stands for a forbidden entry, so that sums can be undone.
    Assignment current_;
    std::vector<double> fields_; ///< By state: its score, given the others' current states.
    std::vector<double> exponentialDraws_;
    Random random_{0};
    double unit_ = 0;
    int runs_ = 0;
    int sweepsInRun_;
    int sweepsDone_ = 0;
    double moveWork_ = 0;
};

} // namespace tightrope

#pragma once

#include <tightrope/inference/dual/ascent.h>
#include <tightrope/inference/effort.h>
#include <tightrope/inference/exact/score_lattice.h>
#include <tightrope/inference/results.h>
#include <tightrope/inference/tables/sub_problem.h>

namespace tightrope {

/// The best assignment so far, and the steps that every stage of a search takes against it.
class Incumbent {
public:
    /// Only assignments above `floor` are of interest.
    Incumbent(const Problem& problem, double floor, Effort& effort);
    /// A copy for a search that counts its own work.
    Incumbent(const Incumbent& other, Effort& effort);

    double value() const { return value_; }
    /// Empty until one beats the floor.
    const std::optional<Assignment>& assignment() const { return assignment_; }
    void offer(Assignment assignment);
    /// The same, but first gives it the incumbent's states in every part where those do better.
    void combine(Assignment assignment);
    /// Takes the other's assignment, even if it is no better.
    void adopt(const Incumbent& other);
    /// Whether nothing under this bound could be better by more than the tolerance.
    bool settles(double bound) const { return bound <= cutoff_; }
    /// The highest bound that is settled.
    double cutoff() const { return cutoff_; }
    const ScoreLattice& lattice() const { return lattice_; }

    struct Assessment {
        double bound;
        Assignment guess;
    };

    /// Sweeps, and offers the decoded assignment.
    Assessment sweep(Ascent& ascent, DualPoint& dual, int sweeps);
    /// Rules out the states that cannot beat the incumbent, and gives each state's bound.
    std::vector<double> prune(DualPoint& dual, double bound, StateMask& mask);
    /// Solves a part by elimination if that fits in `allowance`, which it draws on.
    std::optional<ScoredAssignment> eliminateWithin(const Problem& part, double& allowance);

private:
    void setValue(double value);

    const Problem& problem_;
    Effort& effort_;
    double scale_;
    ScoreLattice lattice_;
    double value_ = forbidden;
    double cutoff_ = forbidden;
    std::optional<Assignment> assignment_;
};

} // namespace tightrope

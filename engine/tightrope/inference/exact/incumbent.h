#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/dual/ascent.h>
#include <tightrope/inference/results.h>
#include <tightrope/inference/tables/sub_problem.h>

namespace tightrope {

/// What one exact search has cost so far, nested searches included, as an estimate of its table
/// operations. The search steers by this estimate and not by the clock, so that it takes the same
/// steps on every machine.
struct Effort {
    const RunControl& control;
    StageTimes& stages; ///< Only for the report.
    double limit = 0;   ///< 0 means none.
    double spent = 0;

    bool isExhausted() const { return (limit > 0 && spent > limit) || control.shouldStop(); }
    /// As much of `wanted` as the limit leaves.
    double afford(double wanted) const {
        return limit > 0 ? std::min(wanted, limit - spent) : wanted;
    }
};

/// The best assignment so far, and the steps that every stage of a search takes against it.
class Incumbent {
public:
    /// Only assignments above `floor` are of interest.
    Incumbent(const Problem& problem, double floor, Effort& effort);

    double value() const { return value_; }
    /// Empty until one beats the floor.
    const std::optional<Assignment>& assignment() const { return assignment_; }
    void offer(Assignment assignment);
    /// Whether nothing under this bound could be better by more than the tolerance.
    bool settles(double bound) const;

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
    const Problem& problem_;
    Effort& effort_;
    double scale_;
    double value_;
    std::optional<Assignment> assignment_;
};

} // namespace tightrope

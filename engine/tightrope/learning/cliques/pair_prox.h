#pragma once

#include <tightrope/core/run_control.h>

#include <span>
#include <vector>

namespace tightrope {

/// A proximal step on the relaxation of on-or-off labels. It maximises, over their marginals q,
///     the sum of field * q  +  the sum of weight * (the pair's best marginal, given q)
///     -  curvature / 2 * |q - start|^2.
class PairProx {
public:
    /// Begins a problem, without pairs.
    void reset(std::span<const double> start, std::span<const double> fields, double curvature);
    void addField(int label, double field);
    /// The weight is that of both being on, and is not 0.
    void addPair(int first, int second, double weight);
    /// Stops once the step has most of the gain that it can have. False if it is stopped first.
    bool solve(const RunControl& control);

    double marginal(int label) const { return clipped_[label] + 0.5; }
    /// What the step adds to the score, without the quadratic term.
    double gain() const { return curvature_ * gain_; }
    /// No point scores more than this above the start.
    double gapAtStart() const;

private:
    /// All in units of the curvature.
    struct Pair {
        int first;
        int second;
        double sign;
        double capacity;
        double flow;
    };

    void relax(Pair& pair);
    /// Sets the step and its gain, and lists the pairs whose flows are still in play. Returns the
    /// duality gap of the proximal problem.
    double evaluate();

    double curvature_ = 1;
    /// These hold marginals less one half.
    std::vector<double> start_;
    std::vector<double> unclipped_;
    std::vector<double> clipped_;
    std::vector<double> fields_;
    std::vector<Pair> pairs_;
    std::vector<int> inPlay_;
    double variationAtStart_ = 0;
    double gain_ = 0;
    double squaredStep_ = 0;
};

} // namespace tightrope

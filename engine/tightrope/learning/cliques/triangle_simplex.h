#pragma once

#include <tightrope/core/run_control.h>

#include <array>
#include <span>
#include <vector>

namespace tightrope {

/// Maximises a linear function of the correlations between a few spins, subject to every triangle
/// inequality: the metric polytope. Pairs are in the order of everyPair().
class TriangleSimplex {
public:
    /// False if it was stopped, or if ties or rounding kept it from finishing.
    bool solve(int spins, std::span<const double> gains, const RunControl& control);

    std::span<const double> correlations() const { return point_; }
    /// Evaluated from the multipliers, so it holds whatever the pivots lost to rounding.
    double upperBound(std::span<const double> gains) const;
    /// In table operations.
    double work() const { return work_; }

private:
    /// The sum of sign times correlation is at most 1. A bound on one pair has two signs of 0.
    struct Inequality {
        std::array<int, 3> pairs{};
        std::array<double, 3> signs{};
    };

    /// Returns by how much it is violated.
    double findMostViolated(Inequality& found) const;
    bool pivot(const Inequality& entering, double violation);

    int spins_ = 0;
    int size_ = 0;
    std::vector<Inequality> basis_; ///< Those that the point meets exactly.
    std::vector<double> inverse_;   ///< Of their matrix, with a row for each pair.
    std::vector<double> multipliers_;
    std::vector<double> point_;
    std::vector<double> row_;
    double work_ = 0;
};

} // namespace tightrope

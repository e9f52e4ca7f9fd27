#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope::ui {

/// The strongest factor that joins each pair of variables.
class PairFactors {
public:
    static constexpr int mostVariables = 1000;

    explicit PairFactors(const FactorGraph& graph);

    /// -1 if there is none.
    int between(int first, int second) const { return factors_[first * count_ + second]; }
    /// The spread of its scores, as a share of the largest. A factor that forbids anything has 1,
    /// and one that is switched off has 0.
    double strength(int factor) const { return strengths_[factor]; }

private:
    int count_;
    std::vector<int> factors_;
    std::vector<double> strengths_;
};

} // namespace tightrope::ui

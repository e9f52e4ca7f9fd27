#pragma once

#include <tightrope/core/run_control.h>

#include <span>

namespace tightrope {

/// Pairwise models of one structure, each with its true labelling, as flat arrays.
struct PairwiseBatch {
    int examples = 0;
    int variables = 0;
    int states = 0;
    std::span<const int> edges;      ///< Two variables each. A pair may repeat, in either order.
    std::span<const double> unaries; ///< By example, variable and state.
    /// By example, edge, the first variable's state and the second's. The two flags below each drop
    /// an axis.
    std::span<const double> tables;
    bool examplesShareTables = false;
    bool edgesShareTable = false;
    std::span<const int> truths; ///< By example and variable.
};

/// Where relaxedHinge() puts its results. Each example has its own gradient, even of shared tables.
struct HingeOutput {
    std::span<double> values;
    std::span<double> unaryGradients;
    std::span<double> tableGradients;
};

/// Each example's hinge over the local polytope (Lh in the manual), and its subgradient with
/// respect to the scores: the loss-augmented marginals less the truth's. Throws Error for arrays
/// that do not fit, for a truth that the scores forbid, and if it is stopped.
void relaxedHinge(const PairwiseBatch& batch, const HingeOutput& output,
                  const RunControl& control = {});

} // namespace tightrope

#pragma once

#include <tightrope/bounds/bound_report.h>

#include <map>
#include <string_view>

namespace tightrope {

/// How many examples have each value.
using ValueCounts = std::map<double, double>;

/// The numbers that bounds are made from. Each bound reads only those in its formula.
struct BoundInputs {
    double examples = 0;  ///< m; for "held-out", the held-out examples.
    double empirical = 0; ///< The mean loss on those examples that the bound starts from.
    double delta = 0.05;
    double runs = 1; ///< J: choosing among runs by their bounds costs delta / J each.

    double dimension = 0;    ///< d, the number of weights.
    double featureBound = 0; ///< B: no feature vector is longer.
    double radius = 0;       ///< R: no weight vector is longer.
    double states = 2;       ///< k, the most states of a variable.
    double checkpoints = 1;  ///< K, the planned checkpoints that share delta.
    double seenShare = 0;    ///< Of the held-out inputs, those that are not fresh.
    /// j: the j-th look that was not planned takes 1 / (j (j + 1)) of a checkpoint's share of
    /// delta. It is 0 at a planned checkpoint.
    double look = 0;
    bool binaryPairwise = false; ///< Whether the integrality distance is at most 1/2 anyway.

    double parts = 0;       ///< l, the parts that occur in the sample.
    double squaredNorm = 0; ///< q, of the weights.
    double beta = 0.5;      ///< A proposal has distortion 1 with chance at least 1 - beta.
    double nonZeros = 0;    ///< s, the weights that are not 0.
    double logOutputs = 0;  ///< ln r, where no example has more than r outputs.

    double divergence = 0; ///< KL, of the noisy weights from the noise alone.
    double eta = 0;        ///< The chance that some part's noise passes alpha.
    double draws = 0;      ///< N, of an example, noisy weights and proposals.
    double scales = 1;     ///< The values of alpha that were tried on such draws.

    double largest = 1; ///< No example has a larger loss.
    /// The losses themselves. Without them "anytime" assumes the worst that the mean and the
    /// largest allow.
    const ValueCounts* values = nullptr;
};

/// Numbers alone check no condition, so this is a diagnostic. boundsAt() checks them against a run.
/// Throws Error for an unknown name, or for inputs at which the bound is undefined.
BoundReport evaluateBound(std::string_view name, const BoundInputs& inputs);

/// The same bound with another number of examples and all else equal; nothing where undefined.
std::optional<double> boundWithExamples(const BoundReport& report, double examples);
/// The fewest examples that bring it under `target`, all else equal; nothing if no number does.
std::optional<double> examplesNeeded(const BoundReport& report, double target);
/// The fewest with which it is not vacuous.
std::optional<double> examplesNeeded(const BoundReport& report);

} // namespace tightrope

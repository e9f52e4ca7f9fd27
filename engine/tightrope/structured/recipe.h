#pragma once

#include <tightrope/structured/dataset.h>
#include <tightrope/structured/outputs/element.h>

namespace tightrope {

class Family;

/// How a dataset was generated. Its features are fixed beforehand, so its bounds can be guarantees.
struct Recipe {
    /// B: no feature vector is longer, for any input and any point of the local polytope.
    /// A drawn graph's follows from its groups of factors instead.
    std::optional<double> featureBound;
    /// Whether a few weights serve all factors: one for each column of a graph of spins, or one for
    /// each group of factors of `graph`.
    bool tiesWeights = false;
    std::shared_ptr<const FactorGraph>
        graph; ///< The user's model, if labellings were drawn from it.

    /// The rest is for generated trees, DAGs and sets.
    std::shared_ptr<const Family> family;
    OutputShape shape;
    std::optional<double> fittedBeta; ///< Chooses the number of proposals in place of the family's.
    std::vector<double> trueWeights;  ///< What chose the true outputs.
    std::shared_ptr<const void> listedOutputs; ///< From keepOutputsListed().
};

/// While this is held, the outputs of that shape are enumerated at most once.
std::shared_ptr<const void> keepOutputsListed(const OutputShape& shape);

} // namespace tightrope

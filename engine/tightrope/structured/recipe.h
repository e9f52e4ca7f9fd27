#pragma once

#include <tightrope/structured/dataset.h>

namespace tightrope {

/// How a dataset was generated. Its features are fixed beforehand, so its bounds can be guarantees.
struct Recipe {
    enum class Model {
        Spins,      ///< Graphs of -1 and +1: one weight for each node and each edge column.
        Tables,     ///< Ordinary graph data.
        DrawnGraph, ///< One weight for the observations, and one for each group of factors.
        Trees,
        Dags,
        Sets,
    };

    Model model = Model::Tables;
    /// B: no feature vector is longer, for any input and any point of the local polytope.
    /// A drawn graph's follows from its groups instead.
    std::optional<double> featureBound;
    std::shared_ptr<const FactorGraph> graph;  ///< DrawnGraph only.
    int size = 0;                              ///< The nodes of a tree or DAG; the items of sets.
    int limit = 0;                             ///< A DAG's most parents; a set's size.
    std::vector<double> trueWeights;           ///< What labelled the outputs; otherwise empty.
    std::shared_ptr<const void> listedOutputs; ///< From keepOutputsListed().
};

/// While this is held, the outputs of the recipe's space are enumerated at most once.
std::shared_ptr<const void> keepOutputsListed(const Recipe& recipe);

/// Whether "NAME" or "NAME:SIZES" generates data of the kind DataKind::Outputs.
bool generatesOutputs(std::string_view name);

} // namespace tightrope

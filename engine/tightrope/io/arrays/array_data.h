#pragma once

#include <tightrope/structured/dataset.h>

/// Datasets from arrays that another program holds in memory.
namespace tightrope {

/// A matrix of features: compressed sparse rows, or dense rows if `starts` is empty.
struct FeatureMatrix {
    int columns = 0;
    std::span<const double> values;
    std::span<const int> starts;  ///< Where each row begins in `values`, and the last one ends.
    std::span<const int> indices; ///< The column of each value.
};

/// All examples, one after another.
struct ArrayData {
    std::string kind; ///< "multi-label", "sequences" or "graphs".
    std::string name;
    FeatureMatrix nodes;
    std::span<const int> nodeCounts; ///< By example.
    std::span<const int> edges;      ///< Two nodes each, numbered within their example.
    std::span<const int> edgeCounts; ///< By example; empty if there are no edges.
    FeatureMatrix edgeFeatures;      ///< A row for each edge, or no columns.
    std::vector<std::string> labelNames;
    std::span<const int> labels;     ///< As in Example; empty if there are none.
    std::span<const double> weights; ///< By example; empty if all are 1.
};

/// The data counts as sparse if over nine tenths of its features are 0, however they are stored.
/// Throws Error if the arrays do not fit each other, or the dataset is not valid.
Dataset datasetFromArrays(const ArrayData& arrays);

} // namespace tightrope

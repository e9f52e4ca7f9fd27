#pragma once

#include <tightrope/structured/feature_map.h>

/// The models whose examples are factor graphs.
namespace tightrope {

/// The score is the sum of y_i (w_i . x) over labels and y_i y_j w_ij over edges. The weights run
/// label by label, each bias last, and then edge by edge.
std::shared_ptr<const GraphSet> makeMultiLabelSet(const FeatureMap& map, const Dataset& data,
                                                  const StopCheck& checkStop);
/// The spanning tree of most mutual information between labels, two labels an edge.
std::vector<int> chowLiuTree(const Dataset& train, const StopCheck& checkStop = {});

/// Chains and graphs: a weight for each node feature and label, and each edge feature and pair.
std::shared_ptr<const GraphSet> makeNodeEdgeSet(const FeatureMap& map, const Dataset& data,
                                                const StopCheck& checkStop);
/// The same sequences, with built-in features of each word and its neighbours as named columns,
/// and with an edge from a capitalised word to each of its next few mentions.
Dataset withWordFeatures(const Dataset& data, const StopCheck& checkStop = {});

/// Generated data whose few weights are shared among many factors.
std::shared_ptr<const GraphSet> makeTiedSet(const FeatureMap& map, const Dataset& data);

} // namespace tightrope

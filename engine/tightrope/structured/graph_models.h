#pragma once

#include <tightrope/structured/encoding.h>

/// The models behind encodeGraphs().
namespace tightrope {

/// The score is the sum of y_i (w_i . x) over labels and y_i y_j w_ij over edges. The weights run
/// label by label, each bias last, and then edge by edge.
std::shared_ptr<const GraphSet> makeMultiLabelSet(const Encoding& encoding, const Dataset& data,
                                                  const StopCheck& checkStop);
/// The spanning tree of most mutual information between labels, two labels an edge.
std::vector<int> chowLiuTree(const Dataset& train, const StopCheck& checkStop = {});

/// Chains and graphs: a weight for each node feature and label, and each edge feature and pair.
std::shared_ptr<const GraphSet> makeNodeEdgeSet(const Encoding& encoding, const Dataset& data,
                                                const StopCheck& checkStop);
/// The same sequences, with built-in features of each word and its neighbours as named columns.
Dataset withWordFeatures(const Dataset& data, const StopCheck& checkStop = {});

/// Generated data whose few weights are shared among many factors.
std::shared_ptr<const GraphSet> makeTiedSet(const Encoding& encoding, const Dataset& data);
/// The groups that share a weight in a drawn graph: factors named alike but for a final number,
/// and otherwise those of one arity.
struct FactorGroups {
    std::vector<std::string> names;
    std::vector<int> groupOf; ///< For each factor; -1 if its finite scores are all equal.
};
FactorGroups groupFactors(const FactorGraph& graph);

/// For each of `names`, its index among `known`, or `unseenLabel`.
std::vector<int> matchLabels(const std::vector<std::string>& names,
                             const std::vector<std::string>& known);

} // namespace tightrope

#pragma once

#include <tightrope/structured/column_map.h>
#include <tightrope/structured/graph_set.h>
#include <tightrope/structured/stop_check.h>
#include <tightrope/structured/tag_rules.h>

namespace tightrope {

/// Which of an example's variables are joined.
enum class Structure { Full, Tree, None, Chain, Graph, Parse, SkipChain };

inline constexpr std::array<std::string_view, 7> structureNames{
    "full", "tree", "none", "chain", "graph", "parse", "skip-chain"};

/// All that is learnt from a training set before the weights. With it and the weights, new data
/// can be labelled. Each task fills in the parts that it needs.
struct FeatureMap {
    std::string task; ///< The name of the Task that fitted it.
    Structure structure = Structure::None;
    bool words = false; ///< Whether a sequence's features are made from its tokens.
    SpanScheme spans = SpanScheme::None; ///< The rules that a tagger's answers keep.
    std::vector<std::string> labelNames;
    std::vector<std::vector<std::string>> labelValues; ///< As in Dataset.
    ColumnMap nodes;
    ColumnMap edges;
    std::vector<int> labelTree;    ///< The Chow-Liu tree's edges, two labels each.
    std::vector<std::string> tags; ///< The parts of speech that a parser knows.

    std::string toBytes() const;
    /// Throws Error if they are damaged.
    static FeatureMap fromBytes(std::string_view bytes);
};

/// For each of `names`, its index among `known`, or `unseenLabel`.
std::vector<int> matchLabels(const std::vector<std::string>& names,
                             const std::vector<std::string>& known);

} // namespace tightrope

#pragma once

#include <tightrope/structured/column_map.h>
#include <tightrope/structured/graph_set.h>
#include <tightrope/structured/stop_check.h>

namespace tightrope {

enum class Structure { Full, Tree, None, Chain, Graph, Parse };

/// All that is learnt from a training set before the weights. With it and the weights, new data
/// can be labelled.
struct Encoding {
    DataKind kind = DataKind::MultiLabel;
    Structure structure = Structure::None;
    bool words = false; ///< Whether a sequence's features are made from its tokens.
    std::vector<std::string> labelNames;
    ColumnMap nodes;
    ColumnMap edges;
    std::vector<int> labelTree;    ///< The Chow-Liu tree's edges, two labels each.
    std::vector<std::string> tags; ///< Those that a parser knows.
    bool tied = false;             ///< Whether the data's recipe, not its columns, gives features.

    std::string toBytes() const;
    /// Throws Error if they are damaged.
    static Encoding fromBytes(std::string_view bytes);
};

/// A run that has started gives its `labelTree`, since ties allow several trees.
Encoding fitEncoding(const Dataset& train, Structure structure, Scaling scaling,
                     const StopCheck& checkStop = {}, std::vector<int> labelTree = {});

/// Throws Error if the data is not of the kind that the encoding was fitted on.
void checkKind(const Encoding& encoding, const Dataset& data);
/// Not for parses or generated outputs, which have no factor graphs.
std::shared_ptr<const GraphSet> encodeGraphs(const Encoding& encoding, const Dataset& data,
                                             const StopCheck& checkStop = {});

/// What the training-set bounds need to know about a model's features.
struct FeatureFacts {
    double dimension = 0; ///< Counts the columns that got no weights too.
    double bound = 0;     ///< B
    bool boundKnown = false;
    bool fixed = false;
};

FeatureFacts featureFacts(const Encoding& encoding, const Dataset& train, const GraphSet& graphs);

} // namespace tightrope

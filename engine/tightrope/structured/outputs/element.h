#pragma once

#include <compare>

namespace tightrope {

/// One piece of an output, for drawing. An arc runs `from` a node `to` another, both from 0, with
/// -1 for a sentence's root. A set's item is both; a labelling gives variable `to` the state
/// `from`.
struct Element {
    int from = 0;
    int to = 0;

    auto operator<=>(const Element& other) const = default;
};

enum class OutputKind { Tree, Dag, Set, Parse, Labelling };

/// What the outputs of one example are.
struct OutputShape {
    OutputKind kind = OutputKind::Labelling;
    int nodes = 0; ///< The nodes, items, words or variables.
    int limit = 0; ///< The most parents of a node, or the size of a set.

    auto operator<=>(const OutputShape& other) const = default;
};

} // namespace tightrope

#pragma once

#include <tightrope/core/lists.h>

#include <cstdint>
#include <functional>
#include <memory>

namespace tightrope {

/// A decision diagram: a layered graph whose paths are the allowed entries of a wide factor. Each
/// layer reads one variable. States that the layer treats alike share a *label*, and a node has at
/// most one arc for each label, so an assignment has at most one path.
///
/// Nodes are numbered layer by layer, from the root, 0, to the one sink. Arcs are in the order of
/// the nodes that they leave, and each lies on a path from the root to the sink.
struct Diagram {
    struct Arc {
        int from;
        int to;
        int label;
    };
    struct Layer {
        int firstNode;
        int labelCount;
        int labelList;
    };

    std::vector<Arc> arcs;
    std::vector<int> firstArcs; ///< By node. The sink's is the number of arcs.
    std::vector<Layer> layers;  ///< With one more after the last, which holds the sink.
    Lists labelLists;

    int layerCount() const { return static_cast<int>(layers.size()) - 1; }
    int nodeCount() const { return static_cast<int>(firstArcs.size()); }
    int arcCount() const { return static_cast<int>(arcs.size()); }
    int firstArcOf(int layer) const { return firstArcs[layers[layer].firstNode]; }
    /// By state.
    std::span<const int> labels(int layer) const { return labelLists[layers[layer].labelList]; }
    /// The arc that leaves a node with this label, or -1.
    int follow(int node, int label) const {
        for (int arc = firstArcs[node]; arc < firstArcs[node + 1]; ++arc) {
            if (arcs[arc].label == label) {
                return arc;
            }
        }
        return -1;
    }
};

/// An assignment scores the constant plus the scores of the arcs on its path.
struct ScoredDiagram {
    std::shared_ptr<const Diagram> shape; ///< Null if no variable matters.
    std::vector<int> variables;           ///< By layer.
    std::vector<double> scores;           ///< By arc.
    double constant = 0;
};

/// A machine that reads variables one at a time, and remembers one number between them.
struct DiagramRecipe {
    struct Move {
        std::int64_t memory;
        double score; ///< `forbidden` if there is no such move.
    };

    std::vector<int> variables; ///< By step.
    /// For each state of a step's variable, what the machine reads if the variable takes it.
    std::function<std::vector<std::int64_t>(int step)> symbols;
    std::function<Move(int step, std::int64_t memory, std::int64_t symbol)> move;
    /// The score of stopping with this memory, if it is not always 0.
    std::function<double(std::int64_t memory)> finish;
    std::int64_t start = 0;
};

/// The diagram of the machine's runs, with equal nodes merged and without the variables that have
/// only one symbol. It draws on `arcsLeft`, and throws Error when that runs out.
ScoredDiagram buildDiagram(const DiagramRecipe& recipe, std::int64_t& arcsLeft);

/// Throws the Error for a factor whose diagrams would be too large.
[[noreturn]] void refuseDiagram();

} // namespace tightrope

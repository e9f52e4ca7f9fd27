#pragma once

#include <tightrope/model/problem.h>

namespace tightrope {

/// The best paths through a problem's diagrams, when each label adds a weight to its arcs' scores.
/// It keeps the best score to and from every node, and redoes only what a changed weight touches,
/// so going through a diagram's layers in order costs two sweeps over its arcs.
///
/// `weights` holds the labels of all layers. A weight that is NaN rules its label out.
class PathScores {
public:
    /// The problem must outlive it.
    explicit PathScores(const Problem& problem);

    /// To be called whenever a layer's weights change.
    void forgetLayer(const Coordinates::Layer& layer) {
        Progress& progress = progress_[layer.diagram];
        progress.forwardTo = std::min(progress.forwardTo, layer.index);
        progress.backwardFrom = std::max(progress.backwardFrom, layer.index + 1);
    }
    void forgetDiagram(int diagram);

    double best(int diagram, const double* weights);
    /// For each label of a layer, the best path that takes it, less that label's own weight.
    void bestThrough(const Coordinates::Layer& layer, const double* weights, double* out);
    /// By node, the best score from there to the sink.
    std::span<const double> bestFromNodes(int diagram, const double* weights);

private:
    struct Progress {
        int firstNode;
        int forwardTo;    ///< The best scores from the root are known up to this layer's nodes,
        int backwardFrom; ///< and those to the sink from this layer's on.
    };

    void sweepForwards(int diagram, int toLayer, const double* weights);
    void sweepBackwards(int diagram, int toLayer, const double* weights);

    const Problem* problem_;
    std::vector<Progress> progress_;
    std::vector<double> forward_;
    std::vector<double> backward_;
};

/// The same, for callers that rule states out and allow them again.
class MaskedPaths {
public:
    /// The weights start as given, or as 0.
    explicit MaskedPaths(const Problem& problem, std::span<const double> weights = {});

    /// From now on, paths may take only those of the variable's states that `isAllowed` accepts.
    void allow(int variable, const auto& isAllowed) {
        for (const int index : coordinates_.layersOf(variable)) {
            const Coordinates::Layer& layer = coordinates_.layers()[index];
            scratch_.assign(layer.labelCount, forbidden);
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                if (isAllowed(state)) {
                    scratch_[layer.labels[state]] = given_[layer.labelOffset + layer.labels[state]];
                }
            }
            takeWeights(layer);
        }
    }
    void fix(int variable, int chosen) {
        allow(variable, [chosen](int state) { return state == chosen; });
    }

    /// By label, as PathScores gives it. It lasts until the next call.
    std::span<const double> bestThrough(const Coordinates::Layer& layer);

private:
    void takeWeights(const Coordinates::Layer& layer);

    const Coordinates& coordinates_;
    PathScores paths_;
    std::vector<double> given_;
    std::vector<double> weights_;
    std::vector<double> scratch_;
};

} // namespace tightrope

#include <tightrope/inference/tables/path_scores.h>

#include <tightrope/inference/tables/max_plus.h>
#include <tightrope/model/wide/diagram.h>

#include <algorithm>

namespace tightrope {

PathScores::PathScores(const Problem& problem) : problem_(&problem) {
    int nodes = 0;
    for (const Coordinates::PlacedDiagram& diagram : problem.coordinates->diagrams()) {
        progress_.push_back({nodes, 0, diagram.shape->layerCount()});
        nodes += diagram.shape->nodeCount();
    }
    forward_.assign(nodes, 0);
    backward_.assign(nodes, 0);
}

void PathScores::forgetDiagram(int diagram) {
    progress_[diagram].forwardTo = 0;
    progress_[diagram].backwardFrom =
        problem_->coordinates->diagrams()[diagram].shape->layerCount();
}

void PathScores::sweepForwards(int diagram, int toLayer, const double* weights) {
    const Coordinates& coordinates = *problem_->coordinates;
    const Coordinates::PlacedDiagram& placed = coordinates.diagrams()[diagram];
    const Diagram& shape = *placed.shape;
    const double* scores = &problem_->scores[placed.offset];
    double* best = &forward_[progress_[diagram].firstNode];
    for (int& layer = progress_[diagram].forwardTo; layer < toLayer; ++layer) {
        const double* own = weights + coordinates.layers()[placed.firstLayer + layer].labelOffset;
        std::fill(best + shape.layers[layer + 1].firstNode,
                  best + shape.layers[layer + 2].firstNode, forbidden);
        for (int arc = shape.firstArcOf(layer), end = shape.firstArcOf(layer + 1); arc < end;
             ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            best[to] = maxplus::larger(best[from] + scores[arc] + own[label], best[to]);
        }
    }
}

void PathScores::sweepBackwards(int diagram, int toLayer, const double* weights) {
    const Coordinates& coordinates = *problem_->coordinates;
    const Coordinates::PlacedDiagram& placed = coordinates.diagrams()[diagram];
    const Diagram& shape = *placed.shape;
    const double* scores = &problem_->scores[placed.offset];
    double* best = &backward_[progress_[diagram].firstNode];
    for (int& layer = progress_[diagram].backwardFrom; layer > toLayer;) {
        --layer;
        const double* own = weights + coordinates.layers()[placed.firstLayer + layer].labelOffset;
        std::fill(best + shape.layers[layer].firstNode, best + shape.layers[layer + 1].firstNode,
                  forbidden);
        for (int arc = shape.firstArcOf(layer), end = shape.firstArcOf(layer + 1); arc < end;
             ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            best[from] = maxplus::larger(best[to] + scores[arc] + own[label], best[from]);
        }
    }
}

double PathScores::best(int diagram, const double* weights) {
    return bestFromNodes(diagram, weights)[0];
}

std::span<const double> PathScores::bestFromNodes(int diagram, const double* weights) {
    sweepBackwards(diagram, 0, weights);
    return std::span(backward_).subspan(
        progress_[diagram].firstNode,
        problem_->coordinates->diagrams()[diagram].shape->nodeCount());
}

void PathScores::bestThrough(const Coordinates::Layer& layer, const double* weights, double* out) {
    const Progress& progress = progress_[layer.diagram];
    if (progress.forwardTo < layer.index) {
        sweepForwards(layer.diagram, layer.index, weights);
    }
    if (progress.backwardFrom > layer.index + 1) {
        sweepBackwards(layer.diagram, layer.index + 1, weights);
    }
    const Coordinates::PlacedDiagram& placed = problem_->coordinates->diagrams()[layer.diagram];
    const Diagram& shape = *placed.shape;
    const double* scores = &problem_->scores[placed.offset];
    const double* before = &forward_[progress.firstNode];
    const double* after = &backward_[progress.firstNode];
    std::fill_n(out, layer.labelCount, forbidden);
    for (int arc = shape.firstArcOf(layer.index), end = shape.firstArcOf(layer.index + 1);
         arc < end; ++arc) {
        const auto [from, to, label] = shape.arcs[arc];
        out[label] = maxplus::larger(before[from] + scores[arc] + after[to], out[label]);
    }
}

MaskedPaths::MaskedPaths(const Problem& problem, std::span<const double> weights)
    : coordinates_(*problem.coordinates), paths_(problem), given_(coordinates_.labelCount(), 0) {
    std::ranges::transform(weights, given_.begin(),
                           [](double weight) { return maxplus::larger(weight, forbidden); });
    weights_ = given_;
}

void MaskedPaths::takeWeights(const Coordinates::Layer& layer) {
    if (!std::equal(scratch_.begin(), scratch_.end(), &weights_[layer.labelOffset])) {
        std::ranges::copy(scratch_, &weights_[layer.labelOffset]);
        paths_.forgetLayer(layer);
    }
}

std::span<const double> MaskedPaths::bestThrough(const Coordinates::Layer& layer) {
    scratch_.resize(layer.labelCount);
    paths_.bestThrough(layer, weights_.data(), scratch_.data());
    return scratch_;
}

} // namespace tightrope

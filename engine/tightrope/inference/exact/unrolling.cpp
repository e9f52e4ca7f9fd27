#include <tightrope/inference/exact/unrolling.h>

#include <tightrope/model/wide/diagram.h>

#include <algorithm>

namespace tightrope {
namespace {

int widthAt(const Diagram& shape, int layer) {
    return layer == shape.layerCount()
               ? 1
               : shape.layers[layer + 1].firstNode - shape.layers[layer].firstNode;
}

} // namespace

std::optional<Coordinates> unrolledCoordinates(const Coordinates& coordinates, double mostEntries) {
    double entries = coordinates.unsharedSize();
    std::vector<int> states = coordinates.stateCounts();
    std::vector<std::vector<int>> scopes;
    for (int scope = 0; scope < coordinates.scopeCount() && entries <= mostEntries; ++scope) {
        scopes.emplace_back(coordinates.scope(scope).begin(), coordinates.scope(scope).end());
    }
    for (const Coordinates::Layer& layer : coordinates.layers()) {
        const Diagram& shape = *coordinates.diagrams()[layer.diagram].shape;
        entries += 1.0 * coordinates.states(layer.variable) * widthAt(shape, layer.index) *
                   widthAt(shape, layer.index + 1);
        std::vector<int>& scope = scopes.emplace_back(1, layer.variable);
        if (layer.index > 0) {
            scope.push_back(static_cast<int>(states.size()) - 1);
        }
        if (layer.index + 1 < shape.layerCount()) {
            scope.push_back(static_cast<int>(states.size()));
            states.push_back(widthAt(shape, layer.index + 1));
        }
    }
    return entries <= mostEntries ? std::optional(Coordinates(std::move(states), scopes))
                                  : std::nullopt;
}

Problem unrolledProblem(const Problem& problem) {
    const Coordinates& coordinates = *problem.coordinates;
    const auto shape =
        std::make_shared<const Coordinates>(unrolledCoordinates(coordinates, -forbidden).value());
    Problem unrolled{shape, std::vector<double>(shape->size(), 0), problem.constant};
    std::copy_n(problem.scores.begin(), coordinates.variableEntries(), unrolled.scores.begin());
    int scope = 0;
    for (; scope < coordinates.scopeCount(); ++scope) {
        std::ranges::copy(coordinates.ofScope(problem.scores, scope),
                          &unrolled.scores[shape->scopeOffset(scope)]);
    }
    for (const Coordinates::Layer& layer : coordinates.layers()) {
        const Coordinates::PlacedDiagram& placed = coordinates.diagrams()[layer.diagram];
        const Diagram& diagram = *placed.shape;
        const int firstFrom = diagram.layers[layer.index].firstNode;
        const int firstTo = diagram.layers[layer.index + 1].firstNode;
        double* row = &unrolled.scores[shape->scopeOffset(scope)];
        std::fill_n(row, shape->scopeSize(scope++), forbidden);
        for (int state = 0; state < coordinates.states(layer.variable); ++state) {
            for (int node = firstFrom; node < firstTo; ++node) {
                if (const int arc = diagram.follow(node, layer.labels[state]); arc >= 0) {
                    row[diagram.arcs[arc].to - firstTo] = problem.scores[placed.offset + arc];
                }
                row += widthAt(diagram, layer.index + 1);
            }
        }
    }
    return unrolled;
}

} // namespace tightrope

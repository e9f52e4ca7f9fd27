#include <tightrope/inference/dual/lp_workspace.h>

#include <tightrope/model/wide/diagram.h>

#include <algorithm>

namespace tightrope {

LpWorkspace::LpWorkspace(const RegionGraph& graph)
    : marginals(graph.entryCount(), 0), columnStatuses(graph.entryCount(), BasisStatus::Unknown),
      rowStatuses(graph.messageCount() + graph.variableCount() + graph.arcCount(),
                  BasisStatus::Unknown),
      rowNumbers(graph.messageCount(), -1), included(graph.regionCount(), 0), graph_(graph),
      active_(graph.coordinates().variableEntries(), 0),
      activeLabels_(graph.coordinates().labelCount(), 0), activeCounts_(graph.variableCount(), 0),
      sharedScopes_(graph.coordinates().sharedTables().empty() ? 0 : graph.regionCount()) {}

int LpWorkspace::activeLabelCount(const Coordinates::Layer& layer) const {
    const auto first = activeLabels_.begin() + layer.labelOffset;
    return static_cast<int>(std::count(first, first + layer.labelCount, 1));
}

bool LpWorkspace::activate(int variable, int state) {
    if (isActive(variable, state)) {
        return false;
    }
    active_[graph_.offset(variable) + state] = 1;
    ++activeCounts_[variable];
    for (const int index : graph_.coordinates().layersOf(variable)) {
        const Coordinates::Layer& layer = graph_.coordinates().layers()[index];
        activeLabels_[layer.labelOffset + layer.labels[state]] = 1;
    }
    return true;
}

bool LpWorkspace::activateEverything() {
    if (activeCounts_ == graph_.coordinates().stateCounts()) {
        return false;
    }
    activeCounts_ = graph_.coordinates().stateCounts();
    std::ranges::fill(active_, 1);
    std::ranges::fill(activeLabels_, 1);
    return true;
}

std::vector<double> LpWorkspace::bestActiveFromNodes(const DualPoint& dual, int diagram) const {
    const Coordinates::PlacedDiagram& placed = graph_.coordinates().diagrams()[diagram];
    const Diagram& shape = *placed.shape;
    std::vector<double> best(shape.nodeCount(), forbidden);
    best.back() = 0;
    for (int index = shape.layerCount() - 1; index >= 0; --index) {
        const Coordinates::Layer& layer = graph_.coordinates().layers()[placed.firstLayer + index];
        for (int arc = shape.firstArcOf(index); arc < shape.firstArcOf(index + 1); ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            if (isActive(layer, label)) {
                best[from] = maxplus::larger(best[to] + dual.arcScore(layer, arc), best[from]);
            }
        }
    }
    return best;
}

LpWorkspace::SharedScope* LpWorkspace::sharedScope(int region) {
    if (!graph_.isShared(region)) {
        return nullptr;
    }
    if (!sharedScopes_[region]) {
        sharedScopes_[region] = std::make_unique<SharedScope>(
            SharedScope{std::vector<double>(graph_.size(region), 0),
                        std::vector(graph_.size(region), BasisStatus::Unknown)});
    }
    return sharedScopes_[region].get();
}

std::span<double> LpWorkspace::marginalsOf(int region) {
    SharedScope* shared = sharedScope(region);
    return shared != nullptr
               ? shared->marginals
               : std::span(marginals).subspan(graph_.offset(region), graph_.size(region));
}

std::span<BasisStatus> LpWorkspace::statusesOf(int region) {
    SharedScope* shared = sharedScope(region);
    return shared != nullptr
               ? shared->statuses
               : std::span(columnStatuses).subspan(graph_.offset(region), graph_.size(region));
}

/// With at most one open variable, a region's marginal follows from that variable's.
void LpWorkspace::completeRegion(int region) {
    const auto variables = graph_.variables(region);
    const auto isOpenVariable = [&](int variable) { return isOpen(variable); };
    const auto open = std::ranges::find_if(variables, isOpenVariable);
    if (open == variables.end()) {
        forEachActive(region, [&](int entry) { marginals[graph_.offset(region) + entry] = 1; });
    } else if (variables.size() > 1 && std::none_of(open + 1, variables.end(), isOpenVariable)) {
        const int stride = strideOf(*open, variables, graph_.coordinates().stateCounts());
        forEachActive(region, [&](int entry) {
            marginals[graph_.offset(region) + entry] =
                marginals[graph_.offset(*open) + entry / stride % graph_.size(*open)];
        });
    }
}

/// In a layer with one active label, what flows into a node flows on along that label.
void LpWorkspace::completeFlow(const Coordinates::PlacedDiagram& diagram) {
    const Diagram& shape = *diagram.shape;
    double* flows = &marginals[diagram.offset];
    std::vector<double> inflows(shape.nodeCount(), 0);
    inflows[0] = 1;
    for (int index = 0; index < shape.layerCount(); ++index) {
        const Coordinates::Layer& layer = graph_.coordinates().layers()[diagram.firstLayer + index];
        const bool wasSolved = isOpen(layer);
        for (int arc = shape.firstArcOf(index); arc < shape.firstArcOf(index + 1); ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            if (!wasSolved) {
                flows[arc] = isActive(layer, label) ? inflows[from] : 0;
            }
            inflows[to] += flows[arc];
        }
    }
}

Marginals LpWorkspace::point() {
    const Coordinates& coordinates = graph_.coordinates();
    for (int region = 0; region < graph_.regionCount(); ++region) {
        if (!graph_.isShared(region)) {
            completeRegion(region);
        }
    }
    for (const Coordinates::PlacedDiagram& diagram : coordinates.diagrams()) {
        completeFlow(diagram);
    }
    Marginals point(marginals.begin(), marginals.begin() + coordinates.size());
    if (!sharedScopes_.empty()) {
        addSharedJoints(coordinates, point,
                        [&](int scope) { return marginalsOf(graph_.variableCount() + scope); });
    }
    return point;
}

} // namespace tightrope

#include <tightrope/experiment/project/model_edits.h>

#include <tightrope/model/editing/factor_copier.h>
#include <tightrope/model/editing/state_edits.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Of values that go by variable, those of the part's variables. No values give none.
template <class Value>
std::vector<Value> valuesOfPart(const std::vector<Value>& values, const Subgraph& part) {
    std::vector<Value> kept;
    for (std::size_t at = 0; !values.empty() && at < part.variables.size(); ++at) {
        kept.push_back(values[part.variables[at]]);
    }
    return kept;
}

/// New variables have no true state, and no place in a grid.
void takeLargerGraph(ProjectModel& model, FactorGraph graph, std::span<const Point> added) {
    std::vector<Point> positions = *model.positions;
    positions.insert(positions.end(), added.begin(), added.end());
    model.graph = std::make_shared<const FactorGraph>(std::move(graph));
    model.positions = std::make_shared<const std::vector<Point>>(std::move(positions));
    model.gridWidth = 0;
    model.truth.clear();
}

} // namespace

PlacedPart copyPart(const ProjectModel& model, const Selection& selection) {
    Subgraph part = selectedPart(*model.graph, selection);
    std::vector<Point> positions = valuesOfPart(*model.positions, part);
    return {std::move(part.graph), std::move(positions)};
}

Selection appendPart(ProjectModel& model, const PlacedPart& part, double left) {
    FactorGraph graph = *model.graph;
    Selection added = appendGraph(graph, part.graph);
    std::vector<Point> moved = part.positions;
    const double shift = moved.empty() ? 0 : left - std::ranges::min(moved, {}, &Point::x).x;
    for (Point& position : moved) {
        position.x += shift;
    }
    takeLargerGraph(model, std::move(graph), moved);
    return added;
}

int appendVariable(ProjectModel& model, Point position) {
    FactorGraph graph = *model.graph;
    const int count = graph.variableCount();
    const int variable = addFreshVariable(graph, count == 0 ? 2 : graph.states(count - 1));
    if (count > 0) {
        copyStates(graph, count - 1, graph, variable);
        graph.clearEvidence(variable);
    }
    takeLargerGraph(model, std::move(graph), std::span(&position, 1));
    return variable;
}

void removePart(ProjectModel& model, const Selection& selection) {
    Subgraph rest = remainingPart(*model.graph, selection);
    model.truth = valuesOfPart(model.truth, rest);
    model.gridWidth = selection.variables.empty() ? model.gridWidth : 0;
    model.clusters = clustersWithin(rest, model.clusters);
    model.positions =
        std::make_shared<const std::vector<Point>>(valuesOfPart(*model.positions, rest));
    model.graph = std::make_shared<const FactorGraph>(std::move(rest.graph));
}

void changeStates(ProjectModel& model, std::span<const int> variables,
                  std::span<const int> formerStates) {
    takeFactors(model, withStates(*model.graph, variables, formerStates));
    for (std::size_t at = 0; at < variables.size() && !model.truth.empty(); ++at) {
        int& state = model.truth[variables[at]];
        state = static_cast<int>(std::ranges::find(formerStates, state) - formerStates.begin());
        if (state == std::ssize(formerStates)) {
            model.truth.clear();
        }
    }
}

void takeFactors(ProjectModel& model, FactorGraph graph) {
    model.clusters = clustersStillJoined(graph, model.clusters);
    model.graph = std::make_shared<const FactorGraph>(std::move(graph));
}

} // namespace tightrope

#include <tightrope/experiment/project/model_edits.h>

#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/model/editing/factor_copier.h>
#include <tightrope/model/editing/state_edits.h>

#include <algorithm>
#include <utility>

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

/// Calls `change` on each set of evidence that the model keeps beside its graph's.
void changeKeptEvidence(ProjectModel& model, const auto& change) {
    for (Scenario& scenario : model.scenarios) {
        change(scenario.ruledOut);
    }
    if (model.evidenceUnderTrial) {
        change(*model.evidenceUnderTrial);
        if (*model.evidenceUnderTrial == model.graph->ruledOut()) {
            model.evidenceUnderTrial.reset();
        }
    }
}

std::optional<int> placeAmong(std::span<const int> rising, int item) {
    const auto found = std::ranges::lower_bound(rising, item);
    return found != rising.end() && *found == item
               ? std::optional(static_cast<int>(found - rising.begin()))
               : std::nullopt;
}

/// As in the graph itself, a clamp outlives new states, and goes when its own state does.
StatesRuledOut withStatesMoved(const StatesRuledOut& ruledOut, const FactorGraph& before,
                               const std::set<int>& changed, std::span<const int> formerStates) {
    StatesRuledOut moved = ruledOut;
    std::erase_if(moved, [&](const auto& each) { return changed.contains(each.first); });
    for (const Observation& seen : observationsIn(ruledOut)) {
        const std::optional<int> clamped = seen.stateIn(before);
        if (!changed.contains(seen.variable) ||
            (clamped && std::ranges::count(formerStates, *clamped) == 0)) {
            continue;
        }
        for (int state = 0; state < std::ssize(formerStates); ++state) {
            if (clamped ? formerStates[state] != *clamped
                        : ruledOut.contains({seen.variable, formerStates[state]})) {
                moved.emplace(seen.variable, state);
            }
        }
    }
    return moved;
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
    if (model.evidenceUnderTrial) {
        for (const auto& [variable, state] : part.graph.ruledOut()) {
            model.evidenceUnderTrial->emplace(added.variables[variable], state);
        }
    }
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
    changeKeptEvidence(model, [&rest](StatesRuledOut& ruledOut) {
        for (const auto& [variable, state] : std::exchange(ruledOut, {})) {
            if (const auto place = placeAmong(rest.variables, variable)) {
                ruledOut.emplace(*place, state);
            }
        }
    });
    for (Scenario& scenario : model.scenarios) {
        scenario.clusters = clustersAmong(rest, scenario.clusters);
        for (const int factor : std::exchange(scenario.switchedOff, {})) {
            if (const auto place = placeAmong(rest.factors, factor)) {
                scenario.switchedOff.insert(*place);
            }
        }
    }
}

void changeStates(ProjectModel& model, std::span<const int> variables,
                  std::span<const int> formerStates) {
    const std::shared_ptr<const FactorGraph> before = model.graph;
    takeFactors(model, withStates(*before, variables, formerStates));
    const std::set<int> changed(variables.begin(), variables.end());
    changeKeptEvidence(model, [&](StatesRuledOut& ruledOut) {
        ruledOut = withStatesMoved(ruledOut, *before, changed, formerStates);
    });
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

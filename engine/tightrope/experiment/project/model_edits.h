#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/model/editing/graph_edits.h>

/// Edits that change a model's variables, and keep its positions, clusters, grid, truth, evidence
/// and scenarios in step with them. The model must have its positions. If one throws Error, the
/// model is unchanged.
namespace tightrope {

/// Part of a model, with the positions of its variables.
struct PlacedPart {
    FactorGraph graph;
    std::vector<Point> positions;
};

/// As selectedPart().
PlacedPart copyPart(const ProjectModel& model, const Selection& selection);

/// Adds a copy of the part, whose leftmost variable goes to `left`. Returns what was added.
Selection appendPart(ProjectModel& model, const PlacedPart& part, double left);

/// The new variable has the same states as the one before it. Returns its index.
int appendVariable(ProjectModel& model, Point position);

/// As remainingPart().
void removePart(ProjectModel& model, const Selection& selection);

/// As withStates().
void changeStates(ProjectModel& model, std::span<const int> variables,
                  std::span<const int> formerStates);
/// Takes a graph whose factors have changed, and drops the clusters that have lost an edge.
void takeFactors(ProjectModel& model, FactorGraph graph);

} // namespace tightrope

#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

struct RelaxedSolverEntry {
    std::string_view name;
    std::string_view description;
    bool takesClusters = false;
    bool hasIterates = false; ///< Whether an observer sees it work step by step.
    /// Whether it moves from vertex to vertex, so that after a small edit it answers near its last.
    bool staysAtVertices = false;
    /// For a solver of special models: whether this is one.
    bool (*fits)(const Coordinates&) = nullptr;
    std::unique_ptr<RelaxedSolver> (*make)(const std::shared_ptr<const Coordinates>&,
                                           std::span<const Cluster>) = nullptr;

    bool supports(const Coordinates& coordinates, std::span<const Cluster> clusters) const {
        return (takesClusters || clusters.empty()) && (fits == nullptr || fits(coordinates));
    }
};

/// In order of preference: "auto" takes the first that supports the model.
std::span<const RelaxedSolverEntry> relaxedSolvers();

/// The first solver that has this ability and takes any model.
const RelaxedSolverEntry& firstRelaxedSolverThat(bool RelaxedSolverEntry::* ability);
/// The name of the solver that was chosen if it has this ability, and otherwise of that first one.
std::string relaxedSolverThat(bool RelaxedSolverEntry::* ability, std::string_view chosen);

} // namespace tightrope

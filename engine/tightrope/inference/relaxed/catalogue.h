#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>

namespace tightrope {

struct RelaxedSolverEntry {
    std::string_view name;
    std::string_view description;
    bool hasIterates; ///< Whether an observer sees it work step by step.
    bool (*supports)(const Coordinates&, std::span<const Cluster>);
    std::unique_ptr<RelaxedSolver> (*make)(const std::shared_ptr<const Coordinates>&,
                                           std::span<const Cluster>);
};

/// In order of preference: "auto" takes the first that supports the model.
std::span<const RelaxedSolverEntry> relaxedSolvers();

} // namespace tightrope

#pragma once

#include <tightrope/inference/exact/exact_solver.h>

namespace tightrope {

struct ExactSolverEntry {
    std::string_view name;
    std::string_view description;
    /// Why it will not try this model, or nothing if it will.
    std::optional<std::string> (*declines)(const Problem&, const RunControl&);
    /// Sets the assignment and the upper bound, which is `forbidden` if nothing is allowed.
    ExactResult (*solve)(const Problem&, const ExactOptions&, const RunControl&);
};

/// "auto" is the first.
std::span<const ExactSolverEntry> exactSolvers();

} // namespace tightrope

#pragma once

#include <tightrope/inference/exact/search_hooks.h>

namespace tightrope {

struct ExactSolverEntry {
    std::string_view name;
    std::string_view description;
    /// Whether a work limit leaves it with a good assignment and a bound.
    bool isAnytime = false;
    /// For a solver with limits: why it will not try this model, or nothing if it will.
    std::optional<std::string> (*declines)(const Problem&, const RunControl&) = nullptr;
    /// Sets the assignment and the upper bound, which is `forbidden` if nothing is allowed.
    ExactResult (*solve)(const Problem&, const ExactOptions&, const RunControl&,
                         const SearchHooks&) = nullptr;
};

std::span<const ExactSolverEntry> exactSolvers();

/// "auto" is the first. Throws Error for an unknown name.
const ExactSolverEntry& exactSolverNamed(std::string_view name);

} // namespace tightrope

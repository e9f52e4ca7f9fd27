#include <tightrope/inference/relaxed/catalogue.h>

#include <tightrope/core/catalogue.h>

#include <array>

namespace tightrope {

std::span<const RelaxedSolverEntry> relaxedSolvers() {
    static const std::array entries{
        TIGHTROPE_ENTRY(RelaxedSolverEntry, forestSolver),
        TIGHTROPE_ENTRY(RelaxedSolverEntry, roofDualitySolver),
        TIGHTROPE_ENTRY(RelaxedSolverEntry, dualAscentSolver),
        TIGHTROPE_ENTRY(RelaxedSolverEntry, glpkSolver),
    };
    return entries;
}

} // namespace tightrope

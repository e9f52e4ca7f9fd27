#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <array>

namespace tightrope {

// Each is defined in the file of its name.
RelaxedSolverEntry forestSolver(), roofDualitySolver(), dualAscentSolver(), glpkSolver();

std::span<const RelaxedSolverEntry> relaxedSolvers() {
    static const std::array entries{forestSolver(), roofDualitySolver(), dualAscentSolver(),
                                    glpkSolver()};
    return entries;
}

} // namespace tightrope

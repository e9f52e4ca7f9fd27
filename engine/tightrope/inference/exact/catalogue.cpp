#include <tightrope/inference/exact/exact_solver.h>

#include <array>

namespace tightrope {

// Each is defined in the file of its name.
ExactSolverEntry searchSolver(), eliminationSolver(), branchAndCutSolver(), enumerationSolver();

std::span<const ExactSolverEntry> exactSolvers() {
    static const std::array entries{searchSolver(), eliminationSolver(), branchAndCutSolver(),
                                    enumerationSolver()};
    return entries;
}

} // namespace tightrope

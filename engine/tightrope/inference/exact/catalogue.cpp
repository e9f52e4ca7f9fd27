#include <tightrope/inference/exact/catalogue.h>

#include <tightrope/core/catalogue.h>

#include <array>

namespace tightrope {

std::span<const ExactSolverEntry> exactSolvers() {
    static const std::array entries{
        TIGHTROPE_ENTRY(ExactSolverEntry, searchSolver),
        TIGHTROPE_ENTRY(ExactSolverEntry, eliminationSolver),
        TIGHTROPE_ENTRY(ExactSolverEntry, branchAndCutSolver),
        TIGHTROPE_ENTRY(ExactSolverEntry, enumerationSolver),
    };
    return entries;
}

const ExactSolverEntry& exactSolverNamed(std::string_view name) {
    return name == "auto" ? exactSolvers().front()
                          : entryNamed(exactSolvers(), name, "exact solver");
}

} // namespace tightrope

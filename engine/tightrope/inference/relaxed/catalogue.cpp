#include <tightrope/inference/relaxed/catalogue.h>

#include <tightrope/core/catalogue.h>

#include <algorithm>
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

const RelaxedSolverEntry& firstRelaxedSolverThat(bool RelaxedSolverEntry::* ability) {
    return *std::ranges::find_if(relaxedSolvers(), [&](const RelaxedSolverEntry& entry) {
        return entry.*ability && entry.fits == nullptr;
    });
}

std::string relaxedSolverThat(bool RelaxedSolverEntry::* ability, std::string_view chosen) {
    const auto entry = std::ranges::find(relaxedSolvers(), chosen, &RelaxedSolverEntry::name);
    const bool isAble = entry != relaxedSolvers().end() && (*entry).*ability;
    return std::string(isAble ? chosen : firstRelaxedSolverThat(ability).name);
}

} // namespace tightrope

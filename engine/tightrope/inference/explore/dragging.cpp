#include <tightrope/inference/explore/dragging.h>

#include <tightrope/inference/relaxed/catalogue.h>

namespace tightrope {

std::optional<WarmStart> prepareDrag(const Problem& problem, const std::vector<Cluster>& clusters,
                                     const RunControl& control) {
    // Max-flow is quicker on binary models, and the first simplex solve of a larger one is too
    // slow.
    constexpr int mostSimplexEntries = 20'000;
    if (problem.coordinates->maxStates() <= 2 || problem.coordinates->size() > mostSimplexEntries) {
        return std::nullopt;
    }
    WarmStart basis;
    followDrag(problem, {.relaxed = {.clusters = clusters}}, basis, control);
    return basis;
}

Analysis followDrag(const Problem& problem, AnalysisOptions options, WarmStart& basis,
                    const RunControl& control) {
    options.solveExactly = options.boundDistance = false;
    options.relaxed.solver = firstRelaxedSolverThat(&RelaxedSolverEntry::staysAtVertices).name;
    return analyse(problem, options, control, {{&basis}});
}

} // namespace tightrope

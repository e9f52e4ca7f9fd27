#include <tightrope/inference/dual/region_lp.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/exact_solver.h>

namespace tightrope {
namespace {

ExactResult solveByBranchAndCut(const Problem& problem, const ExactOptions& options,
                                const RunControl& control, const SearchHooks& /*hooks*/) {
    // GLPK's work cannot be counted, so any limit is taken as spent.
    if (options.workLimit > 0 || control.shouldStop()) {
        return {};
    }
    const RegionGraph graph(problem.coordinates, {});
    DualPoint dual(graph, problem);
    LpWorkspace workspace(graph);
    workspace.activateEverything();
    const IntegerSolution solution =
        RegionLp(dual, workspace, regionsBottomUp(graph), everyDiagram(graph), problem.scale())
            .solveIntegers(control);
    if (solution.status == LpStatus::Infeasible) {
        return {.upperBound = forbidden};
    }
    ExactResult result{.upperBound = problem.constant + solution.upperBound};
    if (!solution.values.empty() || solution.status == LpStatus::Optimal) {
        result.assignment = largestMarginals(*problem.coordinates, workspace.marginals);
    }
    if (solution.status == LpStatus::Optimal) {
        result.upperBound = problem.score(result.assignment);
    }
    return result;
}

} // namespace

ExactSolverEntry branchAndCutSolver() {
    return {.name = "branch-and-cut",
            .description = "GLPK's integer programming, for any model",
            .solve = solveByBranchAndCut};
}

} // namespace tightrope

#include <tightrope/inference/dual/finisher.h>
#include <tightrope/inference/dual/region_lp.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <algorithm>

namespace tightrope {
namespace {

/// The whole linear program, handed to GLPK: the reference that the faster solvers are held to.
class GlpkSolver : public RelaxedSolver {
public:
    GlpkSolver(const std::shared_ptr<const Coordinates>& coordinates,
               std::span<const Cluster> clusters)
        : graph_(coordinates, clusters), regions_(regionsBottomUp(graph_)) {}

private:
    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        DualPoint dual(graph_, problem);
        RelaxedResult result{.upperBound = dual.bound(), .solver = "glpk"};
        result.work = Finisher::wholeWork(graph_);
        LpWorkspace workspace(graph_);
        workspace.activateEverything();
        const bool warm = loadBasis(std::get_if<SavedBasis>(hooks.warm), workspace);
        const auto takePoint = [&] {
            result.marginals = workspace.point();
            result.value = problem.value(result.marginals);
        };
        std::function<void(const LinearProgram&)> onPivots;
        if (hooks.observer) {
            onPivots = [&](const LinearProgram& program) {
                result.upperBound = std::min(result.upperBound, dual.bound());
                if (program.isFeasible()) {
                    takePoint();
                }
                show(hooks.observer, result, workspace.marginals, program);
            };
        }
        // New scores leave an old basis primal feasible, and an observer wants feasible points.
        const auto method =
            warm || hooks.observer ? LinearProgram::Method::Primal : LinearProgram::Method::Dual;
        const LpStatus status =
            control.shouldStop()
                ? LpStatus::Stopped
                : RegionLp(dual, workspace, regions_, everyDiagram(graph_), problem.scale())
                      .solve(method, control, onPivots);
        if (status == LpStatus::Infeasible) {
            result.upperBound = forbidden;
        } else if (status == LpStatus::Optimal) {
            takePoint();
            result.upperBound = std::min(result.upperBound, dual.bound());
            if (hooks.warm != nullptr) {
                *hooks.warm = SavedBasis{graph_.fingerprint(), std::move(workspace.rowStatuses),
                                         std::move(workspace.columnStatuses)};
            }
        }
        return result;
    }

    void show(const IterateObserver& observer, const RelaxedResult& result,
              std::span<const double> marginals, const LinearProgram& program) const {
        // Until simplex reaches the polytope, a variable's values need not sum to 1.
        std::vector<double> shown(marginals.begin(),
                                  marginals.begin() + graph_.coordinates().variableEntries());
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            const auto values =
                std::span(shown).subspan(graph_.offset(variable), graph_.size(variable));
            double total = 0;
            for (const double value : values) {
                total += value;
            }
            for (double& value : values) {
                value = total > 0 ? value / total : 1.0 / graph_.size(variable);
            }
        }
        observer({"simplex",
                  program.pivots(),
                  result.upperBound,
                  result.value,
                  shown,
                  program.isFeasible(),
                  {}});
    }

    bool loadBasis(const SavedBasis* basis, LpWorkspace& workspace) const {
        const bool fits = basis != nullptr && basis->graph == graph_.fingerprint() &&
                          basis->rows.size() == workspace.rowStatuses.size() &&
                          basis->columns.size() == workspace.columnStatuses.size();
        if (fits) {
            workspace.rowStatuses = basis->rows;
            workspace.columnStatuses = basis->columns;
        }
        return fits;
    }

    RegionGraph graph_;
    std::vector<int> regions_;
};

} // namespace

RelaxedSolverEntry glpkSolver() {
    return {.name = "glpk",
            .description = "GLPK's simplex on the whole linear program, for any model",
            .takesClusters = true,
            .hasIterates = true,
            .staysAtVertices = true,
            .make = [](const std::shared_ptr<const Coordinates>& coordinates,
                       std::span<const Cluster> clusters) -> std::unique_ptr<RelaxedSolver> {
                return std::make_unique<GlpkSolver>(coordinates, clusters);
            }};
}

} // namespace tightrope

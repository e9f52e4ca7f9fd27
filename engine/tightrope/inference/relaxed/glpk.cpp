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
        std::ranges::fill(workspace.active, 1);
        const bool warm = hooks.warm != nullptr && loadBasis(*hooks.warm, workspace);
        const auto takePoint = [&] {
            result.marginals.assign(workspace.marginals.begin(),
                                    workspace.marginals.begin() + graph_.coordinates().size());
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
        const LpStatus status = control.shouldStop()
                                    ? LpStatus::Stopped
                                    : RegionLp(dual, workspace, regions_, problem.scale())
                                          .solve(method, control, onPivots);
        if (status == LpStatus::Infeasible) {
            result.upperBound = forbidden;
        } else if (status == LpStatus::Optimal) {
            takePoint();
            result.upperBound = std::min(result.upperBound, dual.bound());
            if (hooks.warm != nullptr) {
                saveBasis(workspace, *hooks.warm);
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

    bool loadBasis(const WarmStart& warm, LpWorkspace& workspace) const {
        if (warm.solver != "glpk" ||
            warm.integers.size() !=
                1 + workspace.rowStandings.size() + workspace.columnStandings.size() ||
            warm.integers[0] != static_cast<int>(graph_.fingerprint())) {
            return false;
        }
        auto saved = warm.integers.begin() + 1;
        for (auto* standings : {&workspace.rowStandings, &workspace.columnStandings}) {
            for (Standing& standing : *standings) {
                standing = static_cast<Standing>(*saved++);
            }
        }
        return true;
    }

    void saveBasis(const LpWorkspace& workspace, WarmStart& warm) const {
        warm = {"glpk", {}, {static_cast<int>(graph_.fingerprint())}};
        for (const auto* standings : {&workspace.rowStandings, &workspace.columnStandings}) {
            for (const Standing standing : *standings) {
                warm.integers.push_back(static_cast<int>(standing));
            }
        }
    }

    RegionGraph graph_;
    std::vector<int> regions_;
};

} // namespace

RelaxedSolverEntry glpkSolver() {
    return {"glpk", "GLPK's simplex on the whole linear program, for any model", true,
            [](const Coordinates&, std::span<const Cluster>) { return true; },
            [](const std::shared_ptr<const Coordinates>& coordinates,
               std::span<const Cluster> clusters) -> std::unique_ptr<RelaxedSolver> {
                return std::make_unique<GlpkSolver>(coordinates, clusters);
            }};
}

} // namespace tightrope

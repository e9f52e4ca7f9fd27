#include <tightrope/inference/explore/solver_comparison.h>

#include <tightrope/core/error.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/relaxed/catalogue.h>

namespace tightrope {

void compareSolvers(const Problem& problem, std::span<const Cluster> clusters, double secondsEach,
                    const RunControl& control,
                    const std::function<void(const SolverTrial&)>& onTrial) {
    const auto attempt = [&](std::string_view name, bool exact, const auto& solve) {
        if (control.shouldStop()) {
            return;
        }
        SolverTrial trial{.solver = std::string(name), .exact = exact};
        try {
            const auto result = solve(trial.solver, control.within(secondsEach));
            trial.status = result.status;
            trial.value = result.value;
            trial.upperBound = result.upperBound;
            trial.seconds = result.seconds;
        } catch (const Error& error) {
            trial.refusal = error.cause();
        }
        onTrial(trial);
    };
    for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
        attempt(entry.name, false, [&](const std::string& name, const RunControl& limited) {
            return solveRelaxed(problem, {name, {clusters.begin(), clusters.end()}}, limited);
        });
    }
    for (const ExactSolverEntry& entry : exactSolvers()) {
        attempt(entry.name, true, [&](const std::string& name, const RunControl& limited) {
            return solveExact(problem, {.solver = name}, limited);
        });
    }
}

} // namespace tightrope

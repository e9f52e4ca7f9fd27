#include <tightrope/learning/answers/margins.h>

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/questions/state_totals.h>

#include <algorithm>

namespace tightrope {
namespace {

/// The relaxation settles most trained models at once.
ExactResult bestByRelaxationFirst(const Problem& problem, RelaxedSolver& solver,
                                  const RunControl& control) {
    if (control.shouldStop()) {
        return {};
    }
    const RelaxedResult relaxed = solver.solveOrdinary(problem, control);
    if (relaxed.status != Status::Optimal || !relaxed.integral()) {
        return solveExact(problem, {.relaxed = &relaxed}, control);
    }
    Assignment best = largestMarginals(*problem.coordinates, relaxed.marginals);
    const double value = problem.score(best);
    return {Status::Optimal, value, value, std::move(best)};
}

/// What each state costs against the best score, by a solve for each. findStateCosts() would rather
/// eliminate for a second, which is right for one model and too slow for thousands.
std::vector<double> costsBySolving(Problem problem, std::span<const int> best,
                                   RelaxedSolver& solver, const RunControl& control) {
    const Coordinates& shape = *problem.coordinates;
    const double bestScore = problem.score(best);
    std::vector<double> costs(shape.variableEntries());
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        const int offset = shape.variableOffset(variable);
        const auto scores = std::span(problem.scores).subspan(offset, shape.states(variable));
        const std::vector<double> own(scores.begin(), scores.end());
        for (int state = 0; state < std::ssize(own); ++state) {
            if (state == best[variable] || own[state] == forbidden) {
                costs[offset + state] = own[state] == forbidden ? hardCost : 0;
                continue;
            }
            std::ranges::fill(scores, forbidden);
            scores[state] = own[state];
            const ExactResult found = bestByRelaxationFirst(problem, solver, control);
            if (found.status == Status::Stopped) {
                return {};
            }
            costs[offset + state] = bestScore - found.value;
        }
        std::ranges::copy(own, scores.begin());
    }
    return costs;
}

} // namespace

std::vector<double> marginsOf(const Problem& problem, std::span<const int> best,
                              const std::function<RelaxedSolver&()>& solver,
                              const RunControl& control) {
    const Coordinates& shape = *problem.coordinates;
    const double workOfSolving = 20.0 * shape.variableEntries() * shape.size();
    auto totals = findStateTotals(problem, Totalling::Best, workOfSolving, control);
    const std::vector<double> costs =
        totals ? std::move(totals->byState) : costsBySolving(problem, best, solver(), control);
    std::vector<double> margins;
    margins.reserve(costs.size());
    for (int variable = 0; !costs.empty() && variable < shape.variableCount(); ++variable) {
        const std::span<const double> own = shape.ofVariable(costs, variable);
        const int chosen = best[variable];
        double runnerUp = hardCost;
        for (int state = 0; state < std::ssize(own); ++state) {
            runnerUp = state == chosen ? runnerUp : std::min(runnerUp, own[state]);
        }
        for (int state = 0; state < std::ssize(own); ++state) {
            margins.push_back((state == chosen ? runnerUp : own[chosen]) - own[state]);
        }
    }
    return margins;
}

} // namespace tightrope

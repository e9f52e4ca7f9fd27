#include <tightrope/inference/questions/state_totals.h>

#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/unrolling.h>

#include <algorithm>

namespace tightrope {
namespace {

std::optional<StateTotals> planAndEliminate(const Problem& problem, Totalling totalling,
                                            double workLimit, const RunControl& control) {
    StageTimes unused;
    Effort effort{control, unused};
    const auto plan = planElimination(*problem.coordinates, workLimit, workLimit, effort);
    if (!plan) {
        return std::nullopt;
    }
    auto totals = problem.coordinates->diagrams().empty()
                      ? eliminateTwice(problem, plan->order, totalling, control)
                      : eliminateTwice(unrolledProblem(problem), plan->order, totalling, control);
    if (totals && !totals->byState.empty()) {
        totals->byState.resize(problem.coordinates->variableEntries());
    }
    return totals;
}

} // namespace

std::optional<StateTotals> findStateTotals(const Problem& problem, Totalling totalling,
                                           double workLimit, const RunControl& control) {
    const Coordinates& coordinates = *problem.coordinates;
    const StateMask mask = allowedStates(problem);
    const double left = entriesLeft(coordinates, mask);
    if (problem.constant == forbidden || (left == 0 && coordinates.variableCount() > 0)) {
        return StateTotals{};
    }
    if (left > workLimit) {
        return std::nullopt;
    }
    if (std::ranges::count(mask, 0) == 0 && std::ranges::count(coordinates.stateCounts(), 1) == 0) {
        return planAndEliminate(problem, totalling, workLimit, control);
    }
    Assignment fixed;
    const SubProblem open = restrictTo(problem, mask, fixed);
    std::optional<StateTotals> totals =
        planAndEliminate(open.problem, totalling, workLimit, control);
    if (!totals || totals->total == forbidden || totalling == Totalling::SumOnly) {
        return totals;
    }
    const bool isSum = totalling == Totalling::Sum;
    std::vector<double> byState(coordinates.variableEntries(), isSum ? 0 : hardCost);
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        byState[coordinates.variableOffset(variable) + fixed[variable]] = isSum ? 1 : 0;
    }
    for (int index = 0, entry = 0; index < std::ssize(open.variables); ++index) {
        for (const int state : open.states[index]) {
            byState[coordinates.variableOffset(open.variables[index]) + state] =
                totals->byState[entry++];
        }
    }
    totals->byState = std::move(byState);
    return totals;
}

} // namespace tightrope

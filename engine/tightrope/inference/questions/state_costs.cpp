#include <tightrope/inference/questions/state_costs.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/explore/score_gaps.h>
#include <tightrope/inference/questions/state_totals.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// The work that each state's search gets at first: a few hundredths of a second.
constexpr double firstStateWork = 3e7;

Problem withState(Problem problem, int variable, int state) {
    const int offset = problem.coordinates->variableOffset(variable);
    for (int other = 0; other < problem.coordinates->states(variable); ++other) {
        if (other != state) {
            problem.scores[offset + other] = forbidden;
        }
    }
    return problem;
}

std::optional<StateCosts> costsByElimination(const Problem& problem, double workLimit,
                                             const RunControl& control) {
    const ShiftedProblem shifted = withoutOffset(problem);
    const auto totals = findStateTotals(shifted.problem, Totalling::Best, workLimit, control);
    if (!totals || totals->total == forbidden) {
        return std::nullopt;
    }
    const double tolerance = exactTolerance * problem.scale();
    const double spare =
        problem.scoreToBeat ? (shifted.offset - *problem.scoreToBeat) + totals->total : hardCost;
    StateCosts costs;
    for (double cost : totals->byState) {
        cost = cost <= tolerance ? 0 : cost >= spare - tolerance ? hardCost : cost;
        costs.push_back({cost, cost});
    }
    return costs;
}

/// Solves with one state clamped at a time. Every state gets a short search before any gets a long
/// one, and each assignment that is found caps the costs of all the states that it takes.
class CostSearch {
public:
    CostSearch(const Problem& problem, const ExactResult& best, const RunControl& control)
        : problem_(problem), best_(best), control_(control),
          costs_(problem.coordinates->variableEntries()) {
        capCosts(best.assignment);
    }

    const StateCosts& costs() const { return costs_; }

    /// False if more work could narrow its range.
    bool search(int variable, int state, double workLimit) {
        StateCost& cost = costs_[problem_.coordinates->variableOffset(variable) + state];
        if (cost.isProven() || best_.assignment[variable] == state) {
            return true;
        }
        const ExactResult found =
            solveExact(withState(problem_, variable, state), {.workLimit = workLimit}, control_);
        if (found.hasAssignment()) {
            capCosts(found.assignment);
        }
        const double least = found.status == Status::Optimal
                                 ? scoreGap(problem_, best_.assignment, found.assignment)
                                 : best_.value - found.upperBound;
        cost.least = std::max(cost.least, least);
        if (found.status == Status::Optimal && best_.status == Status::Optimal) {
            cost.most = cost.least; // An assignment that ties may have rounded differently.
        }
        return found.status != Status::Stopped || found.stopReason == StopReason::Numerical;
    }

private:
    void capCosts(const Assignment& assignment) {
        const double unproven =
            best_.status == Status::Optimal ? 0 : best_.upperBound - best_.value;
        const double most = scoreGap(problem_, best_.assignment, assignment) + unproven;
        for (int variable = 0; variable < std::ssize(assignment); ++variable) {
            StateCost& cost =
                costs_[problem_.coordinates->variableOffset(variable) + assignment[variable]];
            cost.most = cost.isProven() ? cost.most : std::min(cost.most, most);
        }
    }

    const Problem& problem_;
    const ExactResult& best_;
    const RunControl& control_;
    StateCosts costs_;
};

} // namespace

StateCosts findStateCosts(const Problem& problem, const ExactResult& best,
                          std::span<const int> variables, const RunControl& control,
                          const std::function<void(const StateCosts&)>& onPartial) {
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<std::pair<int, int>> open;
    const int asked = variables.empty() ? coordinates.variableCount() : std::ssize(variables);
    for (int index = 0; index < asked; ++index) {
        const int variable = variables.empty() ? index : variables[index];
        for (int state = 0; state < coordinates.states(variable); ++state) {
            open.emplace_back(variable, state);
        }
    }
    const double allowance = firstStateWork * static_cast<double>(open.size());
    if (auto costs =
            costsByElimination(problem, std::min(allowance, mostEliminationWork), control)) {
        return *std::move(costs);
    }
    const RunControl quiet = control.quiet();
    CostSearch search(problem, best, quiet);
    const auto states = static_cast<double>(open.size());
    double settled = 0;
    constexpr double secondsBetweenPartials = 0.5;
    Stopwatch sincePartial;
    for (double work = firstStateWork; !open.empty() && !control.shouldStop(); work *= 8) {
        std::erase_if(open, [&](const std::pair<int, int>& each) {
            if (control.shouldStop() || !search.search(each.first, each.second, work)) {
                return false;
            }
            control.report({"costs of states", ++settled / states, {}, {}});
            if (onPartial && sincePartial.seconds() > secondsBetweenPartials) {
                onPartial(search.costs());
                sincePartial = {};
            }
            return true;
        });
        if (onPartial && !open.empty()) {
            onPartial(search.costs());
        }
    }
    return search.costs();
}

ExactResult bestWithState(const Problem& problem, int variable, int state,
                          std::span<const int> reference, const RunControl& control) {
    const Problem clamped = withState(problem, variable, state);
    ExactResult best = solveExact(clamped, {}, control);
    if (best.status != Status::Optimal || reference.empty()) {
        return best;
    }
    // A small bonus for staying put breaks ties. If it buys more than a tie, it is not taken.
    Problem rewarded = withoutOffset(clamped).problem;
    rewarded.scoreToBeat.reset();
    const double scale = problem.scale();
    const double bonus = 1e-5 * (scale > 0 ? scale : 1);
    for (int each = 0; each < std::ssize(reference); ++each) {
        rewarded.scores[problem.coordinates->variableOffset(each) + reference[each]] += bonus;
    }
    constexpr double shortSearch = 5e8;
    ExactResult nearer = solveExact(rewarded, {.workLimit = shortSearch}, control.quiet());
    if (nearer.hasAssignment() && clamped.allows(nearer.assignment) &&
        scoreGap(clamped, best.assignment, nearer.assignment) == 0 &&
        distance(nearer.assignment, reference) < distance(best.assignment, reference)) {
        best.assignment = std::move(nearer.assignment);
    }
    return best;
}

} // namespace tightrope

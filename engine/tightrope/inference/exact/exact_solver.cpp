#include <tightrope/inference/exact/exact_solver.h>

#include <tightrope/core/error.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/scaling/refinement.h>
#include <tightrope/inference/time_shares.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

bool isProven(const Problem& problem, double value, double upperBound) {
    return boundsMeet(value, upperBound, exactTolerance, problem);
}

/// What the relaxation says about the best assignment: a bound, and the answer if it is integral.
ExactResult fromRelaxation(const Problem& problem, const RelaxedResult* relaxed) {
    if (relaxed == nullptr) {
        return {};
    }
    ExactResult result{.upperBound = relaxed->upperBound, .solver = "relaxation"};
    if (relaxed->integral()) {
        result.assignment = largestMarginals(*problem.coordinates, relaxed->marginals);
        result.value = problem.score(result.assignment);
    }
    return result;
}

ExactResult solveOrdinary(const Problem& problem, const ExactSolverEntry& entry,
                          const ExactOptions& options, const RunControl& control,
                          const SearchHooks& hooks) {
    const ExactResult known = fromRelaxation(problem, options.relaxed);
    ExactResult result = known;
    if (!options.isAutomatic() ||
        (known.upperBound != forbidden && !isProven(problem, known.value, known.upperBound))) {
        result = entry.solve(problem, options, control, hooks);
        const bool found = std::ssize(result.assignment) == problem.coordinates->variableCount();
        result.value = found ? problem.score(result.assignment) : forbidden;
        result.solver = result.solver.empty() ? entry.name : result.solver;
        if (known.upperBound != forbidden) { // It may only have missed the score to beat.
            result.upperBound = std::min(result.upperBound, known.upperBound);
        }
        // Among tied answers an integral relaxation's stands, so that its distance is 0.
        if (known.value >= result.value || isProven(problem, known.value, result.upperBound)) {
            result.value = known.value;
            result.assignment = known.assignment;
        }
    }
    if (problem.constant == forbidden) {
        result.upperBound = forbidden;
    }
    result.status = settle(result.value, result.upperBound, exactTolerance, problem);
    result.stopReason = stopReasonFor(result.status, control, options.workLimit);
    return result;
}

/// Solves a problem whose scores are not ordinary, through surrogates whose scores are.
class SurrogateSearch {
public:
    SurrogateSearch(const ScoreProfile& profile, const ExactSolverEntry& entry,
                    const ExactOptions& options, const RunControl& control,
                    const SearchHooks& hooks)
        : profile_(profile), problem_(profile.problem()), entry_(entry), options_(options),
          control_(control), hooks_{.pauseAfter = hooks.pauseAfter, .onPause = hooks.onPause} {}

    ExactResult run() const {
        const ExactResult known = fromRelaxation(problem_, options_.relaxed);
        if (options_.isAutomatic() && (known.upperBound == forbidden || relaxationSettles())) {
            return withStatus(known, known.hasAssignment() ? Status::Optimal : Status::Infeasible);
        }
        ExactResult result;
        if (!profile_.penaltiesOutweighTheRest() || !avoidPenalties(result)) {
            const ExactResult avoiding = std::exchange(result, payPenalties());
            keepBetter(problem_, result, avoiding);
            addTimes(result.stages, avoiding.stages);
        }
        if (known.upperBound != forbidden) {
            keepBetter(problem_, result, known);
        }
        // Among tied answers an integral relaxation's stands, so that its distance is 0.
        if (result.status == Status::Optimal && relaxationSettles()) {
            result.assignment = known.assignment;
            result.value = result.upperBound = known.value;
        }
        return result;
    }

private:
    static ExactResult withStatus(ExactResult result, Status status) {
        result.status = status;
        result.upperBound = result.value;
        return result;
    }

    bool relaxationSettles() const {
        const RelaxedResult* relaxed = options_.relaxed;
        if (relaxed == nullptr || relaxed->status != Status::Optimal || !relaxed->integral() ||
            !relaxed->surrogate) {
            return false;
        }
        const Problem& solved = relaxed->surrogate->problem;
        const double value = solved.value(relaxed->marginals);
        return isProven(solved, value, value + relaxed->surrogateSlack);
    }

    /// The relaxation's answer as one for `twin`, if it is that.
    std::optional<RelaxedResult> relaxationOf(const Surrogate& twin) const {
        const RelaxedResult* relaxed = options_.relaxed;
        if (relaxed == nullptr || relaxed->status != Status::Optimal || !relaxed->surrogate ||
            !relaxed->surrogate->penalties.empty()) {
            return std::nullopt;
        }
        RelaxedResult converted = *relaxed;
        converted.value = twin.problem.value(converted.marginals);
        converted.upperBound =
            converted.value + relaxed->surrogateSlack * relaxed->surrogate->unit / twin.unit;
        return converted.hasPoint() ? std::optional(std::move(converted)) : std::nullopt;
    }

    /// Search prunes far better with forbidden entries than with penalties, and its answer stands
    /// if it loses less than any one penalty. False if it found none that does.
    bool avoidPenalties(ExactResult& result) const {
        const Surrogate twin = forbidPenalties(profile_);
        const std::optional<RelaxedResult> relaxed = relaxationOf(twin);
        // If no allowed assignment turns up in time, one that pays is better than none.
        const RunControl control = twin.reporting(shareOfTimeLeft(control_, 0.95));
        result = solveOrdinary(twin.problem, entry_,
                               {options_.solver, relaxed ? &*relaxed : nullptr, options_.workLimit},
                               control, hooks_);
        const bool beatsPaying = result.hasAssignment() && result.value >= twin.floor;
        const bool stands = beatsPaying && result.status == Status::Optimal;
        result.value = result.hasAssignment() ? problem_.score(result.assignment) : forbidden;
        result.upperBound =
            stands ? result.value : twin.original(std::max(result.upperBound, twin.floor));
        result.status = stands ? Status::Optimal : Status::Stopped;
        return beatsPaying;
    }

    RelaxedResult solveAsPoint(const Problem& problem, const RelaxedResult* relaxed,
                               const RunControl& control) const {
        const ExactResult result = solveOrdinary(
            problem, entry_, {options_.solver, relaxed, options_.workLimit}, control, hooks_);
        return {.status = result.status,
                .value = result.value,
                .upperBound = result.upperBound,
                .marginals = result.hasAssignment()
                                 ? indicators(*problem.coordinates, result.assignment)
                                 : Marginals(),
                .solver = result.solver,
                .stages = result.stages};
    }

    ExactResult payPenalties() const {
        const auto solveSurrogate = [&](const Surrogate& surrogate) {
            const std::optional<RelaxedResult> relaxed =
                surrogate.overstates ? std::nullopt : relaxationOf(surrogate);
            return solveAsPoint(surrogate.problem, relaxed ? &*relaxed : nullptr,
                                surrogate.reporting(control_));
        };
        const RelaxedResult point =
            refine(profile_, std::min(1, profile_.bandCount() - 1), solveSurrogate,
                   [&](const Problem& penalties) {
                       return solveAsPoint(penalties, nullptr, control_.quiet());
                   });
        return {.status = point.status,
                .value = point.value,
                .upperBound = point.upperBound,
                .assignment = point.hasPoint()
                                  ? largestMarginals(*problem_.coordinates, point.marginals)
                                  : Assignment(),
                .solver = point.solver,
                .stages = point.stages};
    }

    const ScoreProfile& profile_;
    const Problem& problem_;
    const ExactSolverEntry& entry_;
    const ExactOptions& options_;
    const RunControl& control_;
    SearchHooks hooks_; ///< Without the messages, which are for other scores.
};

void applyScoreToBeat(const Problem& problem, ExactResult& result) {
    if (!problem.scoreToBeat || (result.hasAssignment() && problem.allows(result.assignment))) {
        return;
    }
    result.value = forbidden;
    if (result.status == Status::Optimal ||
        !boundsMeet(result.upperBound, *problem.scoreToBeat, relaxedTolerance, problem)) {
        result.status = Status::Infeasible;
        result.upperBound = forbidden;
    }
}

} // namespace

void keepBetter(const Problem& problem, ExactResult& result, const ExactResult& other) {
    if (result.status != Status::Stopped) {
        return;
    }
    if (other.hasAssignment() &&
        (!result.hasAssignment() ||
         problem.preciseScore(other.assignment) > problem.preciseScore(result.assignment))) {
        result.value = other.value;
        result.assignment = other.assignment;
    }
    result.upperBound = std::min(result.upperBound, other.upperBound);
}

ExactResult solveExact(const Problem& problem, const ExactOptions& options,
                       const RunControl& control) {
    return solveExact(problem, options, control, {});
}

ExactResult solveExact(const Problem& problem, const ExactOptions& options,
                       const RunControl& control, const SearchHooks& hooks) {
    const Stopwatch stopwatch;
    const ExactSolverEntry& entry = exactSolverNamed(options.solver);
    if (const auto reason =
            entry.declines != nullptr ? entry.declines(problem, control) : std::nullopt) {
        throw Error("the solver '" + options.solver + "' cannot take this model: " + *reason);
    }
    const ScoreProfile profile(problem);
    ExactResult result = profile.isOrdinary()
                             ? solveOrdinary(problem, entry, options, control, hooks)
                             : SurrogateSearch(profile, entry, options, control, hooks).run();
    applyScoreToBeat(problem, result);
    if (!result.hasAssignment()) {
        result.assignment.clear();
    }
    result.stopReason = stopReasonFor(result.status, control, options.workLimit, result.stopReason);
    result.seconds = stopwatch.seconds();
    return result;
}

} // namespace tightrope

// The relaxation goes on from its last optimum. For the exact answer, the start holds messages that
// prove the earlier answer best, table by table. After a change most tables still agree with that
// answer, so only the part around the change has to be searched (see undecided_core.h).
#include <tightrope/inference/questions/what_if.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/dual/ascent.h>
#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/undecided_core.h>
#include <tightrope/inference/scaling/score_profile.h>
#include <tightrope/inference/tightening/tightening.h>

namespace tightrope {

struct WhatIfStart {
    std::shared_ptr<const Coordinates> coordinates;
    WarmStart relaxed;
    std::unique_ptr<const RegionGraph> tightened; ///< Null if there are no messages.
    std::vector<double> messages;
    Assignment best;
};

namespace {

/// At a vertex of the dual, many entries tie with the best, and a change spreads along ties.
constexpr int balancingPasses = 30;
/// About a tenth of a second. A change that needs more gets the usual search.
constexpr double mostWorkNearChange = 1e8;

bool suitsACore(const Problem& problem) {
    return problem.coordinates->diagrams().empty() && ScoreProfile(problem).isOrdinary();
}

std::optional<ExactResult> searchNearChange(const Problem& problem, const WhatIfStart& start,
                                            const Analysis& soFar, const RunControl& control) {
    const Stopwatch stopwatch;
    const std::optional<RelaxedResult>& relaxed = soFar.relaxed;
    if (!start.tightened || (relaxed && (relaxed->integral() || !relaxed->hasPoint())) ||
        !suitsACore(problem)) {
        return std::nullopt;
    }
    StateMask mask = allowedStates(problem);
    for (int entry = 0; relaxed && relaxed->isPersistent && entry < std::ssize(mask); ++entry) {
        mask[entry] = static_cast<char>(mask[entry] != 0 && relaxed->marginals[entry] > 0);
    }
    if (entriesLeft(*problem.coordinates, mask) == 0) {
        return std::nullopt;
    }
    DualPoint dual(*start.tightened, problem);
    dual.setMessages(start.messages, false);
    StageTimes unused;
    Effort effort{control, unused, mostWorkNearChange};
    CoreResult core = solveCore(dual, mask, start.best, [&](const Problem& part) {
        const double left = effort.afford(mostWorkNearChange);
        const auto plan = planElimination(*part.coordinates, left / eliminationCost, left, effort);
        return plan && effort.spend(plan->work * eliminationCost) ? eliminate(part, *plan, control)
                                                                  : std::nullopt;
    });
    if (!core.proven || !problem.allows(core.assignment)) {
        return std::nullopt;
    }
    ExactResult result{.value = problem.score(core.assignment),
                       .upperBound = core.upperBound,
                       .assignment = std::move(core.assignment),
                       .solver = "elimination near the change",
                       .seconds = stopwatch.seconds()};
    result.status = settle(result.value, result.upperBound, exactTolerance, problem);
    return result.status == Status::Optimal ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace

std::shared_ptr<const WhatIfStart> prepareWhatIf(const Problem& problem,
                                                 const AnalysisOptions& options,
                                                 const Analysis& analysis,
                                                 const RunControl& control) {
    const RunControl quiet = control.quiet();
    auto start = std::make_shared<WhatIfStart>();
    start->coordinates = problem.coordinates;
    if (options.relax) {
        solveRelaxed(problem, options.relaxed, quiet, {&start->relaxed});
    }
    if (!analysis.exact || analysis.exact->status != Status::Optimal || !suitsACore(problem)) {
        return start;
    }
    WarmStart warm = start->relaxed;
    const TighteningResult tightened =
        tightenFully(problem, {.clusters = analysis.clusters}, quiet, &warm);
    if (const SavedDual* saved = std::get_if<SavedDual>(&warm)) {
        start->tightened =
            std::make_unique<const RegionGraph>(problem.coordinates, tightened.clusters);
        DualPoint dual(*start->tightened, problem);
        dual.setMessages(saved->messages, false);
        Ascent ascent(*start->tightened);
        for (int pass = 0; pass < balancingPasses; ++pass) {
            ascent.balance(dual, quiet);
        }
        start->messages = dual.messages();
        start->best = analysis.exact->assignment;
    }
    return start;
}

bool canStartFrom(const WhatIfStart& start, const Problem& problem) {
    return *start.coordinates == *problem.coordinates;
}

Analysis whatIf(const Problem& problem, const AnalysisOptions& options, const WhatIfStart& start,
                const RunControl& control, const std::function<void(const Analysis&)>& onPartial) {
    if (!canStartFrom(start, problem)) {
        return analyse(problem, options, control, {.onPartial = onPartial});
    }
    WarmStart warm = start.relaxed;
    return analyse(
        problem, options, control,
        {.relaxed = {&warm}, .onPartial = onPartial, .shortcut = [&](const Analysis& soFar) {
             return searchNearChange(problem, start, soFar, control);
         }});
}

} // namespace tightrope

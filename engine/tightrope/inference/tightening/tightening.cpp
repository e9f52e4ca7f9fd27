// A cutting-plane loop: solves the relaxation, adds the clusters that its marginals violate, and
// solves again from the last messages.
#include <tightrope/inference/tightening/tightening.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/relaxed/catalogue.h>

#include <set>

namespace tightrope {

TighteningResult tightenFully(const Problem& problem, const RelaxedOptions& start,
                              const RunControl& control, WarmStart* warm) {
    const Stopwatch stopwatch;
    WarmStart own;
    const SolveHooks hooks{warm != nullptr ? warm : &own};
    TighteningResult result{solveRelaxed(problem, start, control, hooks), start.clusters};
    result.bounds.push_back(result.relaxed.upperBound);
    if (result.relaxed.status == Status::Optimal) {
        result.startingValue = result.relaxed.value;
    }
    RelaxedOptions options{relaxedSolverThat(&RelaxedSolverEntry::takesClusters, start.solver),
                           start.clusters};
    StageTimes stages = std::move(result.relaxed.stages);
    std::set<Cluster> known(start.clusters.begin(), start.clusters.end());
    while (result.relaxed.status == Status::Optimal && !result.relaxed.integral()) {
        const int batch = 20 + problem.coordinates->variableCount();
        const Stopwatch separation;
        for (Obstruction& obstruction :
             findObstructions(problem, result.relaxed.marginals, batch, control)) {
            if (known.insert(obstruction.cluster).second) {
                options.clusters.push_back(std::move(obstruction.cluster));
            }
        }
        addTime(stages, {"finding clusters", separation.seconds()});
        if (options.clusters.size() == result.clusters.size() && !control.shouldStop()) {
            break;
        }
        RelaxedResult tighter =
            control.shouldStop() ? RelaxedResult() : solveRelaxed(problem, options, control, hooks);
        addTimes(stages, tighter.stages);
        if (tighter.status == Status::Stopped) { // The last round's answer is still the best.
            result.relaxed.status = Status::Stopped;
            result.relaxed.stopReason =
                stopReasonFor(Status::Stopped, control, 0, tighter.stopReason);
            break;
        }
        result.relaxed = std::move(tighter);
        result.clusters = options.clusters;
        result.bounds.push_back(result.relaxed.upperBound);
        control.report({"tightening", {}, {}, result.relaxed.upperBound});
    }
    result.relaxed.stages = std::move(stages);
    result.relaxed.seconds = stopwatch.seconds();
    return result;
}

} // namespace tightrope

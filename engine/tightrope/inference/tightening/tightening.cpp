#include <tightrope/inference/tightening/tightening.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/relaxed/catalogue.h>

#include <algorithm>
#include <set>

namespace tightrope {

TighteningResult tightenFully(const Problem& problem, const RelaxedOptions& start,
                              const RunControl& control) {
    const Stopwatch stopwatch;
    WarmStart warm;
    TighteningResult result{solveRelaxed(problem, start, control, {&warm, {}}), start.clusters};
    result.bounds.push_back(result.relaxed.upperBound);
    if (result.relaxed.status == Status::Optimal) {
        result.startingValue = result.relaxed.value;
    }
    // A solver for special models cannot take clusters.
    const bool keepsSolver =
        std::ranges::any_of(relaxedSolvers(), [&](const RelaxedSolverEntry& entry) {
            return entry.name == start.solver &&
                   entry.supports(*problem.coordinates, std::vector<Cluster>(1));
        });
    RelaxedOptions options{keepsSolver ? start.solver : "dual-ascent", start.clusters};
    std::set<Cluster> known(start.clusters.begin(), start.clusters.end());
    while (result.relaxed.status == Status::Optimal && !result.relaxed.integral()) {
        const int batch = 20 + problem.coordinates->variableCount();
        for (Obstruction& obstruction :
             findObstructions(problem, result.relaxed.marginals, batch, control)) {
            if (known.insert(obstruction.cluster).second) {
                options.clusters.push_back(std::move(obstruction.cluster));
            }
        }
        if (options.clusters.size() == result.clusters.size() && !control.shouldStop()) {
            break;
        }
        RelaxedResult tighter = control.shouldStop()
                                    ? RelaxedResult()
                                    : solveRelaxed(problem, options, control, {&warm, {}});
        if (tighter.status == Status::Stopped) { // The last round's answer is still the best.
            result.relaxed.status = Status::Stopped;
            break;
        }
        result.relaxed = std::move(tighter);
        result.clusters = options.clusters;
        result.bounds.push_back(result.relaxed.upperBound);
        control.report({"tightening", {}, {}, result.relaxed.upperBound});
    }
    result.relaxed.seconds = stopwatch.seconds();
    return result;
}

} // namespace tightrope

#include <tightrope/inference/analysis.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/scaling/refinement.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/inference/time_shares.h>

#include <algorithm>

namespace tightrope {
namespace {

class Analyst {
public:
    Analyst(const Problem& problem, const AnalysisOptions& options, const RunControl& control,
            const AnalysisHooks& hooks)
        : problem_(problem), options_(options), control_(control), hooks_(hooks) {
        analysis_.coordinates = problem.coordinates;
    }

    Analysis run() {
        if (options_.relax) {
            checkRounding(options_.rounding);
            relax();
            round();
            publish();
        }
        // A short search often ends the matter, and otherwise its assignment sharpens U, which
        // must not wait behind a search that may never end.
        const bool searchesFirst =
            options_.solveExactly && exactSolverNamed(options_.exact.solver).isAnytime;
        if (searchesFirst) {
            search();
        }
        if (wantsDistanceBounds()) {
            publish();
            boundTheDistance();
            publish();
        }
        if (options_.solveExactly && !searchesFirst) {
            search();
        }
        if (analysis_.exact && analysis_.exact->status == Status::Infeasible) {
            analysis_.distanceBounds.reset(); // There is no assignment to be distant from.
        }
        if (options_.best > 0) {
            publish();
            const StageTimer timer(analysis_.stages, "best assignments");
            analysis_.best = bestAssignments(problem_, options_.best,
                                             exactOptions(options_.exact.workLimit), control_);
        }
        return std::move(analysis_);
    }

private:
    bool hasPoint() const { return analysis_.relaxed && analysis_.relaxed->hasPoint(); }
    bool wantsDistanceBounds() const {
        return options_.boundDistance && hasPoint() && !analysis_.distanceBounds;
    }
    bool isUnsolved() const {
        return !analysis_.exact || analysis_.exact->status == Status::Stopped;
    }

    void publish() const {
        if (hooks_.onPartial) {
            hooks_.onPartial(analysis_);
        }
    }

    void relax() {
        const StageTimer timer(analysis_.stages, relaxationStage);
        const RunControl control = shareOfTimeLeft(control_, options_.solveExactly ? 0.8 : 1);
        if (!options_.relaxed.clusters.empty()) {
            const RelaxedResult plain = solveRelaxed(problem_, {options_.relaxed.solver}, control);
            if (plain.status == Status::Optimal) {
                analysis_.untightenedValue = plain.value;
            }
        }
        if (options_.tighten) {
            TighteningResult tightened = tightenFully(problem_, options_.relaxed, control);
            if (options_.relaxed.clusters.empty()) {
                analysis_.untightenedValue = tightened.startingValue;
            }
            analysis_.relaxed = std::move(tightened.relaxed);
            analysis_.clusters = std::move(tightened.clusters);
        } else {
            SolveHooks hooks = hooks_.relaxed;
            hooks.warm = hooks.warm == nullptr && options_.solveExactly ? &warm_ : hooks.warm;
            analysis_.relaxed = solveRelaxed(problem_, options_.relaxed, control, hooks);
            analysis_.clusters = options_.relaxed.clusters;
        }
    }

    void round() {
        if (hasPoint()) {
            const StageTimer timer(analysis_.stages, "rounding");
            // Many draws must not take the time that exact search needs.
            analysis_.rounded =
                roundMarginals(problem_, analysis_.relaxed->marginals, options_.rounding,
                               shareOfTimeLeft(control_, options_.solveExactly ? 0.3 : 1));
        }
    }

    /// Draws are seeded, so those that are listed come out the same again.
    void measureDraws(std::span<const int> reference) {
        std::vector<RoundingDraw>& draws = analysis_.rounded->draws;
        RoundingOptions again = options_.rounding;
        again.draws = static_cast<int>(draws.size());
        const RoundingResult measured =
            roundMarginals(problem_, analysis_.relaxed->marginals, again, control_, reference);
        std::ranges::copy(measured.draws, draws.begin());
    }

    ExactOptions exactOptions(double workLimit) const {
        return {options_.exact.solver, analysis_.relaxed ? &*analysis_.relaxed : nullptr,
                workLimit};
    }

    void search() {
        const StageTimer timer(analysis_.stages, exactStage);
        if (hooks_.shortcut && options_.exact.isAutomatic()) {
            if (std::optional<ExactResult> proven = hooks_.shortcut(analysis_)) {
                analysis_.exact = std::move(proven);
                compare();
                return;
            }
        }
        constexpr double shortSearch = 1e8; // About a tenth of a second.
        const WarmStart* warm = hooks_.relaxed.warm != nullptr ? hooks_.relaxed.warm : &warm_;
        SearchHooks hooks{std::get_if<SavedDual>(warm), analysis_.clusters, shortSearch};
        double paused = 0;
        hooks.onPause = [&](const Assignment& best) {
            if (wantsDistanceBounds()) {
                const Stopwatch stopwatch;
                showSoFar(best);
                boundTheDistance();
                publish();
                paused = stopwatch.seconds();
            }
        };
        analysis_.exact =
            solveExact(problem_, exactOptions(options_.exact.workLimit), control_, hooks);
        analysis_.exact->seconds -= paused;
        compare();
    }

    void showSoFar(const Assignment& best) {
        const bool isAllowed = !best.empty() && problem_.allows(best);
        analysis_.exact = {.value = isAllowed ? problem_.score(best) : forbidden,
                           .upperBound = analysis_.relaxed->upperBound,
                           .assignment = isAllowed ? best : Assignment(),
                           .solver = "relaxation",
                           .stopReason = StopReason::WorkLimit};
        compare();
        publish();
    }

    void boundTheDistance() {
        control_.report({"distance bounds", {}, {}, {}});
        const StageTimer timer(analysis_.stages, "distance bounds");
        // The solver that was chosen may not take the clusters that tightening added.
        const bool wasTightened = options_.tighten && !analysis_.clusters.empty();
        const auto solver = makeRelaxedSolver(
            problem_.coordinates,
            {wasTightened ? "auto" : options_.relaxed.solver, analysis_.clusters});
        const RunControl control =
            shareOfTimeLeft(control_, options_.solveExactly && isUnsolved() ? 0.3 : 1);
        analysis_.distanceBounds =
            boundDistance(problem_, *analysis_.relaxed, *solver, control,
                          analysis_.exact ? analysis_.exact->assignment : Assignment());
    }

    /// Bounds alone can settle it, either way, before both sides are solved.
    std::optional<bool> isTight(const RelaxedResult& relaxed, const ExactResult& exact) const {
        if (relaxed.status == Status::Optimal && exact.hasAssignment()) {
            const Lead lead = leadOver(problem_, relaxed, exact.assignment);
            if (lead.isNegligible || (exact.status == Status::Optimal && lead.amount > 0)) {
                return lead.isNegligible;
            }
        } else if (exact.hasAssignment() && ScoreProfile(problem_).isOrdinary() &&
                   boundsMeet(exact.value, relaxed.upperBound, relaxedTolerance, problem_)) {
            return true;
        }
        // Beside a huge offset this test is too lenient, which leaves the verdict open.
        if (relaxed.hasPoint() &&
            !boundsMeet(exact.upperBound, relaxed.value, relaxedTolerance, problem_)) {
            return false;
        }
        return std::nullopt;
    }

    void compare() {
        const ExactResult& exact = *analysis_.exact;
        if (!analysis_.relaxed) {
            return;
        }
        const RelaxedResult& relaxed = *analysis_.relaxed;
        analysis_.tight = isTight(relaxed, exact);
        if (exact.status != Status::Optimal || !relaxed.hasPoint()) {
            return;
        }
        if (!analysis_.rounded->draws.empty() && !control_.shouldStop()) {
            measureDraws(exact.assignment);
        }
        analysis_.roundingDistance = distance(analysis_.rounded->assignment, exact.assignment);
        if (relaxed.status != Status::Optimal) {
            return;
        }
        const Coordinates& coordinates = *problem_.coordinates;
        const double apart = distance(coordinates, relaxed.marginals, exact.assignment);
        const Lead lead = leadOver(problem_, relaxed, exact.assignment);
        analysis_.integralityGap = lead.isNegligible ? std::max(0.0, lead.amount) : lead.amount;
        analysis_.integralityDistance = apart;
        analysis_.fullIntegralityDistance =
            fullDistance(coordinates, relaxed.marginals, exact.assignment);
        analysis_.roundingBound = 2 * apart;
        analysis_.publishedRoundingBound = coordinates.maxStates() * apart;
    }

    const Problem& problem_;
    const AnalysisOptions& options_;
    const RunControl& control_;
    const AnalysisHooks& hooks_;
    Analysis analysis_;
    WarmStart warm_; ///< What the relaxation leaves for the search.
};

} // namespace

Analysis analyse(const Problem& problem, const AnalysisOptions& options, const RunControl& control,
                 const AnalysisHooks& hooks) {
    return Analyst(problem, options, control, hooks).run();
}

} // namespace tightrope

#include <tightrope/inference/analysis.h>

#include <tightrope/inference/tightening/tightening.h>

#include <algorithm>

namespace tightrope {
namespace {

/// A control that ends when this share of the time left has passed, so that later parts get some.
RunControl shareOf(const RunControl& control, double share) {
    if (!control.deadline) {
        return control;
    }
    return control.within(
        share *
        std::chrono::duration<double>(*control.deadline - RunControl::Clock::now()).count());
}

class Analyst {
public:
    Analyst(const Problem& problem, const AnalysisOptions& options, const RunControl& control,
            const AnalysisHooks& hooks)
        : problem_(problem), options_(options), control_(control), hooks_(hooks) {
        analysis_.coordinates = problem.coordinates;
    }

    Analysis run() {
        if (options_.relax) {
            relax();
            round();
            publish();
        }
        // A short search often ends the matter, and otherwise its assignment sharpens U, which
        // must not wait behind a search that may never end.
        const bool boundsDistance = options_.boundDistance && hasPoint();
        constexpr double shortSearch = 1e8;
        if (options_.solveExactly && boundsDistance && options_.exact.solver == "auto") {
            search(options_.exact.workLimit > 0 ? std::min(options_.exact.workLimit, shortSearch)
                                                : shortSearch);
            publish();
        }
        if (boundsDistance) {
            boundTheDistance();
            publish();
        }
        if (options_.solveExactly && isUnsolved()) {
            search(options_.exact.workLimit);
        }
        if (analysis_.exact && analysis_.exact->status == Status::Infeasible) {
            analysis_.distanceBounds.reset(); // There is no assignment to be distant from.
        }
        if (options_.best > 0) {
            publish();
            analysis_.best = bestAssignments(problem_, options_.best,
                                             exactOptions(options_.exact.workLimit), control_);
        }
        return std::move(analysis_);
    }

private:
    bool hasPoint() const { return analysis_.relaxed && analysis_.relaxed->hasPoint(); }
    bool isUnsolved() const {
        return !analysis_.exact || analysis_.exact->status == Status::Stopped;
    }

    void publish() const {
        if (hooks_.onPartial) {
            hooks_.onPartial(analysis_);
        }
    }

    void relax() {
        const RunControl control = shareOf(control_, options_.solveExactly ? 0.8 : 1);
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
            analysis_.relaxed = solveRelaxed(problem_, options_.relaxed, control, hooks_.relaxed);
            analysis_.clusters = options_.relaxed.clusters;
        }
    }

    void round(std::span<const int> reference = {}) {
        if (hasPoint()) {
            analysis_.rounded = roundMarginals(problem_, analysis_.relaxed->marginals,
                                               options_.rounding, control_, reference);
        }
    }

    ExactOptions exactOptions(double workLimit) const {
        return {options_.exact.solver, analysis_.relaxed ? &*analysis_.relaxed : nullptr,
                workLimit};
    }

    void search(double workLimit) {
        ExactResult result = solveExact(problem_, exactOptions(workLimit), control_);
        if (const auto& earlier = analysis_.exact) {
            result.seconds += earlier->seconds;
            result.upperBound =
                std::max(result.value, std::min(result.upperBound, earlier->upperBound));
            if (result.status == Status::Stopped && earlier->value > result.value) {
                result.value = earlier->value;
                result.assignment = earlier->assignment;
            }
        }
        analysis_.exact = std::move(result);
        compare();
    }

    void boundTheDistance() {
        control_.report({"distance bounds", {}, {}, {}});
        const bool special = options_.tighten && !analysis_.clusters.empty();
        const auto solver = makeRelaxedSolver(
            problem_.coordinates, {special ? "auto" : options_.relaxed.solver, analysis_.clusters});
        const RunControl control =
            shareOf(control_, options_.solveExactly && isUnsolved() ? 0.3 : 1);
        analysis_.distanceBounds =
            boundDistance(problem_, *analysis_.relaxed, *solver, control,
                          analysis_.exact ? analysis_.exact->assignment : Assignment());
    }

    void compare() {
        const ExactResult& exact = *analysis_.exact;
        if (!analysis_.relaxed) {
            return;
        }
        const RelaxedResult& relaxed = *analysis_.relaxed;
        const double scale = problem_.scale();
        // Bounds alone can settle tightness, either way, before both sides are solved.
        if (boundsMeet(exact.value, relaxed.upperBound, relaxedTolerance, scale)) {
            analysis_.tight = true;
        } else if (relaxed.hasPoint() &&
                   !boundsMeet(exact.upperBound, relaxed.value, relaxedTolerance, scale)) {
            analysis_.tight = false;
        }
        if (exact.status != Status::Optimal || !relaxed.hasPoint()) {
            return;
        }
        if (!analysis_.rounded->draws.empty() && !control_.shouldStop()) {
            round(exact.assignment);
        }
        analysis_.roundingDistance = distance(analysis_.rounded->assignment, exact.assignment);
        if (relaxed.status != Status::Optimal) {
            return;
        }
        const Coordinates& coordinates = *problem_.coordinates;
        const double apart = distance(coordinates, relaxed.marginals, exact.assignment);
        analysis_.tight = boundsMeet(exact.value, relaxed.value, relaxedTolerance, scale);
        analysis_.integralityGap = std::max(0.0, relaxed.value - exact.value);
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
};

} // namespace

Analysis analyse(const Problem& problem, const AnalysisOptions& options, const RunControl& control,
                 const AnalysisHooks& hooks) {
    return Analyst(problem, options, control, hooks).run();
}

} // namespace tightrope

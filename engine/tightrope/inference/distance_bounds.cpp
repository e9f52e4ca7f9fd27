#include <tightrope/inference/distance_bounds.h>

#include <tightrope/inference/rounding/rounding.h>
#include <tightrope/inference/scaling/refinement.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tightrope {
namespace {

/// The search for U may do this many times the work of the relaxed solve that it describes,
constexpr double solvesAllowed = 3;
/// or this much, which takes a few hundredths of a second.
constexpr double workAlwaysAllowed = 3e7;
constexpr int mostSteps = 12;

/// The best allowed assignment that comes cheaply, if one does.
std::optional<Assignment> goodAssignment(const Problem& problem, const RelaxedResult& relaxed,
                                         const RunControl& control, std::span<const int> known) {
    RoundingResult rounded = roundMarginals(problem, relaxed.marginals, {.polish = true}, control);
    if (!known.empty() && problem.allows(known) &&
        problem.preciseScore(known) >= problem.preciseScore(rounded.assignment)) {
        return Assignment(known.begin(), known.end());
    }
    if (!rounded.feasible()) {
        rounded = roundMarginals(problem, relaxed.marginals,
                                 {.scheme = "sequential", .polish = true}, control);
    }
    return rounded.feasible() ? std::optional(std::move(rounded.assignment)) : std::nullopt;
}

/// A problem with ordinary scores, in which every best assignment scores at least `floor`.
struct GoodPoints {
    Problem problem;
    double floor = forbidden;
};

GoodPoints goodPoints(const Problem& problem, const RelaxedResult& relaxed,
                      const std::optional<Assignment>& good) {
    if (!relaxed.surrogate) {
        return {{problem.coordinates, problem.scores, problem.constant},
                good ? problem.score(*good) : forbidden};
    }
    const Surrogate& surrogate = *relaxed.surrogate;
    if (!good) {
        return {surrogate.problem};
    }
    // If a good assignment loses less than any penalty, the best ones pay none.
    if (const ScoreProfile profile(problem); profile.bandCount() > 1) {
        Surrogate twin = forbidPenalties(profile);
        const double floor = twin.problem.score(*good);
        if (floor > twin.floor && twin.problem.value(relaxed.marginals) != forbidden) {
            return {std::move(twin.problem), floor};
        }
    }
    // No point trails the relaxed solution by more in the surrogate than in the original.
    return {surrogate.problem, surrogate.problem.value(relaxed.marginals) -
                                   leadOver(problem, relaxed, *good).amount / surrogate.unit};
}

/// U is the least over t >= 0 of g(t) = max over mu of away(mu) + t (score(mu) - floor), a convex
/// function of which every point mu gives a line from below. Each step solves at the t where the
/// falling and the rising line meet, and replaces one of them.
class FarthestGoodPoint {
public:
    FarthestGoodPoint(const GoodPoints& good, const RelaxedResult& relaxed, RelaxedSolver& solver,
                      const RunControl& control)
        : problem_(good.problem), relaxed_(relaxed), floor_(good.floor), solver_(solver),
          control_(control), tilted_(good.problem), away_(problem_.coordinates->variableEntries()),
          workLeft_(std::max(solvesAllowed * relaxed.work, workAlwaysAllowed)) {
        for (std::size_t entry = 0; entry < away_.size(); ++entry) {
            away_[entry] = (1 - relaxed.marginals[entry]) / problem_.coordinates->variableCount();
        }
    }

    double bound() {
        Line rising = lineOf(relaxed_.marginals);
        const Assignment farthest = farthestAssignment();
        std::optional<Line> falling = lineOf(indicators(*problem_.coordinates, farthest));
        if (problem_.score(farthest) == forbidden) {
            falling->slope = forbidden;
        }
        upper_ = std::min(1.0, falling->height); // Each variable is as far as it can be.
        const bool affordsEveryStep = workLeft_ >= mostSteps * relaxed_.work;
        if (floor_ == forbidden || (falling->slope == forbidden && affordsEveryStep)) {
            falling = solveAt(0);
        }
        // With few solves to spend, it starts where the least is likely to be, and stays near.
        double leastT = affordsEveryStep ? 0 : likelyT(rising.slope);
        constexpr double closeEnough = 1e-7;
        constexpr double longestStride = 4;
        for (int step = 0; step < mostSteps && workLeft_ > 0 && falling && floor_ != forbidden &&
                           falling->slope < std::min(0.0, rising.slope);
             ++step) {
            const double crossing =
                (falling->height - rising.height) / (rising.slope - falling->slope);
            const double t = std::max(crossing, leastT);
            if (t <= 0 || upper_ - (rising.height + crossing * rising.slope) < closeEnough) {
                break;
            }
            const std::optional<Line> line = solveAt(t);
            leastT = line && line->slope >= 0 ? leastT / longestStride : 0;
            if (line && line->slope >= 0) {
                rising = *line;
            } else {
                falling = line;
            }
        }
        return upper_;
    }

private:
    struct Line {
        double height;
        double slope;
    };

    /// At t, a variable is paid 1 / (n t) to move. If what moving costs is spread evenly over the
    /// scale, g(t) is about t gap + 1 / (n t scale), plus a constant, and this is its least.
    double likelyT(double gap) const {
        const double scale = problem_.scale();
        constexpr double leastGap = 1e-6;
        return scale > 0 ? 1 / std::sqrt(problem_.coordinates->variableCount() * scale *
                                         std::max(gap, leastGap * scale))
                         : 0;
    }

    Line lineOf(std::span<const double> marginals) const {
        double height = 0;
        for (std::size_t entry = 0; entry < away_.size(); ++entry) {
            height += away_[entry] * marginals[entry];
        }
        return {height, problem_.value(marginals) - floor_};
    }

    Assignment farthestAssignment() const {
        const Coordinates& coordinates = *problem_.coordinates;
        Assignment assignment(coordinates.variableCount());
        for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
            const auto away = coordinates.ofVariable(away_, variable);
            const auto scores = coordinates.ofVariable(problem_.scores, variable);
            const auto merit = [&](int state) {
                return std::tuple(scores[state] != forbidden, away[state], scores[state]);
            };
            for (int state = 1; state < coordinates.states(variable); ++state) {
                assignment[variable] =
                    merit(state) > merit(assignment[variable]) ? state : assignment[variable];
            }
        }
        return assignment;
    }

    std::optional<Line> solveAt(double t) {
        // Dividing by t leaves the scopes' scores as they were, so that the warm start stays good.
        for (std::size_t entry = 0; entry < tilted_.scores.size(); ++entry) {
            const double score = problem_.scores[entry];
            const double away = entry < away_.size() ? away_[entry] : 0;
            tilted_.scores[entry] =
                t > 0 ? score + away / t : (score == forbidden ? forbidden : away);
        }
        tilted_.constant = t > 0 ? problem_.constant : 0;
        WarmStart unused;
        const RelaxedResult result =
            solver_.solve(tilted_, control_, {t > 0 ? &warm_ : &unused, {}, workLeft_});
        workLeft_ -= result.work;
        if (result.status != Status::Infeasible) {
            const double roundingError = 1e-14 * (std::abs(result.upperBound) + std::abs(floor_));
            upper_ = std::min(upper_, t > 0 ? t * (result.upperBound - floor_ + roundingError)
                                            : result.upperBound);
        }
        return result.status == Status::Optimal ? std::optional(lineOf(result.marginals))
                                                : std::nullopt;
    }

    const Problem& problem_;
    const RelaxedResult& relaxed_;
    double floor_;
    RelaxedSolver& solver_;
    const RunControl& control_;
    Problem tilted_;
    std::vector<double> away_; ///< By state: its share of the distance from the relaxed solution.
    double workLeft_;
    WarmStart warm_;
    double upper_ = 1;
};

} // namespace

DistanceBounds boundDistance(const Problem& problem, const RelaxedResult& relaxed,
                             RelaxedSolver& solver, const RunControl& control,
                             std::span<const int> known) {
    if (relaxed.status != Status::Optimal) {
        return {0, 1};
    }
    if (relaxed.integral()) {
        return {0, 0};
    }
    const double lower = meanFractionality(*problem.coordinates, relaxed.marginals);
    if (control.shouldStop()) {
        return {lower, 1};
    }
    const RunControl quiet = control.quiet();
    const GoodPoints good =
        goodPoints(problem, relaxed, goodAssignment(problem, relaxed, control, known));
    const double upper = FarthestGoodPoint(good, relaxed, solver, quiet).bound();
    // Where U equals F, rounding can leave it just below.
    return {lower, upper > lower - integralTolerance ? std::max(lower, upper) : upper};
}

} // namespace tightrope

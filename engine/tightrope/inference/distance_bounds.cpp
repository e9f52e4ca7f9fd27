#include <tightrope/inference/distance_bounds.h>

#include <tightrope/inference/rounding/rounding.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tightrope {
namespace {

/// The score of the best allowed assignment that comes cheaply; no MAP scores less.
double floorScore(const Problem& problem, const RelaxedResult& relaxed, const RunControl& control,
                  std::span<const int> known) {
    const double floor =
        std::max(known.empty() ? forbidden : problem.score(known),
                 roundMarginals(problem, relaxed.marginals, {.polish = true}, control).value);
    return floor != forbidden ? floor
                              : roundMarginals(problem, relaxed.marginals,
                                               {.scheme = "sequential", .polish = true}, control)
                                    .value;
}

/// U is the least over t >= 0 of g(t) = max over mu of away(mu) + t (score(mu) - floor), a convex
/// function of which every point mu gives a line from below. Each step solves at the t where the
/// falling and the rising line meet, and replaces one of them.
class FarthestGoodPoint {
public:
    FarthestGoodPoint(const Problem& problem, const RelaxedResult& relaxed, double floor,
                      RelaxedSolver& solver, const RunControl& control)
        : problem_(problem), relaxed_(relaxed), floor_(floor), solver_(solver), control_(control),
          tilted_(problem), away_(problem.coordinates->variableEntries()) {
        for (std::size_t entry = 0; entry < away_.size(); ++entry) {
            away_[entry] = (1 - relaxed.marginals[entry]) / problem.coordinates->variableCount();
        }
    }

    double bound() {
        Line rising = lineOf(relaxed_.marginals);
        const Marginals farthest = farthestAssignment();
        std::optional<Line> falling = lineOf(farthest);
        upper_ = std::min(1.0, falling->height); // Each variable is as far as it can be.
        if (falling->slope == forbidden || std::isnan(falling->slope)) {
            falling = solveAt(0);
        }
        constexpr int mostSteps = 12;
        constexpr double closeEnough = 1e-7;
        for (int step = 0; step < mostSteps && falling && floor_ != forbidden &&
                           falling->slope < std::min(0.0, rising.slope);
             ++step) {
            const double t = (falling->height - rising.height) / (rising.slope - falling->slope);
            if (t <= 0 || upper_ - (rising.height + t * rising.slope) < closeEnough) {
                break;
            }
            const std::optional<Line> line = solveAt(t);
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

    Line lineOf(std::span<const double> marginals) const {
        double height = 0;
        for (std::size_t entry = 0; entry < away_.size(); ++entry) {
            height += away_[entry] * marginals[entry];
        }
        return {height, problem_.value(marginals) - floor_};
    }

    Marginals farthestAssignment() const {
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
        return indicators(coordinates, assignment);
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
            solver_.solve(tilted_, control_, {t > 0 ? &warm_ : &unused, {}});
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
    const double floor = floorScore(problem, relaxed, control, known);
    return {lower,
            std::max(lower, FarthestGoodPoint(problem, relaxed, floor, solver, quiet).bound())};
}

} // namespace tightrope

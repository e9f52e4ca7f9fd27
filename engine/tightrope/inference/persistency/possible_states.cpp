// Finds the states that best assignments take. Dual bounds rule most states out. The rest are
// decided many at a time: each gets a small bonus, and the model is solved again. If no bonus is
// collected they are all ruled out, and otherwise the answer is a best assignment with new states.
// Only where a bonus buys an assignment that is not quite best are states probed one by one.
#include <tightrope/inference/persistency/persistency.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/dual/ascent.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/scaling/surrogate.h>
#include <tightrope/model/score_range.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

/// The bonus, in multiples of what exact search may overlook.
constexpr double bonusOverTolerance = 16;
/// The work of the first search for new states. It grows whenever a search finds none in time.
constexpr double firstSearchWork = 1e8;

class StateSorter {
public:
    /// `best` may be empty. `isOptimal` says whether it is proven best.
    StateSorter(const Problem& problem, const ScoreProfile& profile, Assignment best,
                bool isOptimal, const RunControl& control)
        : problem_(problem), coordinates_(*problem.coordinates), best_(std::move(best)),
          isOptimal_(isOptimal), control_(control), isPossible_(allowedStates(problem)),
          isTaken_(isPossible_.size(), 0),
          value_(isOptimal || !best_.empty() ? problem.preciseScore(best_)
                                             : PreciseSum(forbidden)) {
        const double size = value_.rounded() == forbidden ? 0 : std::abs(value_.rounded());
        double bests = 0;
        for (int index = 0; index < coordinates_.tableCount(); ++index) {
            const auto [offset, entries, uses] = coordinates_.table(index);
            const auto [worst, most] =
                allowedRange(std::span(problem.scores).subspan(offset, entries));
            bests += uses * std::abs(most);
            roundingError_ += 1e-13 * uses * (std::abs(most) + std::abs(worst));
        }
        roundingError_ += 1e-13 * size;
        // Beside penalties that are paid, ties are judged on the small scores, but a search may
        // overlook a share of the large ones.
        tolerance_ = exactTolerance *
                     std::max(problem.scale(), profile.isOrdinary() ? size : std::min(size, 1.0));
        overlooked_ =
            profile.isOrdinary()
                ? tolerance_
                : std::max(tolerance_, 1e-8 * (size + bests + std::abs(problem.constant)));
        if (overlooked_ == 0) { // All allowed assignments score the same.
            overlooked_ = exactTolerance;
        }
    }

    Persistency run() {
        if (isOptimal_) {
            take(best_);
        }
        ruleOutByBounds();
        bool isMakingHeadway = isOptimal_;
        while (isMakingHeadway && hasUndecidedState() && !control_.shouldStop()) {
            isMakingHeadway = searchWithBonuses();
        }
        Persistency result{isOptimal_ && !hasUndecidedState() ? Status::Optimal : Status::Stopped};
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            std::vector<int>& states = result.possibleStates.emplace_back();
            int taken = 0;
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                if (isPossible_[entryOf(variable, state)] != 0) {
                    states.push_back(state);
                }
                taken += isTaken_[entryOf(variable, state)];
            }
            result.isTied.push_back(static_cast<char>(taken > 1));
        }
        return result;
    }

private:
    int entryOf(int variable, int state) const {
        return coordinates_.variableOffset(variable) + state;
    }
    bool isUndecided(int entry) const { return isPossible_[entry] != 0 && isTaken_[entry] == 0; }
    bool hasUndecidedState() const { return isPossible_ != isTaken_; }

    bool isBest(const Assignment& assignment) const {
        return (problem_.preciseScore(assignment) - value_).rounded() >= -tolerance_ &&
               problem_.allows(assignment);
    }

    void ruleOutByBounds() {
        const RegionGraph graph(problem_.coordinates, {});
        Ascent ascent(graph);
        DualPoint dual(graph, problem_);
        constexpr int mostBatches = 20;
        constexpr double slow = 0.05;
        double bound = -forbidden;
        for (int batch = 0;
             batch < mostBatches && ascent.sweep(dual, control_) && ascent.sweep(dual, control_);
             ++batch) {
            const double before = std::exchange(bound, dual.bound());
            if (!(before - bound > slow * (bound - value_.rounded()) + tolerance_)) {
                break;
            }
        }
        for (int pass = 0; pass < 3; ++pass) {
            ascent.balance(dual, control_);
        }
        const std::vector<double> bounds = boundsByState(dual, dual.bound());
        for (int entry = 0; entry < std::ssize(bounds); ++entry) {
            if (isUndecided(entry) &&
                (bounds[entry] == forbidden ||
                 bounds[entry] < value_.rounded() - tolerance_ - roundingError_)) {
                isPossible_[entry] = 0;
            }
        }
    }

    /// Whether changing one variable of a best assignment could leave it best, by its tables alone.
    bool mayTie(Assignment& assignment, int variable, int state) const {
        const auto scoreAround = [&] {
            double score = problem_.scores[entryOf(variable, assignment[variable])];
            for (const int scope : coordinates_.scopesOf(variable)) {
                score += problem_.scores[coordinates_.entry(scope, assignment)];
            }
            return score;
        };
        const double before = scoreAround();
        const int own = std::exchange(assignment[variable], state);
        const double change = scoreAround() - before;
        assignment[variable] = own;
        return change != forbidden &&
               (change >= -tolerance_ || !coordinates_.layersOf(variable).empty());
    }

    /// Notes a best assignment, and walks on from it through ties, one variable at a time.
    void take(Assignment assignment) {
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            const int entry = entryOf(variable, assignment[variable]);
            isPossible_[entry] = isTaken_[entry] = 1;
        }
        // Each step is confirmed by scoring the whole assignment, so a large model gets few.
        constexpr double mostWork = 1e8;
        double steps = mostWork / (1.0 + coordinates_.tableCount());
        for (int variable = 0;
             variable < coordinates_.variableCount() && steps > 0 && !control_.shouldStop();
             ++variable) {
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                if (isUndecided(entryOf(variable, state)) && mayTie(assignment, variable, state)) {
                    --steps;
                    const int own = std::exchange(assignment[variable], state);
                    const bool isTie = isBest(assignment);
                    isTaken_[entryOf(variable, state)] = static_cast<char>(isTie);
                    assignment[variable] = isTie ? state : own;
                }
            }
        }
    }

    Problem possibleStatesOnly() const {
        Problem left = problem_;
        left.scoreToBeat.reset();
        for (int entry = 0; entry < std::ssize(isPossible_); ++entry) {
            left.scores[entry] = isPossible_[entry] != 0 ? left.scores[entry] : forbidden;
        }
        return left;
    }

    /// False if searching again would not help.
    bool searchWithBonuses() {
        Problem rewarded = possibleStatesOnly();
        for (int entry = 0; entry < std::ssize(isPossible_); ++entry) {
            rewarded.scores[entry] += isUndecided(entry) ? bonusOverTolerance * overlooked_ : 0;
        }
        report();
        const ExactResult found =
            solveExact(rewarded, {.workLimit = searchWork_}, control_.quiet());
        std::vector<int> changed;
        for (int variable = 0; variable < std::ssize(found.assignment); ++variable) {
            if (isUndecided(entryOf(variable, found.assignment[variable]))) {
                changed.push_back(variable);
            }
        }
        if (!changed.empty() && isBest(found.assignment)) {
            take(found.assignment);
        } else if (found.status == Status::Stopped && found.stopReason != StopReason::Numerical) {
            searchWork_ *= 8;
        } else if (!changed.empty()) {
            return std::ranges::all_of(
                changed, [&](int variable) { return probe(variable, found.assignment[variable]); });
        } else if (found.status == Status::Optimal) {
            isPossible_ = isTaken_;
        } else {
            return probeEveryState();
        }
        return true;
    }

    /// Decides one state by solving the model with it clamped. False if that was not finished.
    bool probe(int variable, int state) {
        if (!isUndecided(entryOf(variable, state))) {
            return true;
        }
        Problem clamped = possibleStatesOnly();
        for (int other = 0; other < coordinates_.states(variable); ++other) {
            if (other != state) {
                clamped.scores[entryOf(variable, other)] = forbidden;
            }
        }
        report();
        const ExactResult found = solveExact(clamped, {}, control_.quiet());
        if (found.hasAssignment() && isBest(found.assignment)) {
            take(found.assignment);
        } else if (found.status != Status::Stopped) {
            isPossible_[entryOf(variable, state)] = 0;
        }
        return !isUndecided(entryOf(variable, state));
    }

    bool probeEveryState() {
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            for (int state = 0; state < coordinates_.states(variable) && !control_.shouldStop();
                 ++state) {
                probe(variable, state);
            }
        }
        return false;
    }

    void report() const {
        const auto undecided = std::ranges::count(isPossible_, 1) - std::ranges::count(isTaken_, 1);
        control_.report(
            {"persistency",
             1 - static_cast<double>(undecided) / static_cast<double>(isPossible_.size()),
             {},
             {}});
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    Assignment best_;
    bool isOptimal_;
    const RunControl& control_;
    StateMask isPossible_;
    StateMask isTaken_; ///< By a best assignment that has been seen.
    PreciseSum value_;
    double tolerance_ = 0;     ///< An assignment this close to the value is best too.
    double overlooked_ = 0;    ///< How far from optimal a search's proven answer may be.
    double roundingError_ = 0; ///< In a dual bound.
    double searchWork_ = firstSearchWork;
};

Persistency sortStates(const Problem& problem, const Assignment& best, bool isOptimal,
                       const RunControl& control) {
    const ScoreProfile profile(problem);
    if (!profile.isOrdinary() && !best.empty()) {
        // If paying any one penalty is worse than the assignment, no best assignment pays one.
        const Surrogate twin = forbidPenalties(profile);
        const double value = twin.problem.score(best);
        if (value - exactTolerance * std::max(1.0, std::abs(value)) > twin.floor) {
            return StateSorter(twin.problem, ScoreProfile(twin.problem), best, isOptimal, control)
                .run();
        }
    }
    return StateSorter(problem, profile, best, isOptimal, control).run();
}

} // namespace

Persistency findPersistency(const Problem& problem, const Analysis& analysis,
                            const RunControl& control) {
    const Stopwatch stopwatch;
    const ExactResult exact = analysis.exact.value_or(ExactResult());
    const bool isOptimal = exact.status == Status::Optimal;
    Assignment best = exact.assignment;
    if (!isOptimal && analysis.rounded && problem.allows(analysis.rounded->assignment) &&
        problem.score(analysis.rounded->assignment) > exact.value) {
        best = analysis.rounded->assignment;
    }
    Persistency result;
    if (exact.status != Status::Infeasible) {
        result = sortStates(problem, best, isOptimal, control);
    }
    if (exact.status == Status::Infeasible ||
        std::ranges::any_of(result.possibleStates, &std::vector<int>::empty)) {
        const int variables = problem.coordinates->variableCount();
        result = {Status::Infeasible, std::vector<std::vector<int>>(variables),
                  std::vector<char>(variables, 0)};
    }
    result.seconds = stopwatch.seconds();
    return result;
}

} // namespace tightrope

// The K best assignments, by Lawler's partitioning (1972). Once a set's best assignment is listed,
// the rest of the set splits into pieces by the first variable that differs from it. A piece is
// solved only when its bound is the highest left.
#include <tightrope/inference/dual/ascent.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/scaling/surrogate.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace tightrope {
namespace {

class Ranking {
public:
    Ranking(const Problem& problem, const ExactOptions& options, const RunControl& control)
        : problem_(problem), coordinates_(*problem.coordinates), options_(options),
          control_(control), quiet_(control.quiet()), graph_(problem.coordinates, {}),
          ascent_(graph_), profile_(problem) {
        if (!profile_.isOrdinary()) {
            surrogate_ = soften(profile_, 0);
        }
    }

    BestAssignments list(int count) {
        BestAssignments best;
        waiting_.emplace(PreciseSum(-forbidden), Piece{});
        while (std::ssize(best.assignments) < count && !waiting_.empty()) {
            if (!best.assignments.empty() && control_.shouldStop()) {
                best.stopped = true;
                break;
            }
            auto top = waiting_.extract(waiting_.begin());
            Piece& piece = top.mapped();
            if (piece.best) {
                best.assignments.push_back({problem_.score(*piece.best), *piece.best});
                control_.report({"best assignments",
                                 static_cast<double>(best.assignments.size()) / count,
                                 {},
                                 {}});
                if (std::ssize(best.assignments) < count) {
                    split(piece, top.key());
                }
                continue;
            }
            queue(piece.parent, piece.place - 1);
            if (!solve(std::move(piece))) {
                best.stopped = true;
                break;
            }
        }
        return best;
    }

private:
    struct Split {
        StateMask mask;
        Assignment best;
        PreciseSum value;           ///< The merit of `best`.
        std::vector<double> bounds; ///< By variable, on the assignments that differ there.
        std::vector<int> order;     ///< The variables, by rising bound.
    };

    /// Agrees with its parent's best on order[0] to order[place - 1], and differs at order[place].
    struct Piece {
        std::shared_ptr<const Split> parent;
        int place = 0;
        std::optional<Assignment> best;
    };

    StateMask maskOf(const Piece& piece) const {
        if (!piece.parent) {
            return allowedStates(problem_);
        }
        StateMask mask = piece.parent->mask;
        for (int place = 0; place <= piece.place; ++place) {
            const int variable = piece.parent->order[place];
            const auto states = mask.begin() + coordinates_.variableOffset(variable);
            if (place < piece.place) {
                std::fill_n(states, coordinates_.states(variable), 0);
            }
            states[piece.parent->best[variable]] = static_cast<char>(place < piece.place);
        }
        return mask;
    }

    /// What pieces are ordered by: the score, less any offsets that would take its digits.
    PreciseSum merit(std::span<const int> assignment) const {
        return surrogate_ ? PreciseSum() - profile_.loss(indicators(coordinates_, assignment))
                          : PreciseSum(problem_.score(assignment));
    }

    ExactResult bestWithin(const StateMask& mask) const {
        const ExactOptions options{options_.solver, nullptr, options_.workLimit};
        if (surrogate_) { // Summing the fixed variables' tables into the others' would lose digits.
            Problem masked = problem_;
            for (std::size_t entry = 0; entry < mask.size(); ++entry) {
                masked.scores[entry] = mask[entry] != 0 ? masked.scores[entry] : forbidden;
            }
            return solveExact(masked, options, quiet_);
        }
        Assignment whole;
        SubProblem rest = restrictTo(problem_, mask, whole);
        rest.problem.constant = rest.problem.constant == forbidden ? forbidden : 0;
        ExactResult result = solveExact(rest.problem, options, quiet_);
        if (result.status == Status::Optimal) {
            rest.lift(result.assignment, whole);
            result.assignment = std::move(whole);
        }
        return result;
    }

    /// False if the search was stopped.
    bool solve(Piece piece) {
        ExactResult result =
            piece.parent ? bestWithin(maskOf(piece)) : solveExact(problem_, options_, quiet_);
        if (result.status == Status::Optimal && problem_.allows(result.assignment)) {
            const PreciseSum value = merit(result.assignment);
            piece.best = std::move(result.assignment);
            // Ahead of unsolved pieces with the same bound, which could only tie.
            waiting_.emplace_hint(waiting_.lower_bound(value), value, std::move(piece));
        }
        return result.status != Status::Stopped;
    }

    void split(const Piece& piece, const PreciseSum& value) {
        auto split = std::make_shared<Split>(Split{maskOf(piece), *piece.best, value});
        split->bounds = boundsIfChanged(*split);
        // The likeliest changes go last, where most is fixed and solving is cheapest.
        split->order.resize(coordinates_.variableCount());
        std::iota(split->order.begin(), split->order.end(), 0);
        std::ranges::stable_sort(split->order, {},
                                 [&](int variable) { return split->bounds[variable]; });
        queue(split, coordinates_.variableCount() - 1);
    }

    /// A split's pieces wait one at a time, from the highest bound down.
    void queue(const std::shared_ptr<const Split>& split, int place) {
        if (place >= 0 && split->bounds[split->order[place]] != forbidden) {
            const PreciseSum bound(split->bounds[split->order[place]] *
                                   (surrogate_ ? surrogate_->unit : 1));
            waiting_.emplace(std::min(split->value, bound), Piece{split, place, {}});
        }
    }

    /// For each variable, a bound on the set's assignments that differ from its best there.
    std::vector<double> boundsIfChanged(const Split& split) {
        DualPoint dual(graph_, surrogate_ ? surrogate_->problem : problem_);
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            for (int state = 0; state < coordinates_.states(variable); ++state) {
                if (split.mask[coordinates_.variableOffset(variable) + state] == 0) {
                    dual.ruleOut(variable, state);
                }
            }
        }
        constexpr int sweeps = 20;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            ascent_.sweep(dual, control_);
        }
        ascent_.balance(dual, control_);
        std::vector<double> byState = boundsByState(dual, dual.bound());
        std::vector<double> bounds(coordinates_.variableCount());
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            byState[coordinates_.variableOffset(variable) + split.best[variable]] = forbidden;
            bounds[variable] = std::ranges::max(coordinates_.ofVariable(byState, variable));
        }
        return bounds;
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    const ExactOptions& options_;
    const RunControl& control_;
    RunControl quiet_;
    RegionGraph graph_;
    Ascent ascent_;
    ScoreProfile profile_;
    std::optional<Surrogate> surrogate_; ///< Gives the bounds if the scores are not ordinary.
    std::multimap<PreciseSum, Piece, std::greater<>> waiting_;
};

} // namespace

BestAssignments bestAssignments(const Problem& problem, int count, const ExactOptions& options,
                                const RunControl& control) {
    return Ranking(problem, options, control).list(count);
}

} // namespace tightrope

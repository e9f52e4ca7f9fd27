#include <tightrope/inference/dual/tune.h>
#include <tightrope/inference/exact/branch_and_bound.h>
#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/undecided_core.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/inference/tightening/dual_separation.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

/// The default exact solver. Ascent bounds the problem and rules states out; whenever that shrinks
/// it enough, the search starts again on what is left. Elimination, of the whole or of the
/// undecided core, is tried with an allowance that grows with the work already done. When ascent
/// slows, clusters tighten it, and when they stop helping, branch and bound takes over.
class Search {
public:
    /// `reports` is false for a part, whose scores mean nothing to the caller.
    Search(const Problem& problem, double floor, Effort& effort, bool reports)
        : problem_(problem), coordinates_(*problem.coordinates), effort_(effort),
          start_(effort.spent), reports_(reports), incumbent_(problem, floor, effort),
          mask_(allowedStates(problem)) {}

    /// The bound is at least the floor, and there is an assignment only if one beats it.
    ExactResult run(const RelaxedResult* relaxed) {
        const double tiny = TUNE("E0", 10) * coordinates_.size();
        if (!reduce(TUNE("R0", 0.9)) &&
            !(coordinates_.variableCount() <= 1000 && eliminateWhole(tiny)) &&
            !keepPersistent(relaxed)) {
            ascend();
        }
        const double upperBound = incumbent_.settles(bound_) ? incumbent_.value() : bound_;
        return {.value = incumbent_.value(),
                .upperBound = upperBound,
                .assignment = incumbent_.assignment().value_or(Assignment()),
                .solver = method_};
    }

private:
    double spent() const { return effort_.spent - start_; }
    bool isOver() const { return incumbent_.settles(bound_) || effort_.isExhausted(); }

    void lowerBound(double bound, const char* method) {
        if (bound < bound_) {
            bound_ = bound;
            method_ = method;
        }
        if (reports_) {
            effort_.control.report(
                {method, {}, incumbent_.value(), std::max(bound_, incumbent_.value())});
        }
    }

    /// Hands over to a search of the masked states if they leave less than this share of the
    /// entries. True if so, or if they leave nothing.
    bool reduce(double share) {
        const double left = entriesLeft(coordinates_, mask_);
        if (left == 0 && coordinates_.variableCount() > 0) {
            lowerBound(forbidden, "pruning");
            return true;
        }
        if (left >= share * coordinates_.size() || effort_.isExhausted()) {
            return false;
        }
        Assignment whole;
        const SubProblem rest = restrictTo(problem_, mask_, whole);
        effort_.spent += 10 * left;
        TRACE("reduce to %d vars, %d entries\n", rest.problem.coordinates->variableCount(),
              rest.problem.coordinates->size());
        const ExactResult result =
            Search(rest.problem, incumbent_.value(), effort_, reports_).run(nullptr);
        if (result.assignment.size() == rest.variables.size()) {
            rest.lift(result.assignment, whole);
            incumbent_.offer(std::move(whole));
        }
        // The rest's own verdict stands: its sums round differently from ours.
        lowerBound(result.upperBound <= result.value ? forbidden : result.upperBound, "");
        method_ = result.solver;
        return true;
    }

    /// On binary pairwise models, a variable that the relaxation decides keeps its state in some
    /// best assignment.
    bool keepPersistent(const RelaxedResult* relaxed) {
        if (!coordinates_.isBinary() || !coordinates_.isPairwise()) {
            return false;
        }
        const bool reusable = relaxed != nullptr && relaxed->solver == "max-flow";
        const RelaxedResult own =
            reusable ? RelaxedResult() : solveRelaxed(problem_, {}, effort_.control);
        const RelaxedResult& roof = reusable ? *relaxed : own;
        effort_.spent += 30.0 * coordinates_.size();
        lowerBound(roof.upperBound, "relaxation");
        if (!boundsMeet(roof.value, roof.upperBound, exactTolerance, problem_.scale())) {
            return isOver();
        }
        incumbent_.offer(largestMarginals(coordinates_, roof.marginals));
        for (int entry = 0; entry < coordinates_.variableEntries(); ++entry) {
            mask_[entry] = static_cast<char>(roof.marginals[entry] > 0);
        }
        return isOver() || reduce(0.9);
    }

    bool eliminateWhole(double allowance) {
        allowance = effort_.afford(allowance) / eliminationCost;
        if (!plan_ && allowance > plannedUpTo_ && plannedUpTo_ < mostEliminationWork) {
            // Planning costs much the same for any limit, so after the first try it looks far
            // ahead.
            plannedUpTo_ = plannedUpTo_ > 0 ? mostEliminationWork : allowance;
            plan_ = planElimination(coordinates_, plannedUpTo_, effort_.control);
            TRACE("plan %g up to %g\n", plan_ ? plan_->work : -1, plannedUpTo_);
        }
        if (!plan_ || plan_->work > std::max(allowance, 1.0)) {
            return false;
        }
        effort_.spent += plan_->work * eliminationCost;
        if (auto best = eliminate(problem_, *plan_, effort_.control)) {
            incumbent_.offer(std::move(best->assignment));
            lowerBound(forbidden, "elimination");
        }
        return true;
    }

    void ascend() {
        std::vector<Cluster> clusters;
        std::vector<double> messages;
        double reached = -forbidden;
        for (int round = 0; !isOver(); ++round) {
            const RegionGraph graph(problem_.coordinates, clusters);
            Ascent ascent(graph);
            DualPoint dual(graph, problem_);
            dual.setMessages(messages, true);
            effort_.spent += 5 * ascent.sweepWork();
            if (converge(ascent, dual, clusters.empty())) {
                return;
            }
            // The core's bound comes and goes with luck, so progress is judged by the ascent's.
            const double before = std::exchange(reached, dual.bound());
            const bool helped =
                round == 0 || before - reached > TUNE("H", 0.05) * (before - incumbent_.value()) ||
                (incumbent_.value() == forbidden && round < 3);
            const std::size_t known = clusters.size();
            if (helped) {
                for (int pass = 0; pass < TUNE("BT", 3); ++pass) {
                    ascent.balance(dual, effort_.control);
                }
                addPromisingClusters(dual, mask_, dual.bound() - incumbent_.value(), clusters,
                                     effort_.control);
            }
            TRACE("round %d clusters %zu -> %zu\n", round, known, clusters.size());
            if (clusters.size() == known) {
                branch(ascent, dual);
                return;
            }
            messages = dual.messages();
        }
    }

    /// Sweeps until the bound falls slowly. True if the search is over.
    bool converge(Ascent& ascent, DualPoint& dual, bool isPlain) {
        const char* const method = isPlain ? "dual ascent" : "tightened dual ascent";
        double before = -forbidden;
        double progress = -forbidden;
        for (int sweeps = 0, batch = isPlain ? 2 : 8;;
             sweeps += batch, batch = std::max(batch, sweeps / 2)) {
            const Incumbent::Assessment now = incumbent_.sweep(ascent, dual, batch);
            lowerBound(now.bound, method);
            TRACE("n=%d sweeps %d bound %.6f (%.6f) best %.6f spent %.2g\n",
                  coordinates_.variableCount(), sweeps + batch, now.bound, bound_,
                  incumbent_.value(), spent());
            if (isOver()) {
                return true;
            }
            incumbent_.prune(dual, now.bound, mask_);
            const double gap = incumbent_.value() == forbidden
                                   ? std::abs(now.bound) / 100 + problem_.scale()
                                   : now.bound - incumbent_.value();
            const double earlier = std::exchange(progress, before - now.bound);
            const bool slow =
                progress <=
                (progress < TUNE("W3", 0.5) * earlier ? TUNE("W", 0.1) : TUNE("W2", 0.01)) * gap;
            before = now.bound;
            if (slow && isPlain) {
                dropDominatedStates(problem_, now.guess, mask_, effort_.control);
                incumbent_.prune(dual, dual.bound(), mask_);
            }
            if (reduce(isPlain ? (slow ? 0.8 : 0.3) : 0.1)) {
                return true;
            }
            if ((slow || sweeps >= TUNE("C", 8)) &&
                (eliminateWhole(TUNE("E", 4) * spent()) ||
                 eliminateCore(ascent, dual, now.guess, slow))) {
                return true;
            }
            if (slow) {
                return false;
            }
        }
    }

    bool eliminateCore(Ascent& ascent, const DualPoint& dual, const Assignment& guess,
                       bool isSlow) {
        DualPoint balanced = dual;
        for (int pass = 0; pass < TUNE("BP", 2); ++pass) {
            ascent.balance(balanced, effort_.control);
        }
        double allowance = (isSlow ? TUNE("K", 1) : TUNE("K2", 0.2)) * spent();
        CoreResult core = solveCore(balanced, mask_, guess, [&](const Problem& part) {
            auto best = incumbent_.eliminateWithin(part, allowance);
            if (!best) {
                TRACE("  part of %d refused, allowance %.2g\n", part.coordinates->variableCount(),
                      allowance);
            }
            const bool isSmall =
                3 * part.coordinates->variableCount() <= 2 * coordinates_.variableCount();
            return best || !isSmall || !isSlow || allowance <= 0 ? best
                                                                 : searchPart(part, allowance);
        });
        incumbent_.offer(std::move(core.assignment));
        lowerBound(core.proven ? forbidden : core.upperBound, "elimination on the undecided core");
        return isOver();
    }

    std::optional<ScoredAssignment> searchPart(const Problem& part, double& allowance) {
        Effort share{effort_.control, std::max(1.0, effort_.afford(allowance))};
        ExactResult result = Search(part, forbidden, share, false).run(nullptr);
        effort_.spent += share.spent;
        allowance -= share.spent;
        if (result.upperBound > result.value) {
            return std::nullopt;
        }
        return ScoredAssignment{result.value, std::move(result.assignment)};
    }

    /// Branching is given up for elimination if that fits and has become the cheaper way, and
    /// pauses now and then in case the core's parts can be searched one by one.
    void branch(Ascent& ascent, DualPoint& dual) {
        while (!isOver()) {
            const double until =
                start_ + (plan_ ? plan_->work * eliminationCost / TUNE("E", 4) : 8 * spent());
            const auto onBound = [&](double bound) { lowerBound(bound, "branch and bound"); };
            onBound(branchAndBound(dual, mask_, ascent, incumbent_, effort_, until, onBound));
            TRACE("n=%d branched: bound %.6f best %.6f spent %.2g\n", coordinates_.variableCount(),
                  bound_, incumbent_.value(), spent());
            if (isOver() || eliminateWhole(mostEliminationWork * eliminationCost) ||
                converge(ascent, dual, false)) {
                return;
            }
            plan_.reset();
        }
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    Effort& effort_;
    double start_;
    bool reports_;
    Incumbent incumbent_;
    StateMask mask_;
    double bound_ = -forbidden; ///< On the assignments that might still beat the incumbent.
    std::string method_;
    std::optional<EliminationPlan> plan_;
    double plannedUpTo_ = 0;
};

ExactResult solveBySearch(const Problem& problem, const ExactOptions& options,
                          const RunControl& control) {
    Effort effort{control, options.workLimit};
    return Search(problem, forbidden, effort, true).run(options.relaxed);
}

} // namespace

ExactSolverEntry searchSolver() {
    return {"search", "pruning, tightening, elimination and branch and bound, as the model needs",
            [](const Problem&) -> std::optional<std::string> { return std::nullopt; },
            solveBySearch};
}

} // namespace tightrope

#include <tightrope/inference/dual/finisher.h>
#include <tightrope/inference/exact/branch_and_bound.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/undecided_core.h>
#include <tightrope/inference/exact/window_search.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/inference/rounding/rounding.h>
#include <tightrope/inference/tightening/dual_separation.h>
#include <tightrope/inference/tightening/tightening.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

/// How much work each method is allowed, as a multiple of all the work before it.
constexpr double eliminationTurn = 4;
constexpr double lastResortBranchingTurn = 8;
constexpr double branchingTurn = 0.5;
constexpr double earlyCoreTurn = 0.3;
constexpr double windowTurn = 0.2;
/// Ascent is slow when a batch of sweeps closes less than this share of the gap.
constexpr double slowAndFading = 0.1;
constexpr double slowButSteady = 0.01;
/// The same for a round of tightening.
constexpr double helpfulRound = 0.1;
/// A part of the core gets a search of its own if it has at most this share of the variables.
constexpr double smallPart = 0.25;
constexpr int sweepsBeforeElimination = 8;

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
        const double tiny = 10 * coordinates_.size();
        if (!reduce(0.9) && !(coordinates_.variableCount() <= 1000 && eliminateWhole(tiny)) &&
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
            reusable
                ? RelaxedResult()
                : makeRelaxedSolver(problem_.coordinates)->solveOrdinary(problem_, effort_.control);
        const RelaxedResult& roof = reusable ? *relaxed : own;
        effort_.spent += 30.0 * coordinates_.size();
        lowerBound(roof.upperBound, "relaxation");
        if (!boundsMeet(roof.value, roof.upperBound, exactTolerance, problem_)) {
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
            if (converge(ascent, dual, round)) {
                return;
            }
            const double before = std::exchange(reached, dual.bound());
            const bool helped = round == 0 || before - reached > helpfulRound * gapBelow(before);
            const std::size_t known = clusters.size();
            dual = balance(ascent, dual);
            addPromisingClusters(dual, mask_, reached - incumbent_.value(), clusters,
                                 effort_.control);
            const bool isExact =
                (!helped || clusters.size() == known) && tightenExactly(ascent, dual, clusters);

            if (clusters.size() == known) {
                branch(ascent, dual, lastResortBranchingTurn * spent());
            } else if (!helped && !isExact) {
                branch(ascent, dual, branchingTurn * spent());
            }
            messages = dual.messages();
        }
    }

    /// Ascent stalls short of the relaxation's optimum, and its beliefs only hint at what is
    /// violated. Once it is affordable, this solves the relaxation and adds what its marginals
    /// show.
    bool tightenExactly(Ascent& ascent, DualPoint& dual, std::vector<Cluster>& clusters) {
        const double work = Finisher::wholeWork(dual.graph());
        if (!coordinates_.isPairwise() || work > effort_.afford(spent())) {
            return false;
        }
        effort_.spent += work;
        Finisher finisher(dual, problem_.scale());
        finisher.startNear(ascent.decode(dual), -forbidden);
        if (finisher.run({}, effort_.control, [] {}) != Finisher::Outcome::Optimal) {
            return false;
        }
        const std::span<const double> marginals = finisher.marginals();
        incumbent_.offer(roundMarginals(problem_, marginals,
                                        {.scheme = "sequential", .polish = true}, effort_.control)
                             .assignment);
        lowerBound(dual.bound(), "tightened relaxation");
        for (Obstruction& found :
             findObstructions(problem_, marginals, coordinates_.variableCount(), effort_.control)) {
            if (std::ranges::count(clusters, found.cluster) == 0) {
                clusters.push_back(std::move(found.cluster));
            }
        }
        return true;
    }

    double gapBelow(double bound) const {
        return incumbent_.value() == forbidden ? std::abs(bound) / 100 + problem_.scale()
                                               : bound - incumbent_.value();
    }

    DualPoint balance(Ascent& ascent, DualPoint dual) {
        constexpr int passes = 3;
        for (int pass = 0; pass < passes; ++pass) {
            ascent.balance(dual, effort_.control);
        }
        effort_.spent += passes * ascent.sweepWork();
        return dual;
    }

    /// Sweeps until the bound falls slowly. True if the search is over.
    bool converge(Ascent& ascent, DualPoint& dual, int round) {
        const bool isPlain = round == 0;
        const char* const method = isPlain ? "dual ascent" : "tightened dual ascent";
        double before = -forbidden;
        double progress = -forbidden;
        for (int sweeps = 0, batch = isPlain ? 2 : 8 * round;;
             sweeps += batch, batch = std::max(batch, sweeps / 2)) {
            const Incumbent::Assessment now = incumbent_.sweep(ascent, dual, batch);
            lowerBound(now.bound, method);
            if (isOver()) {
                return true;
            }
            incumbent_.prune(dual, now.bound, mask_);
            const double earlier = std::exchange(progress, before - now.bound);
            const bool slow = progress <= (progress < earlier / 2 ? slowAndFading : slowButSteady) *
                                              gapBelow(now.bound);
            before = now.bound;
            if (slow && round > 0) {
                searchWindows(problem_, incumbent_, effort_, windowTurn * spent());
            }
            if (slow && isPlain) {
                dropDominatedStates(problem_, now.guess, mask_, effort_.control);
                incumbent_.prune(dual, dual.bound(), mask_);
            }
            // Starting again loses the messages and the clusters, so it must gain more when they
            // matter.
            if (reduce(isPlain ? (slow ? 0.8 : 0.3) : 0.1)) {
                return true;
            }
            if ((slow || sweeps >= sweepsBeforeElimination) &&
                (eliminateWhole(eliminationTurn * spent()) ||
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
        DualPoint balanced = balance(ascent, dual);
        const double before = spent();
        double allowance = (isSlow ? 1 : earlyCoreTurn) * (before - spentOnCores_) - spentOnCores_;
        if (allowance <= 0) {
            return false;
        }
        CoreResult core = solveCore(balanced, mask_, guess, [&](const Problem& part) {
            auto best = incumbent_.eliminateWithin(part, allowance);
            const bool isSmall =
                part.coordinates->variableCount() <= smallPart * coordinates_.variableCount();
            return best || !isSmall || !isSlow || allowance <= 0 ? best
                                                                 : searchPart(part, allowance);
        });
        spentOnCores_ += spent() - before;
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

    /// Gives way to elimination, if that fits, once it has become the cheaper.
    void branch(Ascent& ascent, const DualPoint& dual, double allowance) {
        if (isOver()) {
            return;
        }
        const double untilElimination =
            plan_ ? plan_->work * eliminationCost / eliminationTurn - spent() : allowance;
        const auto onBound = [&](double bound) { lowerBound(bound, "branch and bound"); };
        onBound(branchAndBound(dual, mask_, ascent, incumbent_, effort_,
                               effort_.spent + std::min(allowance, untilElimination), onBound));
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
    double spentOnCores_ = 0;
};

ExactResult solveBySearch(const Problem& problem, const ExactOptions& options,
                          const RunControl& control) {
    Effort effort{control, options.workLimit};
    return Search(problem, forbidden, effort, true).run(options.relaxed);
}

} // namespace

ExactSolverEntry searchSolver() {
    return {"search", "pruning, tightening, elimination and branch and bound, as the model needs",
            [](const Problem&, const RunControl&) -> std::optional<std::string> {
                return std::nullopt;
            },
            solveBySearch};
}

} // namespace tightrope

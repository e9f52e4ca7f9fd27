// The default exact solver. Dual ascent bounds the problem and rules states out, and whenever that
// shrinks the problem enough, the search starts again on what is left. Variable elimination, of the
// whole or of the undecided core, is tried with an allowance that grows with the work done. When
// ascent slows, clusters tighten the bound (Sontag et al., 2008), and when those stop helping,
// branch and bound takes over. The numbers behind these choices are in search_tuning.h.
#include <tightrope/inference/dual/finisher.h>
#include <tightrope/inference/exact/branch_and_bound.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/elimination.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/neighbourhood_search.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/exact/undecided_core.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/inference/rounding/rounding.h>
#include <tightrope/inference/tightening/dual_separation.h>
#include <tightrope/inference/tightening/tightening.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

class Search {
public:
    /// `reports` is false for a part, whose scores mean nothing to the caller.
    Search(const Problem& problem, double floor, Effort& effort, bool reports)
        : problem_(problem), coordinates_(*problem.coordinates), effort_(effort),
          start_(effort.spent), reports_(reports), incumbent_(problem, floor, effort),
          mask_(allowedStates(problem)) {}

    /// The bound is at least the floor, and there is an assignment only if one beats it.
    ExactResult run(const RelaxedResult* relaxed) {
        if (!restartIfSmaller(searchTuning.restartShareBeforeAscent) && !eliminateIfTrivial() &&
            !keepPersistent(relaxed)) {
            ascend();
        }
        return {.value = incumbent_.value(),
                .upperBound = isProven() ? incumbent_.value() : bound_,
                .assignment = incumbent_.assignment().value_or(Assignment()),
                .solver = method_};
    }

private:
    double spent() const { return effort_.spent - start_; }
    bool isProven() const { return isComplete_ || incumbent_.settles(bound_); }
    bool isOver() const { return isProven() || effort_.isExhausted(); }

    /// For a method that has ruled out everything but the incumbent.
    void complete(const char* method) {
        isComplete_ = true;
        lowerBound(incumbent_.value(), method);
        method_ = method;
    }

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
    bool restartIfSmaller(double share) {
        const double left = entriesLeft(coordinates_, mask_);
        if (left == 0 && coordinates_.variableCount() > 0) {
            complete("pruning");
            return true;
        }
        // A smaller copy shares no tables, and must not take much more memory than the whole.
        constexpr double alwaysAffordable = 4e6;
        if ((left >= share * coordinates_.unsharedSize() && !hasSmallDiagram()) ||
            left > std::max<double>(coordinates_.size(), alwaysAffordable) ||
            effort_.isExhausted()) {
            return false;
        }
        const StageTimer timer(effort_.stages, "pruning");
        Assignment whole;
        const SubProblem rest = restrictTo(problem_, mask_, whole);
        constexpr double copyingWorkPerEntry = 10;
        effort_.spent += copyingWorkPerEntry * left;
        const ExactResult result =
            Search(rest.problem, incumbent_.value(), effort_, reports_).run(nullptr);
        if (result.assignment.size() == rest.variables.size()) {
            rest.lift(result.assignment, whole);
            incumbent_.offer(std::move(whole));
        }
        // The rest's own verdict stands: its sums round differently from ours.
        result.upperBound <= result.value ? complete("") : lowerBound(result.upperBound, "");
        method_ = result.solver;
        return true;
    }

    bool hasSmallDiagram() const {
        return std::ranges::any_of(coordinates_.diagrams(), [&](const auto& diagram) {
            return suitsATable(*diagram.shape, diagram.variables, coordinates_.stateCounts());
        });
    }

    /// Persistency (Hammer, Hansen and Simeone, 1984): on binary pairwise models, a variable that
    /// is integral in the relaxation keeps its state in some best assignment.
    bool keepPersistent(const RelaxedResult* relaxed) {
        if (!coordinates_.isBinary() || !coordinates_.isPairwise() || !coordinates_.isPlain()) {
            return false;
        }
        const StageTimer timer(effort_.stages, "persistency");
        const bool reusable = relaxed != nullptr && relaxed->isPersistent;
        const RelaxedResult own =
            reusable
                ? RelaxedResult()
                : makeRelaxedSolver(problem_.coordinates)->solveOrdinary(problem_, effort_.control);
        const RelaxedResult& roof = reusable ? *relaxed : own;
        constexpr double flowWorkPerEntry = 30;
        effort_.spent += flowWorkPerEntry * coordinates_.size();
        lowerBound(roof.upperBound, "relaxation");
        if (!boundsMeet(roof.value, roof.upperBound, exactTolerance, problem_)) {
            return isOver();
        }
        incumbent_.offer(largestMarginals(coordinates_, roof.marginals));
        for (int entry = 0; entry < coordinates_.variableEntries(); ++entry) {
            mask_[entry] = static_cast<char>(roof.marginals[entry] > 0);
        }
        return isOver() || restartIfSmaller(searchTuning.restartShareBeforeAscent);
    }

    bool eliminateIfTrivial() {
        return coordinates_.variableCount() <= searchTuning.mostVariablesForImmediateElimination &&
               eliminateWhole(searchTuning.immediateEliminationPerEntry * coordinates_.size());
    }

    bool eliminateWhole(double allowance) {
        const StageTimer timer(effort_.stages, "elimination");
        allowance = effort_.afford(allowance) / eliminationCost;
        if (!plan_ && allowance > plannedUpTo_ && plannedUpTo_ < mostEliminationWork) {
            // Planning costs much the same for any limit, so the second try looks far ahead.
            plannedUpTo_ = plannedUpTo_ > 0 ? mostEliminationWork : allowance;
            plan_ = planElimination(coordinates_, plannedUpTo_, effort_.control);
        }
        if (!plan_ || plan_->work > std::max(allowance, 1.0)) {
            return false;
        }
        effort_.spent += plan_->work * eliminationCost;
        if (auto best = eliminate(problem_, *plan_, effort_.control)) {
            incumbent_.offer(std::move(best->assignment));
            complete("elimination");
        }
        return true;
    }

    /// Each round converges, adds clusters, and branches if they have stopped helping.
    void ascend() {
        std::vector<Cluster> clusters;
        std::vector<double> messages;
        double reached = -forbidden;
        for (int round = 0; !isOver(); ++round) {
            const StageTimer timer(effort_.stages,
                                   round == 0 ? "dual ascent" : "tightened dual ascent");
            const RegionGraph graph(problem_.coordinates, clusters);
            Ascent ascent(graph);
            DualPoint dual(graph, problem_);
            dual.setMessages(messages, true);
            constexpr double sweepsToSetUp = 5;
            effort_.spent += sweepsToSetUp * ascent.sweepWork();
            if (converge(ascent, dual, round)) {
                return;
            }
            const double before = std::exchange(reached, dual.bound());
            const bool helped =
                round == 0 || before - reached > searchTuning.helpfulRound * gapBelow(before);
            const std::size_t known = clusters.size();
            const StageTimer separation(effort_.stages, "finding clusters");
            dual = balance(ascent, dual);
            addPromisingClusters(dual, mask_, reached - incumbent_.value(), clusters,
                                 effort_.control);
            const bool isExact =
                (!helped || clusters.size() == known) && tightenExactly(ascent, dual, clusters);

            if (clusters.size() == known) {
                branch(ascent, dual, searchTuning.lastResortBranchingTurn * spent());
            } else if (!helped && !isExact) {
                branch(ascent, dual, searchTuning.branchingTurn * spent());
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
        const Marginals marginals = finisher.point();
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

    /// With no assignment yet, this is a guess at the gap.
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
            const double slowShare =
                progress < earlier / 2 ? searchTuning.slowAndFading : searchTuning.slowButSteady;
            const bool slow = progress <= slowShare * gapBelow(now.bound);
            before = now.bound;
            if (slow && round > 0) {
                searchNeighbourhoods(problem_, incumbent_, effort_,
                                     searchTuning.neighbourhoodTurn * spent());
            }
            if (slow && isPlain) {
                const StageTimer timer(effort_.stages, "pruning");
                dropDominatedStates(problem_, now.guess, mask_, effort_.control);
                incumbent_.prune(dual, dual.bound(), mask_);
            }
            if (restartIfSmaller(!isPlain ? searchTuning.restartShareWithClusters
                                 : slow   ? searchTuning.restartShareWhenSlow
                                          : searchTuning.restartShareWhileFalling)) {
                return true;
            }
            if ((slow || sweeps >= searchTuning.sweepsBeforeElimination) &&
                (eliminateWhole(searchTuning.eliminationTurn * spent()) ||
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
        if (!coordinates_.diagrams().empty()) { // They would draw every variable into the core.
            return false;
        }
        const char* const method = "elimination on the undecided core";
        const StageTimer timer(effort_.stages, method);
        DualPoint balanced = balance(ascent, dual);
        const double before = spent();
        double allowance =
            (isSlow ? 1 : searchTuning.earlyCoreTurn) * (before - spentOnCores_) - spentOnCores_;
        if (allowance <= 0) {
            return false;
        }
        CoreResult core = solveCore(balanced, mask_, guess, [&](const Problem& part) {
            auto best = incumbent_.eliminateWithin(part, allowance);
            const bool isSmall = part.coordinates->variableCount() <=
                                 searchTuning.smallPiece * coordinates_.variableCount();
            return best || !isSmall || !isSlow || allowance <= 0 ? best
                                                                 : searchPart(part, allowance);
        });
        spentOnCores_ += spent() - before;
        incumbent_.offer(std::move(core.assignment));
        core.proven ? complete(method) : lowerBound(core.upperBound, method);
        return isOver();
    }

    std::optional<ScoredAssignment> searchPart(const Problem& part, double& allowance) {
        Effort share{effort_.control, effort_.stages, std::max(1.0, effort_.afford(allowance))};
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
            plan_ ? plan_->work * eliminationCost / searchTuning.eliminationTurn - spent()
                  : allowance;
        const char* const method = "branch and bound";
        const StageTimer timer(effort_.stages, method);
        const auto onBound = [&](double bound) { lowerBound(bound, method); };
        const std::optional<double> open =
            branchAndBound(dual, mask_, ascent, incumbent_, effort_,
                           effort_.spent + std::min(allowance, untilElimination), onBound);
        open ? onBound(*open) : complete(method);
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    Effort& effort_;
    double start_;
    bool reports_;
    Incumbent incumbent_;
    StateMask mask_;
    double bound_ = -forbidden; ///< On the assignments that might still beat the incumbent.
    bool isComplete_ = false;
    std::string method_; ///< The last one that lowered the bound.
    std::optional<EliminationPlan> plan_;
    double plannedUpTo_ = 0;
    double spentOnCores_ = 0;
};

ExactResult solveBySearch(const Problem& problem, const ExactOptions& options,
                          const RunControl& control) {
    StageTimes stages;
    Effort effort{control, stages, options.workLimit};
    ExactResult result = Search(problem, forbidden, effort, true).run(options.relaxed);
    result.stages = std::move(stages);
    return result;
}

} // namespace

ExactSolverEntry searchSolver() {
    return {.name = "search",
            .description =
                "pruning, tightening, elimination and branch and bound, as the model needs",
            .isAnytime = true,
            .solve = solveBySearch};
}

} // namespace tightrope

// The dual side of exact search. Variable elimination, of the whole or of the undecided core, is
// tried with an allowance that grows with the work done. When ascent slows, clusters tighten the
// bound (Sontag et al., 2008), and when those stop helping, branch and bound takes over.
#include <tightrope/inference/exact/search.h>

#include <tightrope/inference/dual/finisher.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/exact/undecided_core.h>
#include <tightrope/inference/rounding/rounding.h>
#include <tightrope/inference/tightening/dual_separation.h>
#include <tightrope/inference/tightening/tightening.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {

/// Each round converges, adds clusters, and branches if they have stopped helping. The first has no
/// clusters, so those of the relaxation join in the second, with the messages that they had.
void Search::ascend(bool startsOptimal) {
    const bool inheritsClusters = !hooks_.clusters.empty();
    std::vector<Cluster> clusters;
    std::vector<double> messages;
    double reached = -forbidden;
    for (int round = 0; !isOver(); ++round) {
        const StageTimer timer(effort_.stages,
                               round == 0 ? "dual ascent" : "tightened dual ascent");
        const RegionGraph graph(problem_.coordinates, clusters);
        Ascent ascent(graph);
        DualPoint dual(graph, problem_);
        const bool inherits = round == (inheritsClusters ? 1 : 0);
        dual.setMessages(inherits ? inheritedMessages() : messages, !inherits);
        constexpr double sweepsToSetUp = 5;
        effort_.spend(sweepsToSetUp * ascent.sweepWork());
        if (converge(ascent, dual, round) ||
            (round == 0 && !startsOptimal && relaxDiagrams(dual))) {
            return;
        }
        const double before = std::exchange(reached, dual.bound());
        if (round == 0 && inheritsClusters) {
            clusters.assign(hooks_.clusters.begin(), hooks_.clusters.end());
            continue;
        }
        tightenOrBranch(ascent, dual, clusters,
                        round == 0 ||
                            before - reached > searchTuning.helpfulRound * gapBelow(before));
        messages = dual.messages();
    }
}

void Search::tightenOrBranch(Ascent& ascent, DualPoint& dual, std::vector<Cluster>& clusters,
                             bool hasHelped) {
    const StageTimer timer(effort_.stages, "finding clusters");
    const std::size_t known = clusters.size();
    dual = balance(ascent, dual);
    addPromisingClusters(dual, mask_, dual.bound() - incumbent_.value(), clusters, effort_);
    const bool isExact = (!hasHelped || clusters.size() == known) && tightenExactly(dual, clusters);
    if (clusters.size() == known) {
        branch(ascent, dual, searchTuning.lastResortBranchingTurn * spent());
    } else if (!hasHelped && !isExact) {
        branch(ascent, dual, searchTuning.branchingTurn * spent());
    }
}

/// On diagrams, ascent can stall far above the relaxation's optimum. True if the search is over.
bool Search::relaxDiagrams(DualPoint& dual) {
    if (coordinates_.diagrams().empty() ||
        Finisher::wholeWork(dual.graph()) > effort_.afford(searchTuning.mostForFirstRelaxation) ||
        relaxExactly(dual, "relaxation").empty()) {
        return isOver();
    }
    incumbent_.prune(dual, dual.bound(), mask_);
    if (isOver() || moveToSmaller(searchTuning.restartShareWhenSlow, dual.messages())) {
        return true;
    }
    sides_->offerMessages(dual, mask_);
    return false;
}

/// Leaves the dual point optimal, and gives the marginals; none if that failed.
Marginals Search::relaxExactly(DualPoint& dual, const char* method) {
    const StageTimer timer(effort_.stages, method);
    Finisher finisher(dual, problem_.scale());
    finisher.startWithEverything();
    const Finisher::Outcome outcome =
        finisher.run({.factorisation = std::max(spent(), searchTuning.mostForFirstRelaxation)},
                     -forbidden, effort_.control, [] {});
    effort_.spent += finisher.spent(); // The side searches wait until they can use the result.
    if (outcome == Finisher::Outcome::Infeasible) {
        complete(method);
    }
    if (outcome != Finisher::Outcome::Optimal) {
        canRelaxExactly_ = false;
        return {};
    }
    Marginals marginals = finisher.point();
    incumbent_.offer(roundMarginals(problem_, marginals, {.scheme = "sequential", .polish = true},
                                    effort_.control)
                         .assignment);
    lowerBound(dual.bound(), method);
    return marginals;
}

/// Ascent stalls short of the relaxation's optimum, and its beliefs only hint at what is
/// violated. Once it is affordable, this solves the relaxation and adds what its marginals
/// show.
bool Search::tightenExactly(DualPoint& dual, std::vector<Cluster>& clusters) {
    if (!coordinates_.isPairwise() || !canRelaxExactly_ ||
        Finisher::wholeWork(dual.graph()) >
            effort_.afford(std::min(spent(), searchTuning.mostForTightenedRelaxation))) {
        return false;
    }
    const Marginals marginals = relaxExactly(dual, "tightened relaxation");
    if (marginals.empty()) {
        return false;
    }
    for (Obstruction& found :
         findObstructions(problem_, marginals, coordinates_.variableCount(), effort_.control)) {
        if (std::ranges::count(clusters, found.cluster) == 0) {
            clusters.push_back(std::move(found.cluster));
        }
    }
    return true;
}

/// With no assignment yet, this is a guess at the gap.
double Search::gapBelow(double bound) const {
    return incumbent_.value() == forbidden ? std::abs(bound) / 100 + problem_.scale()
                                           : bound - incumbent_.value();
}

DualPoint Search::balance(Ascent& ascent, DualPoint dual) {
    constexpr int passes = 3;
    for (int pass = 0; pass < passes; ++pass) {
        ascent.balance(dual, effort_.control);
    }
    effort_.spend(passes * ascent.sweepWork());
    return dual;
}

/// Sweeps until the bound falls slowly. True if the search is over.
bool Search::converge(Ascent& ascent, DualPoint& dual, int round) {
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
        const bool slow = progress <= (isPlain ? 1 : searchTuning.hasteWithClusters) * slowShare *
                                          gapBelow(now.bound);
        before = now.bound;
        if (slow && isPlain) {
            const StageTimer timer(effort_.stages, "pruning");
            dropDominatedStates(problem_, now.guess, mask_, effort_.control);
            incumbent_.prune(dual, dual.bound(), mask_);
        }
        const bool hasMuchToLose =
            !isPlain || (sides_->isAhead() &&
                         dualBound_ - bound_ > searchTuning.helpfulRound * gapBelow(dualBound_));
        if (moveToSmaller(hasMuchToLose ? searchTuning.restartShareLate
                          : slow        ? searchTuning.restartShareWhenSlow
                                        : searchTuning.restartShareWhileFalling,
                          dual.messages())) {
            return true;
        }
        const int patience = searchTuning.sweepsBeforePropagation;
        if (isPlain && (slow || (sweeps < patience && sweeps + batch >= patience))) {
            sides_->offerMessages(dual, mask_);
        }
        if ((slow || sweeps >= searchTuning.sweepsBeforeElimination) &&
            (eliminateWhole(searchTuning.eliminationTurn *
                            (spent() + effort_.spentAside / searchTuning.mostSideShare)) ||
             eliminateCore(ascent, dual, now.guess, slow))) {
            return true;
        }
        if (slow) {
            return false;
        }
    }
}

bool Search::eliminateCore(Ascent& ascent, const DualPoint& dual, const Assignment& guess,
                           bool isSlow) {
    if (!coordinates_.diagrams().empty()) { // They would draw every variable into the core.
        return false;
    }
    const char* const method = "elimination on the undecided core";
    const StageTimer timer(effort_.stages, method);
    DualPoint balanced = balance(ascent, dual);
    const double before = spent();
    double allowance =
        (isSlow ? searchTuning.coreTurn : searchTuning.earlyCoreTurn) * (spent() - spentOnCores_) -
        spentOnCores_;
    if (allowance <= 0) {
        return false;
    }
    CoreResult core = solveCore(balanced, mask_, guess, [&](const Problem& part) {
        auto best = incumbent_.eliminateWithin(part, allowance);
        const bool isSmall = part.coordinates->variableCount() <=
                             searchTuning.smallPiece * coordinates_.variableCount();
        return best || !isSmall || !isSlow || allowance <= 0 ? best : searchPart(part, allowance);
    });
    spentOnCores_ += spent() - before;
    incumbent_.combine(std::move(core.assignment));
    core.proven ? complete(method) : lowerBound(core.upperBound, method);
    return isOver();
}

std::optional<ScoredAssignment> Search::searchPart(const Problem& part, double& allowance) {
    // Its scores mean nothing to the caller, and its work must not depend on threads.
    const RunControl control = effort_.control.nested();
    Interruption interruption(control);
    Effort share{interruption.control(), effort_.stages, std::max(1.0, effort_.afford(allowance))};
    ExactResult result = Search(part, forbidden, share, interruption, {}).run(nullptr);
    effort_.spend(share.spent + share.spentAside);
    allowance -= share.spent + share.spentAside;
    if (result.upperBound > result.value) {
        return std::nullopt;
    }
    return ScoredAssignment{result.value, std::move(result.assignment)};
}

/// Gives way to elimination, if that fits, once it has become the cheaper.
void Search::branch(Ascent& ascent, DualPoint& dual, double allowance) {
    if (isOver()) {
        return;
    }
    const double untilElimination =
        plan_ ? plan_->work * eliminationCost / searchTuning.eliminationTurn - spent() : allowance;
    const char* const method = "branch and bound";
    const StageTimer timer(effort_.stages, method);
    branchAndBound(dual, mask_, ascent, open_, incumbent_, effort_,
                   effort_.spent + std::min(allowance, untilElimination),
                   [&](double bound) { lowerBound(bound, method); });
    if (open_.empty()) {
        complete(method);
    }
}

} // namespace tightrope

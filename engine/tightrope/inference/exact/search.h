#pragma once

#include <tightrope/inference/exact/branch_and_bound.h>
#include <tightrope/inference/exact/elimination_plan.h>
#include <tightrope/inference/exact/search_hooks.h>
#include <tightrope/inference/exact/side_searches.h>

namespace tightrope {

/// The state of the default exact solver on one problem. search.cpp keeps its bounds and shrinks
/// the problem, and dual_rounds.cpp has the work of the dual side.
class Search {
public:
    /// Only assignments above `floor` are of interest. `effort` must stop by `interruption`.
    Search(const Problem& problem, double floor, Effort& effort, Interruption& interruption,
           SearchHooks hooks);

    /// The bound is at least the floor, and there is an assignment only if one beats it.
    ExactResult run(const RelaxedResult* relaxed);

private:
    /// The dual side's own, on this problem.
    double spent() const { return effort_.spent - start_; }
    bool isProven() const { return isComplete_ || incumbent_.settles(bound_); }
    bool isOver() const { return isProven() || effort_.isExhausted(); }
    std::span<const double> inheritedMessages() const;

    void complete(const char* method);
    void lowerBound(double bound, const char* method);
    void takeBound(double bound, const char* method);
    void takeSideTurns();
    void endSideTurn();
    void endSideSearches();
    bool moveToSmaller(double share, std::span<const double> messages = {});
    bool keepPersistent(const RelaxedResult* relaxed);
    bool eliminateWhole(double allowance);

    void ascend(bool startsOptimal);
    bool converge(Ascent& ascent, DualPoint& dual, int round);
    bool relaxDiagrams(DualPoint& dual);
    Marginals relaxExactly(DualPoint& dual, const char* method);
    void tightenOrBranch(Ascent& ascent, DualPoint& dual, std::vector<Cluster>& clusters,
                         bool hasHelped);
    bool tightenExactly(DualPoint& dual, std::vector<Cluster>& clusters);
    double gapBelow(double bound) const;
    DualPoint balance(Ascent& ascent, DualPoint dual);
    bool eliminateCore(Ascent& ascent, const DualPoint& dual, const Assignment& guess, bool isSlow);
    std::optional<ScoredAssignment> searchPart(const Problem& part, double& allowance);
    void branch(Ascent& ascent, DualPoint& dual, double allowance);

    const Problem& problem_;
    const Coordinates& coordinates_;
    Effort& effort_;
    Interruption& interruption_;
    SearchHooks hooks_;
    double start_;
    Incumbent incumbent_;
    StateMask mask_;
    double bound_ = -forbidden;     ///< On the assignments that might still beat the incumbent.
    double dualBound_ = -forbidden; ///< The same, without the side searches.
    bool isComplete_ = false;
    std::string method_; ///< The last one that lowered the bound.
    OpenNodes open_;
    std::optional<EliminationPlan> plan_;
    double planAgainAt_ = 0;
    double spentOnCores_ = 0;
    bool canRelaxExactly_ = true; ///< Until that fails. More clusters only make it harder.
    std::unique_ptr<SideSearches> sides_;
};

} // namespace tightrope

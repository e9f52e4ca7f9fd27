#pragma once

#include <tightrope/inference/dual/pricing.h>

namespace tightrope {

/// Takes a nearly optimal dual point to a proven optimum. This is column generation: only the
/// states that look promising are active. Variables with one active state are fixed, which cuts the
/// rest into small linear programs. Pricing then finds the inactive states that could raise the
/// score, and they are activated for the next round.
class Finisher {
public:
    enum class Outcome { Optimal, Infeasible, TooCostly, Stopped };

    /// In table operations.
    struct Budget {
        double firstRound = -forbidden;
        double total = -forbidden;
    };

    /// It corrects `dual` in place; short of the optimum, that may raise the bound.
    Finisher(DualPoint& dual, double unit);

    /// About what solving with every state active would take.
    static double wholeWork(const RegionGraph& graph);

    /// Activates the assignment's states, and those whose belief is within `margin` of the best.
    void startNear(std::span<const int> assignment, double margin);
    /// Starts from an earlier optimum of the same graph, and leaves alone each part where it is
    /// still optimal. Gives the share of variables that need another look.
    double startFrom(std::vector<double> marginals);

    /// Gives up before a round that would take its work past `budget`.
    Outcome run(Budget budget, const RunControl& control, const std::function<void()>& onRound);

    /// The work of the rounds so far.
    double spent() const { return spent_; }

    /// A feasible point, by entry of the region graph. Only within `onRound`, or after Optimal.
    std::vector<double>& marginals();

private:
    struct Part {
        std::vector<int> regions;  ///< Those of its linear program, children first.
        std::vector<int> touching; ///< The leaves that hang from its variables, then `regions`.
        std::size_t leafCount = 0;
        double work = 0;
        bool suitsSimplex = true;
        LpStatus status = LpStatus::Optimal;
    };

    bool isActive(int variable, int state) const {
        return workspace_.isActive(graph_, variable, state);
    }
    void forEachActive(int region, const auto& visit) const {
        workspace_.forEachActive(graph_, region, visit);
    }
    void activate(int variable, int state);
    bool activateEverything();
    bool widen(std::span<const int> regions);
    bool revive(int region);
    bool isLeaf(int region) const;

    std::vector<Part> unsolvedParts();
    Part partAround(int variable, std::vector<char>& seen);
    void solve(Part& part, const RunControl& control);
    void foldLeaf(int region);

    DualPoint& dual_;
    const RegionGraph& graph_;
    double unit_;
    double spent_ = 0;
    LpWorkspace workspace_;
    std::vector<int> activeCounts_;
    std::vector<int> unsolved_; ///< Variables whose part must be solved again.
    std::vector<int> suspects_; ///< Regions that wait to be priced.
    Pricing pricing_;
    std::vector<double> scratch_;
};

} // namespace tightrope

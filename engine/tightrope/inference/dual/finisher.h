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
        /// For one factorisation, whose cost no count of rows foretells. If it is set, a large
        /// program that the interior-point method cannot solve is not left to simplex.
        double factorisation = -forbidden;
    };

    /// It corrects `dual` in place; short of the optimum, that may raise the bound.
    Finisher(DualPoint& dual, double unit);

    /// About what solving with every state active would take.
    static double wholeWork(const RegionGraph& graph);

    /// Activates the assignment's states, and those whose belief is within `margin` of the best.
    void startNear(std::span<const int> assignment, double margin);
    void startWithEverything() {
        activateEverything();
        suspectEverything();
    }
    /// Starts from an earlier optimum of the same graph, and leaves alone each part where it is
    /// still optimal. Gives the share of variables that need another look.
    double startFrom(std::vector<double> marginals);

    /// Gives up before a round that would take its work past `budget`. A point that scores `enough`
    /// is optimal, but then the messages may not show it.
    Outcome run(Budget budget, double enough, const RunControl& control,
                const std::function<void()>& onRound);

    /// The work of the rounds so far.
    double spent() const { return spent_; }

    /// A feasible point. Only within `onRound`, or after Optimal.
    Marginals point() { return workspace_.point(); }
    /// After point(): the same by entry of the region graph, without the scopes that share a table.
    const std::vector<double>& regionMarginals() const { return workspace_.marginals; }

private:
    struct Part {
        std::vector<int> regions;  ///< Those of its linear program, children first.
        std::vector<int> touching; ///< The leaves that hang from its variables, then `regions`.
        std::vector<int> diagrams;
        std::size_t leafCount = 0;
        double work = 0;
        bool suitsSimplex = true;
        bool canWiden = false;
        LpStatus status = LpStatus::Optimal;
    };

    void activate(int variable, int state);
    void activateSome(int variable, std::vector<std::pair<double, int>>& candidates, int most);
    void activateSupports();
    void suspectEverything();
    bool activateEverything();
    bool widen(const Part& part);
    bool revive(int region);
    bool reviveDiagram(int diagram);
    bool setLevels(std::span<const int> regions);
    bool isLeaf(int region) const;

    std::vector<Part> unsolvedParts();
    Part partAround(int variable, std::vector<char>& seen);
    double rowsOf(const Part& part) const;
    void solve(Part& part, double mostPerStep, const RunControl& control);
    void foldLeaf(int region);

    DualPoint& dual_;
    const RegionGraph& graph_;
    double unit_;
    double spent_ = 0;
    LpWorkspace workspace_;
    std::vector<int> unsolved_;                    ///< Variables whose part must be solved again.
    std::vector<std::pair<int, int>> unsupported_; ///< Active states that may lack a partner.
    std::vector<int> suspects_;                    ///< Regions that wait to be priced.
    Pricing pricing_;
    std::vector<double> scratch_;
};

} // namespace tightrope

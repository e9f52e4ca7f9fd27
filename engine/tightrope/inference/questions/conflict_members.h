#pragma once

#include <tightrope/inference/clauses/sat_solver.h>
#include <tightrope/inference/results.h>

namespace tightrope {

/// A factor, or a state that evidence rules out.
struct ConflictMember {
    int factor = -1;
    int variable = -1;
    int state = -1;
    Literal holds = 0;
    bool isActive = true;
    bool isNeeded = false; ///< The other active members are known to allow an assignment.

    std::span<const int> variablesIn(const FactorGraph& graph) const {
        return factor >= 0 ? graph.scope(factor) : std::span(&variable, 1);
    }
    bool isBrokenBy(const FactorGraph& graph, std::span<const int> assignment) const {
        return factor >= 0 ? graph.factorScore(factor, assignment) == forbidden
                           : assignment[variable] == state;
    }
};

/// Decides whether the active ones among a graph's members allow an assignment. A SAT solver says
/// which members it needed, but cannot count: that 12 courses do not fit 11 slots takes it hours.
/// The relaxation sees that at once, so exact search takes turns with it.
class ConflictMembers {
public:
    struct Verdict {
        Status status = Status::Stopped; ///< Optimal stands for feasible.
        Assignment assignment;
        std::vector<int> spare; ///< If it is infeasible: active members that played no part.
    };

    /// With `usesScoreToBeat`, every factor is a member. Otherwise only those that forbid something
    /// are, and scores count for nothing.
    ConflictMembers(const FactorGraph& graph, bool usesScoreToBeat, const RunControl& control);

    std::vector<ConflictMember>& list() { return list_; }
    /// Unless it `isPatient`, it gives up after a fraction of a second.
    Verdict test(bool isPatient);
    /// The member will never be active again.
    void retire(int member);

private:
    Verdict askClauses(double work);
    Verdict askSearch(double work, bool relaxes) const;

    const FactorGraph& graph_;
    bool usesScoreToBeat_;
    RunControl control_;
    std::vector<ConflictMember> list_;
    SatSolver solver_;
    std::vector<Literal> stateLiterals_;
    bool searchesFirst_ = false;
};

} // namespace tightrope

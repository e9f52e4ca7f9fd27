#pragma once

#include <tightrope/inference/analysis.h>

namespace tightrope {

enum class Trust {
    Settled, ///< Every best assignment gives the variable the same state.
    Tied,    ///< Two best assignments that differ on it are known.
    Open,    ///< Neither is proven yet.
};

/// "settled", "tied" or "open".
const char* toString(Trust trust);

/// Which states the best assignments take. Scores within the exact tolerance count as equal.
struct Persistency {
    Status status = Status::Stopped;
    /// By variable, in increasing order: every state that some best assignment takes. If the status
    /// is Optimal there is no other, and if it is Infeasible there is none.
    std::vector<std::vector<int>> possibleStates;
    std::vector<char> isTied; ///< By variable.
    double seconds = 0;

    Trust trustIn(int variable) const;
    int count(Trust trust) const;
};

/// Goes on from the analysis's best assignment. Stopping it only leaves more states possible.
Persistency findPersistency(const Problem& problem, const Analysis& analysis,
                            const RunControl& control = {});

/// The analysis's bounds on the integrality distance, narrowed to what the possible states allow.
std::optional<DistanceBounds> narrowedDistance(const Persistency& persistency,
                                               const Analysis& analysis);

/// The variables, in increasing order, whose marginal is all on a state that no best assignment
/// takes.
std::vector<int> integralButWrong(const Persistency& persistency, const Analysis& analysis);

} // namespace tightrope

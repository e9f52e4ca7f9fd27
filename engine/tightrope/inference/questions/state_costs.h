#pragma once

#include <tightrope/inference/results.h>

/// Why not: what it costs to insist on a state that the best assignment does not take.
namespace tightrope {

/// The best score, less the best among the assignments that take a state. It lies between `least`
/// and `most`, and is infinite if no allowed assignment takes the state.
struct StateCost {
    double least = 0;
    double most = hardCost;

    bool isProven() const { return least == most; }
    bool isImpossible() const { return least == hardCost; }
};

/// Laid out by Coordinates::variableOffset.
using StateCosts = std::vector<StateCost>;

/// The costs of the states of `variables`, or of all variables if that is empty. `best` must have
/// an assignment. A narrow model gets all its costs at once, by elimination. In a wide one each
/// state needs a search; `onPartial` then gets the costs so far, and a stop leaves them as ranges.
StateCosts findStateCosts(const Problem& problem, const ExactResult& best,
                          std::span<const int> variables = {}, const RunControl& control = {},
                          const std::function<void(const StateCosts&)>& onPartial = {});

/// A best assignment among those that take a state. Where several tie, it looks for the one
/// nearest to `reference`, so that what differs from that is what had to move.
ExactResult bestWithState(const Problem& problem, int variable, int state,
                          std::span<const int> reference, const RunControl& control = {});

} // namespace tightrope

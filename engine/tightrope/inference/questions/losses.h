#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

/// Where the points go: how far an answer holds each factor below that factor's own best score.
namespace tightrope {

struct FactorLoss {
    int factor = 0;
    double loses = 0; ///< Infinite if the answer takes an entry that the factor forbids.
};

/// The most that a factor can score by itself.
double bestScoreOf(const FactorGraph& graph, int factor);

/// The factors that lose anything, the greatest loss first. Those switched off lose nothing.
std::vector<FactorLoss> lossesOf(const FactorGraph& graph, std::span<const int> assignment);

/// The same for relaxed marginals, under which each loss is a mean. `coordinates` are those of
/// compile(graph).
std::vector<FactorLoss> relaxedLossesOf(const FactorGraph& graph, const Coordinates& coordinates,
                                        std::span<const double> marginals);

} // namespace tightrope

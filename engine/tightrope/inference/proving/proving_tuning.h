#pragma once

#include <cstdint>

namespace tightrope::proof {

/// The numbers that steer the search for a proof. They change how long it takes, and never whether
/// the proof holds.
struct ProvingTuning {
    // Stages of growth.

    /// The rows that a bucket may have at the first stage, and the factor from each to the next.
    std::int64_t firstBucket = 32;
    int bucketGrowth = 4;
    /// Beyond this, one round over the regions takes many seconds.
    std::int64_t largestBucket = 1 << 23;
    /// Waiting branches and earlier stages keep copies, so growth stops well short of the checker's
    /// limit.
    std::int64_t mostRowsInAll = 1 << 24;
    /// A stage has another round if the last left no more than one of these shares.
    double gapLeftByGoodRound = 0.3;
    double rowsLeftByGoodRound = 0.6;

    // Trials of branching.

    /// Their work, as a share of that on growth. Neither suits every model.
    double trialShare = 0.7;
    /// A trial starts from the latest stage at which it can afford this many nodes, and there is
    /// none until it can afford the fewest at the first.
    double nodesInTrial = 200;
    double fewestNodesInTrial = 30;
    /// It goes on while the whole tree looks like taking no more than this many times its
    /// allowance.
    double trialOverrun = 8;
    /// A variable counts as half decided when its best state leads by the gap divided by this.
    double sharpness = 10;
    /// A variable with more states than this is halved, since such states are usually in order.
    std::size_t mostStatesTriedSingly = 6;

    // Elimination.

    /// A bucket is tried if its guessed rows pass the allowance by no more than this factor, since
    /// the guess knows nothing of the rows that the gap will drop.
    double hopeForPruning = 4;
    /// The guesses rise, so after a few buckets that did not fit the rest will not either.
    int mostFailedBuckets = 3;
    /// Rating a hub each time that it loses a neighbour would be quadratic.
    int mostRegionsInBucket = 64;

    // Ascent.

    /// What an entry that is ruled out counts as losing, in gaps.
    double deepestLoss = 3;
    /// Sweeping ends once two sweeps close less than this share of the gap.
    double slowSweeps = 0.03;
    int mostSweeps = 200;
    /// Sweeps leave most rows tied with the best; these passes spread the losses, so that rows can
    /// go.
    int balancingPasses = 2;
    /// The first is in gaps for each region, at which the smoothing is about as large as the gap.
    double firstTemperature = 1;
    double cooling = 0.4;
    int temperatures = 3;
    int passesPerTemperature = 10;
    /// Steps on a smooth dual converge sooner if they overshoot. It must be below 2.
    double overRelaxation = 1.4;
    /// After a stop, the sweeps so far still go into the proof if one pass takes no more than this.
    double mostWorkAfterAStop = 1e7;
    /// Pruning costs the checker two passes, so it must drop this share of the rows.
    double worthPruning = 0.04;
};

inline constexpr ProvingTuning provingTuning;

} // namespace tightrope::proof

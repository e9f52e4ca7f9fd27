#pragma once

namespace tightrope {

/// The numbers that steer exact search. They change how long it takes, and never the best score.
/// Work is estimated in table operations, of which a billion take about a second.
struct SearchTuning {
    // No method suits every model, so they take turns. A turn is a multiple of all the work before
    // it, so the methods that do not suit a model waste at most a fixed share of its time.

    /// Elimination is sure to finish once it starts, so it is worth the longest wait.
    double eliminationTurn = 4;
    /// While tightening still finds clusters, branching must leave it most of the time.
    double branchingTurn = 0.5;
    /// Once it finds none, there is little else to do.
    double lastResortBranchingTurn = 8;
    /// While the bound falls fast, the undecided core will soon be smaller.
    double earlyCoreTurn = 0.3;
    /// Neighbourhood search proves nothing by itself.
    double neighbourhoodTurn = 0.2;

    /// A batch of sweeps is slow if it closes less than this share of the gap, and less than half
    /// as much as the batch before: the rest of such a series would not close the gap.
    double slowAndFading = 0.1;
    /// If progress is steady, it takes a much smaller share to give up.
    double slowButSteady = 0.01;
    /// A round of tightening that closes less than this share of the gap gives branching a turn.
    double helpfulRound = 0.1;

    // The search starts again on a smaller copy of the problem once pruning leaves less than a
    // share of its entries. That loses the messages and the clusters, so the more those are worth,
    // the smaller the copy must be.

    double restartShareBeforeAscent = 0.9;
    double restartShareWhenSlow = 0.8;
    double restartShareWhileFalling = 0.3;
    double restartShareWithClusters = 0.1;

    /// Most easy models are settled by this many sweeps, which cost less than planning elimination.
    int sweepsBeforeElimination = 8;
    /// For a small model, elimination is tried first if it costs this much for each table entry.
    double immediateEliminationPerEntry = 10;
    int mostVariablesForImmediateElimination = 1000;
    /// A piece of the core gets a search of its own if it has at most this share of the variables.
    /// A larger one is nearly the whole problem again.
    double smallPiece = 0.25;

    // At a node of branch and bound.

    int sweepsPerBatch = 4;
    /// Sweeping goes on if this many more batches like the last would close the node.
    double batchesWorthWaiting = 10;
    /// The work that elimination of the node's core may take, in sweeps.
    double coreSweeps = 30;
    /// A variable counts as half decided when its best state leads by the gap divided by this.
    double sharpness = 100;

    // In neighbourhood search.

    int firstNeighbourhoodSize = 32;
    /// A neighbourhood whose elimination costs more than this for each variable is too large.
    double workPerNeighbour = 1e4;
};

inline constexpr SearchTuning searchTuning;

} // namespace tightrope

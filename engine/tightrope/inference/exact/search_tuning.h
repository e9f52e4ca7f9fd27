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
    /// Once it finds none, the dual side has little else to do.
    double lastResortBranchingTurn = 2;
    /// On a nearly tight model, it is the undecided core that ends the search.
    double coreTurn = 2.5;
    /// While the bound falls fast, the core will soon be smaller.
    double earlyCoreTurn = 0.75;

    // Soft arc consistency and the SAT solver take turns as the dual side works. Each of the three
    // gets work in inverse proportion to how much it seems to need.

    /// The most by which one's share exceeds another's, since such forecasts are often wrong.
    double mostSideShare = 8;
    /// The share of a method that has yet to show its pace.
    double firstSideShare = 0.5;
    /// A bound is taken to fall by at least this share of its gap whenever its work doubles.
    double leastPace = 0.02;
    /// The dual side's work from one turn to the next, as a share of its work so far and at least.
    double betweenTurns = 0.2;
    double leastBetweenTurns = 1e6;
    /// Without hard rules, cores pay only if few sizes of loss keep their weights from splintering.
    int fewLosses = 32;
    /// Soft arc consistency keeps a copy of every table, and a trail of changes to its messages.
    double mostEntriesForPropagation = 2e7;

    /// A shorter turn is over before another thread would have started.
    double worthAThread = 2e6;
    /// Local search proves nothing, so its share is small beside the leading method's. It is larger
    /// until its work has grown by `improvingPatience` times since its last success.
    double improvingShare = 0.06;
    double fruitfulImprovingShare = 0.2;
    double improvingPatience = 3;

    /// A batch of sweeps is slow if it closes less than this share of the gap, and less than half
    /// as much as the batch before: the rest of such a series would not close the gap.
    double slowAndFading = 0.1;
    /// If progress is steady, it takes a much smaller share to give up.
    double slowButSteady = 0.01;
    /// Both are this many times larger with clusters, where more clusters gain more than more
    /// sweeps.
    double hasteWithClusters = 4;
    /// A round of tightening that closes less than this share of the gap gives branching a turn.
    double helpfulRound = 0.1;

    // The search moves to a smaller copy of the problem once pruning leaves less than a
    // share of its entries. That loses the clusters and what the side searches have learnt, so the
    // more those are worth, the smaller the copy must be.

    double restartShareBeforeAscent = 0.9;
    double restartShareWhenSlow = 0.8;
    double restartShareWhileFalling = 0.3;
    double restartShareLate = 0.1;

    /// Each guess is right in other places, so on a large model many of them combine well.
    int sweepsBetweenGuesses = 10;
    /// Most easy models are settled by this many sweeps, which cost less than planning elimination.
    int sweepsBeforeElimination = 8;
    /// Soft arc consistency starts once ascent is slow, and at the latest after this many sweeps.
    int sweepsBeforePropagation = 12;
    /// For a small model, elimination is tried first if it costs this much for each table entry.
    double immediateEliminationPerEntry = 10;
    int mostVariablesForImmediateElimination = 1000;
    /// Looking for an order of elimination may always take this long.
    double leastPlanning = 1e6;
    /// The relaxation of a model with diagrams is solved before branching if it costs no more.
    double mostForFirstRelaxation = 1e9;
    /// Ordering a larger program takes seconds, in which nothing can stop it.
    double mostForTightenedRelaxation = 1.5e9;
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

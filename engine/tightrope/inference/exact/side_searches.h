#pragma once

#include <tightrope/inference/clauses/clause_encoding.h>
#include <tightrope/inference/exact/interruption.h>
#include <tightrope/inference/exact/pace.h>
#include <tightrope/inference/exact/side_method.h>

#include <atomic>
#include <future>

namespace tightrope {

/// The searches that take turns with dual ascent and its branching, or run beside them if there are
/// threads to spare. Whichever looks nearest to a proof gets most of the work.
///
/// The number of threads never changes the result. During a turn each search sees only what was
/// known at its start. If several of them finish the proof in one turn, the first in the turn's
/// order counts, and the dual side comes last: on one thread, the others would not have run.
class SideSearches {
public:
    /// Told a method's name and its bound, which is `forbidden` if it has finished the proof.
    using OnBound = std::function<void(const char* method, double bound)>;

    /// The last three are the dual side's. All four must outlive it.
    SideSearches(const Problem& problem, Incumbent& incumbent, Effort& effort,
                 Interruption& interruption);

    /// Soft arc consistency will start from these messages, which must be for no clusters. If it
    /// has begun, it starts again only if they prove more than it has.
    void offerMessages(DualPoint& dual, const StateMask& mask);

    /// Whether one of them looks nearer to a proof than the dual side.
    bool isAhead() const { return incumbent_.value() != forbidden && shareOf(dualPace_) < 1; }
    bool isTurnDue(double dualWork) const;
    /// Gives each its share of the work that the dual side has done since the last turn. `bound` is
    /// the lowest that is known. One that finishes the proof interrupts the dual side.
    void startTurn(double dualWork, double dualBound, double bound);
    /// Waits for the turn to end, and passes on what it found.
    void endTurn(const OnBound& onBound);

private:
    /// One search, with all that it may change during a turn.
    struct Lane {
        Lane(const char* name, const Incumbent& shared, const RunControl& control);

        const char* name;
        Interruption interruption;
        StageTimes unreported;
        Effort effort;
        Incumbent incumbent;
        std::function<std::unique_ptr<SideMethod>()> make; ///< If set, replaces the method.
        std::unique_ptr<SideMethod> method;
        Pace pace;
        double credit = 0; ///< Work that it has been granted and not yet done.
        double workInTurn = 0;
        double improvedAt = 0; ///< Its work when it last found a better assignment.
        bool hasImproved = false;
        bool hasProof = false;
    };
    struct Start {
        std::vector<double> messages;
        StateMask mask;
        double bound;
    };

    double shareOf(const Pace& own) const;
    void grantCredit(double dualWork);
    void prepareMethods();
    void runLanes(bool isCaller);
    void run(Lane& lane, double allowance) const;

    const Problem& problem_;
    Incumbent& incumbent_;
    Effort& effort_;
    Interruption& interruption_;
    RunControl control_;
    double lastTurn_ = 0; ///< The dual side's work by then.
    Pace dualPace_;
    std::optional<ClauseProfile> profile_;
    std::optional<Start> start_;
    Lane propagation_;
    Lane clauses_;
    Lane improvement_;

    std::vector<std::pair<Lane*, double>> turn_; ///< With their allowances, the largest first.
    double boundAtStart_ = 0;
    std::atomic<std::size_t> nextInTurn_ = 0;
    std::vector<std::future<void>> helpers_; ///< Last, so that they end before the rest goes.
};

} // namespace tightrope

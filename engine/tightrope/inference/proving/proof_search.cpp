// Looks for a proof of a bound that is known to hold. Three steps help each other: dual ascent
// narrows the gap, a narrow gap prunes rows, and sparse regions let more variables be eliminated,
// which leaves larger regions and so a tighter relaxation. The regions are allowed to grow by
// stages. Where the gap stays wide, branching from an early stage is cheaper, so it gets trials in
// between, and all the time that is left once the regions can grow no more.
#include <tightrope/inference/proving/proof_search.h>

#include <tightrope/inference/proving/proving_tuning.h>
#include <tightrope/inference/proving/region_ascent.h>
#include <tightrope/inference/proving/region_elimination.h>

#include <algorithm>
#include <cmath>

namespace tightrope::proof {
namespace {

class ProofSearch {
public:
    ProofSearch(ProofWriter& writer, std::span<const double> ranks, const RunControl& control)
        : writer_(writer), ranks_(ranks), control_(control) {}

    void run(bool mayBeOutOfReach) {
        reduce(0, Rounds::Plain);
        for (std::int64_t bucket = provingTuning.firstBucket;
             !isOver() && bucket <= provingTuning.largestBucket;
             bucket *= provingTuning.bucketGrowth) {
            const bool isFirst = bucket == provingTuning.firstBucket;
            if (!reduce(bucket, isFirst ? Rounds::Smoothed : Rounds::SmoothedIfEliminating) ||
                isOver() || !hasRoomToBranch()) {
                continue;
            }
            if (mayBeOutOfReach) {
                stages_.clear();
            }
            stages_.push_back({writer_.mark(), bucket, lastRoundWork_});
            if (!mayBeOutOfReach && tryBranching()) {
                return;
            }
        }
        const auto cheapest = std::ranges::min_element(stages_, {}, &Stage::expectedWork);
        if (isOver() || stages_.empty() || !branchFrom(*cheapest, -forbidden)) {
            writer_.close();
        }
    }

private:
    enum class Rounds { Plain, Smoothed, SmoothedIfEliminating };
    struct Stage {
        ProofWriter::Mark mark;
        std::int64_t bucket;
        double nodeWork;
        double expectedWork = -forbidden; ///< Of the whole tree, by the last trial.
    };

    /// True if that closed the proof.
    bool tryBranching() {
        const double allowance =
            provingTuning.trialShare * (writer_.work() - workOnTrials_) - workOnTrials_;
        Stage* chosen = &stages_.front();
        for (Stage& stage : stages_) {
            chosen = provingTuning.nodesInTrial * stage.nodeWork <= allowance ? &stage : chosen;
        }
        return provingTuning.fewestNodesInTrial * chosen->nodeWork <= allowance &&
               branchFrom(*chosen, allowance);
    }

    /// Unless it closes the proof, it leaves the writer as it was.
    bool branchFrom(Stage& stage, double allowance) {
        const double start = writer_.work();
        ProofWriter::Mark latest = writer_.mark();
        writer_.startDetour(stage.mark);
        const double share = branch(stage.bucket, allowance);
        if (share == 1) {
            return true;
        }
        workOnTrials_ += writer_.work() - start;
        stage.expectedWork = share > 0 ? (writer_.work() - start) / share : -forbidden;
        writer_.rewind(std::move(latest));
        return false;
    }

    bool isOver() const { return writer_.isSettled() || control_.shouldStop(); }
    bool hasRoomToBranch() const { return writer_.state().rowsInAll() < mostRowsInAll / 4; }

    /// Repeats elimination and ascent while they shrink the rows or the gap by much. False if it
    /// needed a variable to eliminate, and there was none.
    bool reduce(std::int64_t bucket, Rounds rounds) {
        for (bool isFirst = true; !isOver(); isFirst = false) {
            const double start = writer_.work();
            tidyRegions(writer_);
            const bool hasEliminated = !isOver() && eliminateVariables(writer_, bucket, control_);
            if (isOver() ||
                (isFirst && rounds == Rounds::SmoothedIfEliminating && !hasEliminated)) {
                return isOver();
            }
            const double gap = writer_.gap();
            const auto rows = static_cast<double>(liveRows());
            ascendAndPrune(writer_, joinGraph(writer_, ranks_), rounds != Rounds::Plain, control_);
            lastRoundWork_ = writer_.work() - start;
            if (isOver() ||
                (writer_.gap() > provingTuning.gapLeftByGoodRound * gap &&
                 static_cast<double>(liveRows()) > provingTuning.rowsLeftByGoodRound * rows)) {
                break;
            }
        }
        return true;
    }

    std::int64_t liveRows() const {
        std::int64_t rows = 1;
        for (int index = 0; index < writer_.state().regionCount(); ++index) {
            const Region& region = writer_.region(index);
            rows += region.variables.empty() ? 0 : std::ssize(region.rows);
        }
        return rows;
    }

    /// Depth-first search. Gives the share of the tree that it closed, taking each branch as half
    /// of its parent; exactly 1 only if it closed the proof.
    double branch(std::int64_t bucket, double allowance) {
        const double start = writer_.work();
        std::vector<double> waitingShares;
        double share = 1;
        double closed = 0;
        while (writer_.isSettled() || !control_.shouldStop()) {
            const double spent = writer_.work() - start;
            if (spent > allowance && spent > provingTuning.trialOverrun * allowance * closed) {
                break;
            }
            if (!writer_.isSettled() && std::ssize(waitingShares) < mostOpenBranches &&
                hasRoomToBranch() && split()) {
                share /= 2;
                waitingShares.push_back(share);
            } else {
                if (!writer_.close()) {
                    return 1;
                }
                closed += share;
                share = waitingShares.back();
                waitingShares.pop_back();
                control_.report({"proof", closed, {}, {}});
            }
            if (!writer_.isSettled()) {
                writer_.spend(20.0 * writer_.state().regionCount());
                reduce(bucket, Rounds::Smoothed);
            }
        }
        return std::min(closed, std::nextafter(1.0, 0.0));
    }

    /// For each state of a variable, what its regions lose together if it is taken.
    std::vector<double> lossesOf(int variable, Numbers holders) {
        const Variables& all = writer_.state().variables();
        std::vector<double> losses(all.states[variable], 0);
        for (const int index : holders) {
            const Region& region = writer_.region(index);
            const Maxima maxima(all, region, std::array{variable});
            for (int state = 0; state < std::ssize(losses); ++state) {
                const int place = maxima.find(state);
                losses[state] +=
                    place < 0 ? -forbidden : writer_.real(region.best - maxima.rows[place].score);
            }
            writer_.spend(150 + 3 * static_cast<double>(region.rows.size()));
        }
        return losses;
    }

    /// Branches on the variable that is most in doubt and has the most company. False if no
    /// variable has two states left.
    bool split() {
        const auto holders = holdersOfVariables(writer_.state());
        int chosen = -1;
        double most = 0;
        std::vector<int> states;
        for (int variable = 0; variable < std::ssize(holders); ++variable) {
            double company = 0;
            for (const int index : holders[variable]) {
                const Region& region = writer_.region(index);
                company += std::log2(static_cast<double>(region.rows.size() + 1));
            }
            if (company <= most) {
                continue;
            }
            const std::vector<double> losses = lossesOf(variable, holders[variable]);
            std::vector<int> left;
            for (int state = 0; state < std::ssize(losses); ++state) {
                if (losses[state] != -forbidden) {
                    left.push_back(state);
                }
            }
            if (left.size() < 2) {
                continue;
            }
            std::vector<int> ranked = left;
            std::ranges::stable_sort(ranked, {}, [&](int state) { return losses[state]; });
            const double lead = (losses[ranked[1]] - losses[ranked[0]]) / writer_.gap();
            const double merit = company / (1 + provingTuning.sharpness * lead);
            if (merit > most) {
                most = merit;
                chosen = variable;
                left.resize(left.size() / 2);
                states = ranked.size() > provingTuning.mostStatesTriedSingly
                             ? left
                             : std::vector{ranked[0]};
            }
        }
        if (chosen < 0) {
            return false;
        }
        const int smallest = std::ranges::min(
            holders[chosen], {}, [&](int index) { return writer_.region(index).rows.size(); });
        writer_.branch(smallest, chosen, states);
        return true;
    }

    ProofWriter& writer_;
    std::span<const double> ranks_;
    const RunControl& control_;
    std::vector<Stage> stages_;
    double lastRoundWork_ = 0;
    double workOnTrials_ = 0;
};

} // namespace

void searchForProof(ProofWriter& writer, std::span<const double> ranks, bool mayBeOutOfReach,
                    const RunControl& control) {
    ProofSearch(writer, ranks, control).run(mayBeOutOfReach);
}

} // namespace tightrope::proof

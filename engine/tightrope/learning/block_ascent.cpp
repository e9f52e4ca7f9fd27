// Block-coordinate ascent on the dual of the structured SVM. As in Osokin et al. (2016), examples
// are visited according to their duality gaps, and full searches alternate with cached ones.

#include <tightrope/learning/block_ascent.h>

#include <tightrope/core/parallel.h>
#include <tightrope/core/random.h>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace tightrope {
namespace {

/// Cached answers are reused for this many sweeps, or until their gaps fall to this share of the
/// oracle's.
constexpr int mostCachedSweeps = 10;
constexpr double cachedProgress = 0.15;
/// The chance that an example with no gap still takes part in a sweep.
constexpr double leastAskingChance = 0.3;
constexpr double leastReusingChance = 0.2;
/// About this share of all the weights so far goes into their mean.
constexpr double averagedShare = 0.1;
constexpr double negligibleGap = 1e-12;
/// The mean of the weights is updated this often in a sweep, since that costs a pass over them.
constexpr int snapshotsPerSweep = 8;
/// A check solves this many examples in one step, in parallel.
constexpr int checkedPerStep = 512;

/// A round is one sweep that asks the oracle, then a few over its cached answers. When the gaps
/// seen on the way look small enough, a check at fixed weights proves the gap or refutes it.
class BlockAscent final : public Trainer {
public:
    BlockAscent(const TrainingProblem& problem, std::unique_ptr<DualBlocks> blocks)
        : graphs_(problem.examples.graphs()), settings_(problem.settings),
          importance_(problem.hingeWeights()), blocks_(std::move(blocks)),
          weights_(graphs_.dimension()), gaps_(graphs_.size(), 1), cachedGaps_(graphs_.size(), 1) {
        startSweep(Asking);
    }

    void step(const RunControl& control) override {
        if (phase_ == Checking ? !checkSome(control) : !visit(order_[cursor_], control)) {
            return;
        }
        if (cursor_ == std::ssize(order_)) {
            finishSweep();
        }
    }

    double passes() const override { return static_cast<double>(calls_) / graphs_.size(); }
    std::vector<double> weights() const override { return snapshots_ > 0 ? average_ : weights_; }
    bool converged() const override { return phase_ == Converged; }

    std::optional<double> dual() const override {
        double loss = 0;
        for (int example = 0; example < graphs_.size(); ++example) {
            loss += importance_[example] * blocks_->loss(example);
        }
        return loss / graphs_.size() - settings_.lambda / 2 * squaredNorm(weights_);
    }

    /// The dual's constraints do not involve lambda, so its point stays, and the weights scale.
    bool followLambda(double previous) override {
        for (double& weight : weights_) {
            weight *= previous / settings_.lambda;
        }
        average_.clear();
        snapshots_ = 0;
        calls_ = 0;
        cachedSweeps_ = 0;
        checkDue_ = false;
        std::ranges::fill(gaps_, 0.0);
        std::ranges::fill(cachedGaps_, 1.0);
        startSweep(Reusing);
        return true;
    }

    void save(const StateWriter& state) const override {
        transfer(state, *this);
        blocks_->save(state);
    }

    void load(const StateReader& state) override {
        transfer(state, *this);
        const auto isExample = [&](int example) {
            return example >= 0 && example < graphs_.size();
        };
        StateReader::require(
            cursor_ >= 0 && cursor_ < std::ssize(order_) &&
            std::ranges::all_of(order_, isExample) && std::ssize(weights_) == graphs_.dimension() &&
            (average_.size() == weights_.size() ||
             (average_.empty() && snapshots_ == 0 && phase_ != Checking)) &&
            std::ssize(gaps_) == graphs_.size() && cachedGaps_.size() == gaps_.size() &&
            calls_ >= 0 && calls_ < std::int64_t{1} << 60 && cachedSweeps_ <= mostCachedSweeps &&
            (phase_ != Checking || order_.size() == gaps_.size()) &&
            std::isfinite(squaredNorm(weights_) + squaredNorm(average_)));
        blocks_->load(state);
    }

private:
    enum Phase { Asking, Reusing, Checking, Converged };

    static void transfer(const auto& state, auto& self) {
        state("phase", self.phase_, {"asking", "reusing", "checking", "converged"});
        state("sweeps", self.sweeps_);
        state("cached_sweeps", self.cachedSweeps_);
        state("cursor", self.cursor_);
        state("calls", self.calls_);
        state("snapshots", self.snapshots_);
        state("check_due", self.checkDue_);
        state("optimism", self.optimism_);
        state("hinge_sum", self.hingeSum_);
        state("order", self.order_);
        state("weights", self.weights_);
        state("average", self.average_);
        state("gaps", self.gaps_);
        state("cached_gaps", self.cachedGaps_);
    }

    static double meanOf(const std::vector<double>& values) {
        return std::accumulate(values.begin(), values.end(), 0.0) /
               static_cast<double>(values.size());
    }

    /// Examples take part with a chance that grows with their last gap.
    void startSweep(Phase phase) {
        phase_ = phase;
        cursor_ = 0;
        hingeSum_ = 0;
        Random random(settings_.seed, ++sweeps_, 0xbcf);
        const std::vector<double>& gaps = phase == Reusing ? cachedGaps_ : gaps_;
        const double mean = meanOf(gaps);
        const double least = phase == Checking ? 1
                             : phase == Asking ? leastAskingChance
                                               : leastReusingChance;
        order_.clear();
        for (int example = 0; example < graphs_.size(); ++example) {
            if (random.uniform() * mean <= least * mean + gaps[example] || !(mean > 0)) {
                order_.push_back(example);
            }
        }
        if (order_.empty()) {
            order_.push_back(0);
        }
        random.shuffle(order_);
    }

    bool visit(int example, const RunControl& control) {
        using enum DualBlocks::Search;
        const double stepScale = importance_[example] / (settings_.lambda * graphs_.size());
        const std::optional<double> gap = blocks_->visit(example, phase_ == Asking ? Whole : Cached,
                                                         stepScale, weights_, control);
        if (!gap) {
            return false;
        }
        cachedGaps_[example] = importance_[example] * *gap;
        if (phase_ == Asking) {
            gaps_[example] = cachedGaps_[example];
            ++calls_;
        }
        const int stride = std::max(1, static_cast<int>(order_.size()) / snapshotsPerSweep);
        if (++cursor_ % stride == 0 && sweeps_ > 1) {
            updateAverage();
        }
        return true;
    }

    /// The latest weights jitter from example to example; their recent mean has a lower objective.
    void updateAverage() {
        using Vector = Eigen::Map<Eigen::VectorXd>;
        const double share = 1 / (1 + averagedShare * static_cast<double>(snapshots_++));
        average_.resize(weights_.size());
        Vector average(average_.data(), graphs_.dimension());
        average += share * (Vector(weights_.data(), graphs_.dimension()) - average);
    }

    bool checkSome(const RunControl& control) {
        const int count = std::min(checkedPerStep, graphs_.size() - cursor_);
        while (std::ssize(oracles_) < std::min(control.threadCount(), count)) {
            oracles_.emplace_back(graphs_, settings_.inference);
        }
        std::vector<std::optional<double>> hinges(count);
        std::vector<Direction> directions(count);
        const RunControl nested = control.nested();
        parallelFor(count, control.threadCount(), [&](int at, int worker) {
            if (nested.shouldStop()) {
                return;
            }
            const int example = order_[cursor_ + at];
            hinges[at] =
                oracles_[worker].hinge(example, average_, graphs_.labels(example), nested,
                                       blocks_->keepsAnswers() ? &directions[at] : nullptr);
        });
        if (control.shouldStop()) {
            return false;
        }
        for (int at = 0; at < count; ++at, ++cursor_, ++calls_) {
            hingeSum_ += importance_[order_[cursor_]] * *hinges[at];
            blocks_->keep(order_[cursor_], directions[at]);
        }
        return true;
    }

    void finishSweep() {
        const double seenGap = meanOf(gaps_);
        if (phase_ == Checking && isProven(seenGap)) {
            phase_ = Converged;
            cursor_ = 0;
        } else if (phase_ != Reusing) {
            checkDue_ = phase_ == Asking;
            cachedSweeps_ = 0;
            startSweep(Reusing);
        } else if (++cachedSweeps_ < mostCachedSweeps &&
                   meanOf(cachedGaps_) > cachedProgress * seenGap) {
            startSweep(Reusing);
        } else {
            const bool promising = seenGap <= optimism_ * settings_.gap * *dual() + negligibleGap;
            startSweep(checkDue_ && promising ? Checking : Asking);
        }
    }

    /// Whether the check that has just ended proves the gap. If not, the next one waits until the
    /// gaps seen during sweeps are smaller in proportion, but by no more than a factor of 8 in all.
    bool isProven(double seenGap) {
        const double primal =
            settings_.lambda / 2 * squaredNorm(average_) + hingeSum_ / graphs_.size();
        const double gap = primal - *dual();
        if (gap <= settings_.gap * primal || gap <= negligibleGap) {
            return true;
        }
        optimism_ = std::clamp(0.95 * seenGap / gap, std::min(optimism_, 0.25), optimism_);
        return false;
    }

    const GraphSet& graphs_;
    const Settings& settings_;
    std::vector<double> importance_; ///< What each example's hinge is multiplied by.
    std::deque<Oracle> oracles_;

    std::unique_ptr<DualBlocks> blocks_;
    std::vector<double> weights_;
    std::vector<double> average_;    ///< Empty during the first sweep, to save time and memory.
    std::vector<double> gaps_;       ///< Each example's, when the oracle was last asked.
    std::vector<double> cachedGaps_; ///< The same among cached answers, at the last visit.
    std::vector<int> order_;
    Phase phase_ = Asking;
    int cursor_ = 0;
    int cachedSweeps_ = 0;
    bool checkDue_ = false;
    std::uint64_t sweeps_ = 0;
    std::uint64_t snapshots_ = 0;
    std::int64_t calls_ = 0;
    double hingeSum_ = 0;
    /// The gaps seen during a sweep overstate the gap of the averaged weights. A check starts once
    /// they are within this factor of the target.
    double optimism_ = 2;
};

} // namespace

std::unique_ptr<Trainer> makeBlockAscent(const TrainingProblem& problem,
                                         std::unique_ptr<DualBlocks> blocks) {
    return std::make_unique<BlockAscent>(problem, std::move(blocks));
}

} // namespace tightrope

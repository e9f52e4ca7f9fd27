// Proximal block ascent on the dual of the relaxed structured SVM, for on-or-off labels.
//
// A pair's weight is shared by all examples, so it depends only on the sum of the pair's marginals
// over them. The labels' marginals confine each of those between max(0, p + q - 1) and min(p, q),
// and the best sum is the one that brings the weight nearest to 0. The dual is therefore a function
// of the labels' marginals alone, and most pairs get a weight of exactly 0. Each visit is a
// prox-linear step (Lewis and Wright, 2016) on one example, with a line search.

#include <tightrope/learning/block_ascent.h>
#include <tightrope/learning/cliques/pair_order.h>
#include <tightrope/learning/cliques/pair_prox.h>
#include <tightrope/structured/loss.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

/// A sum of marginals that is this near to 0 is rounding error.
constexpr double negligibleSum = 1e-10;
/// A whole step is taken unless the curvature eats more than this share of its gain.
constexpr double mostEaten = 0.8;

double mostTogether(double first, double second) {
    return std::min(first, second);
}

double leastTogether(double first, double second) {
    return std::max(0.0, first + second - 1);
}

class ProximalBlocks final : public DualBlocks {
public:
    explicit ProximalBlocks(const TrainingProblem& problem)
        : graphs_(problem.examples.graphs()), shape_(*graphs_.coordinates(0)),
          labels_(shape_.variableCount()), firstPairWeight_(graphs_.dimension() - pairCount()),
          importance_(problem.hingeWeights()), errors_(std::size_t{1} * graphs_.size() * labels_),
          excesses_(graphs_.costs() != nullptr ? errors_.size() : 0), ranges_(2 * pairCount()),
          damping_(graphs_.size()), now_(labels_), next_(labels_), place_(labels_) {
        for (int label = 0; label < labels_; ++label) {
            coordinates_.push_back(2 * label + 1);
        }
        const std::vector<double> ones(labels_, 1);
        std::vector<double> squares(labels_);
        ZeroBuffer scratch;
        for (int example = 0; example < graphs_.size(); ++example) {
            graphs_.productsWith(example, coordinates_, ones, coordinates_, squares, scratch);
            squares_.push_back(std::ranges::max(squares));
            for (const double square : squares) {
                known_.push_back(square > 0); // An unknown label has no features, not even a bias.
            }
        }
    }

    std::optional<double> visit(int example, Search search, double stepScale,
                                std::span<double> weights, const RunControl& control) override {
        const Loss loss(graphs_.labels(example), graphs_.costs());
        chooseLabels(example, search);
        poseStep(example, loss, stepScale * (squares_[example] + damping_[example]), weights);
        if (!prox_.solve(control)) {
            return std::nullopt;
        }
        if (prox_.gain() > 0) {
            takeStep(example, stepScale, weights);
        }
        return prox_.gapAtStart() +
               (excesses_.empty() ? 0
                                  : stepLoneMistakes(example, search, loss, stepScale, weights));
    }

    double loss(int example) const override {
        const Assignment& truth = graphs_.labels(example);
        const Loss loss(truth, graphs_.costs());
        double sum = 0;
        for (int label = 0; label < labels_; ++label) {
            const std::size_t at = cell(example, label);
            const double error = errors_[at] + (excesses_.empty() ? 0 : excesses_[at]);
            sum += error > 0 ? error * loss.ofState(label, 1 - truth[label]) : 0;
        }
        return sum;
    }

    void save(const StateWriter& state) const override { transfer(state, *this); }

    void load(const StateReader& state) override {
        transfer(state, *this);
        StateReader::require(
            errors_.size() == known_.size() && std::ssize(ranges_) == 2 * pairCount() &&
            damping_.size() == squares_.size() &&
            std::ranges::all_of(errors_, [](double error) { return error >= 0 && error <= 1; }) &&
            excesses_.size() == (graphs_.costs() != nullptr ? errors_.size() : 0) &&
            std::ranges::min(damping_) >= 0 &&
            std::isfinite(squaredNorm(ranges_) + squaredNorm(damping_) + squaredNorm(excesses_)));
    }

private:
    static void transfer(const auto& state, auto& self) {
        state("errors", self.errors_);
        state("excesses", self.excesses_);
        state("pair_ranges", self.ranges_);
        state("damping", self.damping_);
    }

    int pairCount() const { return shape_.scopeCount(); }
    bool isClique() const { return pairCount() == labels_ * (labels_ - 1LL) / 2; }
    std::size_t cell(int example, int label) const {
        return std::size_t{1} * example * labels_ + label;
    }

    /// Calls use(first, second, pair) for the joined pairs among labels in increasing order.
    template <class Use>
    void forPairsAmong(std::span<const int> labels, Use use) const {
        if (!isClique()) {
            for (int pair = 0; pair < pairCount(); ++pair) {
                const auto ends = shape_.scope(pair);
                if (std::ranges::binary_search(labels, ends[0]) &&
                    std::ranges::binary_search(labels, ends[1])) {
                    use(ends[0], ends[1], pair);
                }
            }
            return;
        }
        for (std::size_t at = 0; at < labels.size(); ++at) {
            const int first = labels[at];
            const int row = pairsBefore(first, labels_) - first - 1;
            for (const int second : labels.subspan(at + 1)) {
                use(first, second, row + second);
            }
        }
    }

    /// A cached search moves only the labels that have left their truth.
    void chooseLabels(int example, Search search) {
        const Assignment& truth = graphs_.labels(example);
        free_.clear();
        involved_.clear();
        for (int label = 0; label < labels_; ++label) {
            const double error = errors_[cell(example, label)];
            const bool isFree = search == Search::Whole ? known_[cell(example, label)] : error > 0;
            now_[label] = next_[label] = truth[label] == 1 ? 1 - error : error;
            place_[label] = isFree ? static_cast<int>(free_.size()) : -1;
            if (isFree) {
                free_.push_back(label);
            }
            if (isFree || truth[label] == 1) {
                involved_.push_back(label);
            }
        }
    }

    void poseStep(int example, const Loss& loss, double curvature, Weights weights) {
        coordinates_.clear();
        start_.clear();
        for (const int label : free_) {
            coordinates_.push_back(2 * label + 1);
            start_.push_back(now_[label]);
        }
        fields_.resize(free_.size());
        graphs_.scoresAt(example, weights, coordinates_, fields_);
        for (const int label : free_) {
            fields_[place_[label]] += loss.ofState(label, 1) - loss.ofState(label, 0);
        }
        prox_.reset(start_, fields_, curvature);
        const double* pairWeights = weights.data() + firstPairWeight_;
        forPairsAmong(involved_, [&](int first, int second, int pair) {
            const double weight = pairWeights[pair];
            if (weight == 0) {
                return;
            }
            if (place_[first] >= 0 && place_[second] >= 0) {
                prox_.addPair(place_[first], place_[second], weight);
            } else if (const int place = std::max(place_[first], place_[second]); place >= 0) {
                prox_.addField(place, weight); // The other is held on.
            }
        });
    }

    /// The sum of the squared changes of the pairs' marginals, as far as their weights feel them.
    double squaredPairChange(double importance) const {
        const auto felt = [](double excess, double change) {
            const double part = excess > 0 ? change : std::max(0.0, excess + change);
            return part * part;
        };
        double sum = 0;
        forPairsAmong(involved_, [&](int first, int second, int pair) {
            const auto [low, high] = rangeChange(first, second, importance);
            sum += felt(ranges_[2 * pair], low) + felt(-ranges_[2 * pair + 1], -high);
        });
        return sum / (importance * importance);
    }

    std::pair<double, double> rangeChange(int first, int second, double importance) const {
        return {importance * (mostTogether(now_[first], now_[second]) -
                              mostTogether(next_[first], next_[second])),
                importance * (leastTogether(now_[first], now_[second]) -
                              leastTogether(next_[first], next_[second]))};
    }

    void takeStep(int example, double stepScale, std::span<double> weights) {
        double squaredStep = 0;
        for (const int label : free_) {
            next_[label] = prox_.marginal(place_[label]);
            squaredStep += (next_[label] - now_[label]) * (next_[label] - now_[label]);
        }
        if (squaredStep == 0) {
            return;
        }
        // A label that is off before and after changes no pair.
        std::erase_if(involved_, [&](int label) { return now_[label] + next_[label] == 0; });
        const double importance = importance_[example];
        const double ofPairs = squaredPairChange(importance);
        damping_[example] = (damping_[example] + ofPairs / squaredStep) / 2;
        const double eaten = stepScale / 2 * (squares_[example] * squaredStep + ofPairs);
        const double length = eaten <= mostEaten * prox_.gain() ? 1 : prox_.gain() / (2 * eaten);
        const Assignment& truth = graphs_.labels(example);
        for (const int label : free_) {
            if (length < 1) {
                next_[label] = now_[label] + length * (next_[label] - now_[label]);
            }
            errors_[cell(example, label)] = std::abs(next_[label] - truth[label]);
            fields_[place_[label]] = -stepScale * (next_[label] - now_[label]);
        }
        graphs_.addFeatures(example, coordinates_, fields_, weights);
        forPairsAmong(involved_, [&](int first, int second, int pair) {
            const auto [low, high] = rangeChange(first, second, importance);
            moveRange(pair, low, high, stepScale / importance, weights);
        });
    }

    void moveRange(int pair, double lowChange, double highChange, double scale,
                   std::span<double> weights) {
        const double low = ranges_[2 * pair] += lowChange;
        const double high = ranges_[2 * pair + 1] += highChange;
        weights[firstPairWeight_ + pair] =
            scale * (std::max(0.0, low - negligibleSum) + std::min(0.0, high + negligibleSum));
    }

    void listPairsWithOthersOn(int label) {
        pairs_.clear();
        for (const int other : on_) {
            if (other == label) {
                continue;
            }
            const std::array ends{std::min(label, other), std::max(label, other)};
            if (const auto pair =
                    isClique() ? placeOfPair(label, other, labels_) : shape_.findScope(ends)) {
                pairs_.push_back(*pair);
            }
        }
    }

    /// A step of dual coordinate ascent on each hinge that addLoneMistakes() adds. Returns their
    /// gap.
    double stepLoneMistakes(int example, Search search, const Loss& loss, double stepScale,
                            std::span<double> weights) {
        const Assignment& truth = graphs_.labels(example);
        on_.clear();
        for (int label = 0; label < labels_; ++label) {
            if (truth[label] == 1) {
                on_.push_back(label);
            }
        }
        const double importance = importance_[example];
        double gap = 0;
        for (int label = 0; label < labels_; ++label) {
            double& share = excesses_[cell(example, label)];
            const bool wanted = search == Search::Whole ? known_[cell(example, label)] : share > 0;
            const double most = wanted ? loss.excess(label, 1 - truth[label]) : 0;
            if (most == 0) {
                continue;
            }
            const std::array coordinate{2 * label + 1};
            std::array<double, 1> gain{};
            graphs_.scoresAt(example, weights, coordinate, gain);
            listPairsWithOthersOn(label);
            for (const int pair : pairs_) {
                gain[0] += weights[firstPairWeight_ + pair];
            }
            const double turn = 1 - 2 * truth[label];
            const double slope = loss.ofMistakes(1) + turn * gain[0];
            gap += std::max(slope * (most - share), -slope * share);
            const double curvature = stepScale * (squares_[example] + std::ssize(pairs_));
            const double before =
                std::exchange(share, std::clamp(share + slope / curvature, 0.0, most));
            const double fall = turn * (before - share);
            graphs_.addFeatures(example, coordinate, std::array{stepScale * fall}, weights);
            for (const int pair : pairs_) {
                moveRange(pair, importance * fall, importance * fall, stepScale / importance,
                          weights);
            }
        }
        return gap;
    }

    const GraphSet& graphs_;
    const Coordinates& shape_;
    int labels_;
    int firstPairWeight_;
    std::vector<double> importance_;
    std::vector<double> squares_; ///< Of each example's row of features.
    std::vector<bool> known_;     ///< By example and label.

    std::vector<double> errors_; ///< By example and label: the marginal of the wrong state.
    /// The same for the hinge of that label alone, up to Loss::excess(). Empty without costs.
    std::vector<double> excesses_;
    /// For each pair, the least and the most that truth less marginal can sum to over the examples.
    std::vector<double> ranges_;
    /// By example: what the pairs have lately added to the curvature, in the units of `squares_`.
    std::vector<double> damping_;

    // Of one visit.
    std::vector<double> now_; ///< Each label's marginal of being on.
    std::vector<double> next_;
    std::vector<int> free_;     ///< The labels that may move.
    std::vector<int> place_;    ///< Each label's place among those, or -1.
    std::vector<int> involved_; ///< Those and the labels that are on.
    std::vector<int> on_;
    std::vector<int> pairs_;
    std::vector<int> coordinates_;
    std::vector<double> start_;
    std::vector<double> fields_;
    PairProx prox_;
};

} // namespace

TrainerEntry proximalTrainer() {
    return {.name = "proximal",
            .provesGap = true,
            .needsOnOrOffLabels = true,
            .defaultPasses = 1000,
            .make = [](const TrainingProblem& problem) {
                return makeBlockAscent(problem, std::make_unique<ProximalBlocks>(problem));
            }};
}

} // namespace tightrope

// Bucket-tree elimination (Kask, Dechter, Larrosa and Dechter, 2005). The first pass eliminates the
// variables and keeps each message. The second goes back: a bucket that is told what the rest of
// the model makes of its message knows its joint marginal, and tells those that sent it theirs.
#include <tightrope/inference/exact/two_pass_elimination.h>

#include <tightrope/inference/exact/bucket.h>

#include <array>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

constexpr std::size_t mostKeptEntries = 1 << 27;
/// Beside a larger loss, a double keeps fewer than six decimals of the other scores.
constexpr double largestPaidLoss = 1e10;
/// Products of weights must stay above this, which leaves room to divide by them.
constexpr double leastWeight = 1e-280;

struct BestScores : AddedScores {
    static constexpr bool canUnderflow = false;
    static double fromScore(double score) { return score; }
    static double toScore(double value) { return value; }
    static double over(double value, double divisor) {
        return divisor == zero ? zero : value - divisor;
    }
    static double result(double share) { return 0 - share; }
};

/// Sums of logarithms never underflow, but take ten times as long as Weights.
struct LogWeights : BestScores {
    static double plus(double first, double second) {
        const double larger = std::max(first, second);
        const double smaller = std::min(first, second);
        return smaller == zero ? larger : larger + std::log1p(std::exp(smaller - larger));
    }
    static double result(double share) { return std::exp(share); }
};

struct Weights {
    static constexpr bool canUnderflow = true;
    static constexpr double one = 1;
    static constexpr double zero = 0;
    static double times(double first, double second) { return first * second; }
    static double plus(double first, double second) { return first + second; }
    static double fromScore(double score) { return std::exp(score); }
    static double toScore(double value) { return std::log(value); }
    static double over(double value, double divisor) {
        return value / (divisor == 0 ? 1 : divisor);
    }
    static double result(double share) { return share; }
};

/// The least above 0, and the greatest. Several at once, since one chain of comparisons is slow.
template <class Semiring>
std::pair<double, double> extremesOf(std::span<const double> values) {
    constexpr std::size_t width = 8;
    std::array<double, width> least;
    std::array<double, width> most;
    least.fill(hardCost);
    most.fill(Semiring::zero);
    const auto take = [&](std::size_t lane, double value) {
        least[lane] = std::min(least[lane], value == Semiring::zero ? hardCost : value);
        most[lane] = std::max(most[lane], value);
    };
    std::size_t index = 0;
    for (; index + width <= values.size(); index += width) {
        for (std::size_t lane = 0; lane < width; ++lane) {
            take(lane, values[index + lane]);
        }
    }
    for (; index < values.size(); ++index) {
        take(0, values[index]);
    }
    return {std::ranges::min(least), std::ranges::max(most)};
}

/// Every table and message is scaled so that its best entry is the semiring's one.
template <class Semiring>
class BucketTree {
public:
    BucketTree(const Problem& problem, std::span<const int> order, const RunControl& control)
        : problem_(problem), coordinates_(*problem.coordinates), order_(order), control_(control),
          values_(problem.scores.size()), buckets_(coordinates_, values_, order),
          messages_(order.size()) {}

    bool hasUnderflowed() const { return hasUnderflowed_; }

    std::optional<StateTotals> run(bool goesBack) {
        PreciseSum total = scaleTables();
        if (total.rounded() == forbidden) {
            return StateTotals{};
        }
        if (hasUnderflowed_ || !layOutMessages(goesBack)) {
            return std::nullopt;
        }
        for (const int variable : order_) {
            if (!send(variable, goesBack)) {
                return std::nullopt;
            }
            const double scale = Semiring::toScore(messages_[variable].scale);
            if (scale == forbidden) {
                return StateTotals{};
            }
            total += scale;
            lost_ -= scale;
        }
        StateTotals totals{total.rounded()};
        totals.byState.resize(goesBack ? coordinates_.variableEntries() : 0);
        const auto isAnswered = [&](int variable) {
            return answer(variable, &totals.byState[coordinates_.variableOffset(variable)]);
        };
        const bool isDone = lost_ <= largestPaidLoss &&
                            (!goesBack || std::all_of(order_.rbegin(), order_.rend(), isAnswered));
        return isDone ? std::optional(std::move(totals)) : std::nullopt;
    }

private:
    struct Message {
        std::vector<int> variables;
        std::size_t size = 0;
        std::size_t place = 0; ///< Among the tables of the bucket that gets it.
        /// On the way back it becomes the marginal of its variables, divided by what it was.
        std::unique_ptr<double[]> values;
        double scale = Semiring::one;
        std::vector<int> senders;            ///< To its own bucket.
        double leastProduct = Semiring::one; ///< Of the tables in its own bucket.
    };

    PreciseSum scaleTables() {
        PreciseSum total(problem_.constant);
        for (int index = 0; index < coordinates_.tableCount(); ++index) {
            const auto [offset, size, uses] = coordinates_.table(index);
            const auto scores = std::span(problem_.scores).subspan(offset, size);
            const double top = scores.empty() ? 0 : std::ranges::max(scores);
            total += top * uses;
            lost_ = std::max(lost_, top == forbidden ? 0 : std::abs(top));
            for (int entry = offset; top != forbidden && entry < offset + size; ++entry) {
                const double score = problem_.scores[entry];
                values_[entry] =
                    score == forbidden ? Semiring::zero : Semiring::fromScore(score - top);
                hasUnderflowed_ =
                    hasUnderflowed_ ||
                    (Semiring::canUnderflow && score != forbidden && values_[entry] < leastWeight);
            }
        }
        return total;
    }

    /// False if they would not fit.
    bool layOutMessages(bool areKept) {
        std::size_t entries = 0;
        for (const int variable : order_) {
            Message& message = messages_[variable];
            for (const BucketTable& table : buckets_[variable]) {
                if (Semiring::canUnderflow && table.values != nullptr) {
                    const std::size_t size =
                        entriesOver(table.variables, coordinates_.stateCounts());
                    message.leastProduct *= extremesOf<Semiring>({table.values, size}).first;
                }
            }
            message.variables = buckets_.keptBy(variable);
            message.size = entriesOver(message.variables, coordinates_.stateCounts());
            entries += message.size;
            if (!message.variables.empty()) {
                const int receiver = message.variables[0];
                message.place = buckets_[receiver].size();
                buckets_[receiver].push_back({message.variables});
                messages_[receiver].senders.push_back(variable);
            }
        }
        return !areKept || entries <= mostKeptEntries;
    }

    bool send(int variable, bool keepsMessages) {
        Message& message = messages_[variable];
        hasUnderflowed_ = Semiring::canUnderflow && message.leastProduct < leastWeight;
        if (hasUnderflowed_) {
            return false;
        }
        message.values = std::make_unique_for_overwrite<double[]>(message.size);
        Bucket<Semiring> bucket(variable, buckets_[variable], message.variables,
                                coordinates_.stateCounts());
        const int size = bucket.blockSize();
        block_.resize(size);
        for (std::size_t block = 0; block < message.size / size; ++block, bucket.advance()) {
            if (block % 128 == 0 && control_.shouldStop()) {
                return false;
            }
            double* out = &message.values[block * size];
            bucket.combine(0, out);
            for (int state = 1; state < bucket.states(); ++state) {
                bucket.combine(state, block_.data());
                addBlockTo(out);
            }
        }
        const std::span values(message.values.get(), message.size);
        const auto [least, most] = extremesOf<Semiring>(values);
        message.scale = most;
        const double inverse = Semiring::over(Semiring::one, most);
        for (double& value : values) {
            value = Semiring::times(value, inverse);
        }
        if (!message.variables.empty()) {
            const int receiver = message.variables[0];
            buckets_[receiver][message.place].values = values.data();
            messages_[receiver].leastProduct *= Semiring::canUnderflow ? least * inverse : 1;
        }
        for (const int sender : keepsMessages ? std::span<const int>() : message.senders) {
            messages_[sender].values.reset();
        }
        return true;
    }

    void addBlockTo(double* sums) const {
        std::transform(block_.begin(), block_.end(), sums, sums,
                       [](double more, double sum) { return Semiring::plus(sum, more); });
    }

    bool answer(int variable, double* results) {
        Message& message = messages_[variable];
        if (message.variables.empty()) {
            message.values[0] = Semiring::over(Semiring::one, message.scale);
        }
        buckets_[variable].push_back({message.variables, message.values.get()});
        Bucket<Semiring> bucket(variable, buckets_[variable], message.variables,
                                coordinates_.stateCounts());
        std::vector<std::vector<double>> marginals;
        marginals.reserve(message.senders.size());
        for (const int sender : message.senders) {
            marginals.emplace_back(messages_[sender].size, Semiring::zero);
            bucket.addTarget(messages_[sender].variables, marginals.back().data());
        }
        const std::size_t size = bucket.blockSize();
        block_.resize(size);
        std::vector<double> sums(bucket.states() * size, Semiring::zero);
        for (std::size_t block = 0; block < message.size / size; ++block, bucket.advance()) {
            if (block % 128 == 0 && control_.shouldStop()) {
                return false;
            }
            for (int state = 0; state < bucket.states(); ++state) {
                bucket.combine(state, block_.data());
                bucket.scatter(state, block_.data());
                addBlockTo(&sums[state * size]);
            }
        }
        message.values.reset();
        for (std::size_t index = 0; index < marginals.size(); ++index) {
            Message& sent = messages_[message.senders[index]];
            std::transform(marginals[index].begin(), marginals[index].end(), sent.values.get(),
                           sent.values.get(), [scale = sent.scale](double marginal, double value) {
                               return Semiring::over(marginal, Semiring::times(value, scale));
                           });
        }
        writeResults(sums, std::span(results, bucket.states()));
        return true;
    }

    static void writeResults(std::span<const double> sums, std::span<double> results) {
        const std::size_t size = sums.size() / results.size();
        for (std::size_t state = 0; state < results.size(); ++state) {
            const auto own = sums.subspan(state * size, size);
            results[state] =
                std::accumulate(own.begin(), own.end(), Semiring::zero, Semiring::plus);
        }
        const double all =
            std::accumulate(results.begin(), results.end(), Semiring::zero, Semiring::plus);
        for (double& result : results) {
            result = Semiring::result(Semiring::over(result, all));
        }
    }

    const Problem& problem_;
    const Coordinates& coordinates_;
    std::span<const int> order_;
    const RunControl& control_;
    std::vector<double> values_;
    Buckets buckets_;
    std::vector<Message> messages_; ///< By the variable whose bucket sends it.
    std::vector<double> block_;
    double lost_ = 0; ///< The size of what was taken out of tables and messages to scale them.
    bool hasUnderflowed_ = false;
};

} // namespace

std::optional<StateTotals> eliminateTwice(const Problem& problem, std::span<const int> order,
                                          Totalling totalling, const RunControl& control) {
    if (totalling == Totalling::Best) {
        return BucketTree<BestScores>(problem, order, control).run(true);
    }
    const bool goesBack = totalling == Totalling::Sum;
    {
        BucketTree<Weights> tree(problem, order, control);
        if (auto totals = tree.run(goesBack); !tree.hasUnderflowed()) {
            return totals;
        }
    }
    return BucketTree<LogWeights>(problem, order, control).run(goesBack);
}

} // namespace tightrope

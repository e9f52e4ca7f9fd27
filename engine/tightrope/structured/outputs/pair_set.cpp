#include <tightrope/structured/outputs/families.h>

#include <tightrope/structured/outputs/pair_scores.h>
#include <tightrope/structured/recipe.h>

#include <Eigen/Core>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tightrope {
namespace {

/// Every output of a family, with the parts of each side by side.
struct OutputTable {
    std::vector<Output> outputs;
    std::vector<int> parts;
    int partsEach = 0;

    explicit OutputTable(const Family& family) : outputs(family.enumerate()) {
        for (const Output& output : outputs) {
            for (std::size_t second = 1; second < output.size(); ++second) {
                for (std::size_t first = 0; first < second; ++first) {
                    parts.push_back(static_cast<int>(PairParts::of(output[first], output[second])));
                }
            }
        }
        partsEach = static_cast<int>(parts.size() / outputs.size());
    }

    /// Calls use(output, the sum of its parts' values) for each in turn.
    template <class Use>
    void scan(const std::vector<double>& values, Use use) const {
        const int* part = parts.data();
        for (const Output& output : outputs) {
            double sum = 0;
            for (const int* end = part + partsEach; part < end; ++part) {
                sum += values[*part];
            }
            use(output, sum);
        }
    }
};

/// Built when an exact method first needs it, and shared by the sets of one family while any lives.
class LazyTable {
public:
    static std::shared_ptr<LazyTable> of(const OutputShape& shape) {
        static std::mutex mutex;
        static std::map<OutputShape, std::weak_ptr<LazyTable>> tables;
        const std::scoped_lock lock(mutex);
        std::weak_ptr<LazyTable>& known = tables[shape];
        std::shared_ptr<LazyTable> table = known.lock();
        if (!table) {
            known = table = std::make_shared<LazyTable>();
        }
        return table;
    }

    const OutputTable& get(const Family& family) {
        const std::scoped_lock lock(mutex_);
        return table_ ? *table_ : table_.emplace(family);
    }

private:
    std::mutex mutex_;
    std::optional<OutputTable> table_;
};

class PairSpace final : public OutputSpace {
public:
    PairSpace(LazyTable& table, const Family& family, Random input, const Output& truth,
              Weights weights, double scale)
        : table_(table), family_(family), parts_(family.elementCount()), input_(input),
          truth_(truth), isTrue_(family.elementCount()), scores_(parts_, input, weights, scale) {
        for (const int element : truth) {
            isTrue_[element] = 1;
        }
    }

    Output sample(Random& random) const override { return family_.sample(random); }

    double score(const Output& output) const override {
        double sum = 0;
        forEachPair(output, [&](int first, int second) {
            sum += scores_.ofPart(PairParts::of(first, second));
        });
        return sum;
    }

    void climb(Output& output, std::vector<Output>* path,
               const RunControl& control) const override {
        // Only the largest spaces take long enough over one step for the clock to be worth a look.
        const auto isStopped = [&] { return parts_.shareWeights() && control.shouldStop(); };
        scores_.prepare();
        field_.setZero(parts_.elements());
        for (std::size_t at = 0; at < output.size() && !isStopped(); ++at) {
            scores_.addScoresWith(output[at], 1, field_);
        }
        while (!isStopped()) {
            const Swap* chosen = bestSwap(output);
            if (chosen == nullptr) {
                break;
            }
            scores_.addScoresWith(chosen->added, 1, field_);
            scores_.addScoresWith(output[chosen->position], -1, field_);
            output[chosen->position] = chosen->added;
            if (path != nullptr) {
                std::ranges::sort(path->emplace_back(output));
            }
        }
        std::ranges::sort(output);
    }

    void listFeatures(const Output& output, double amount,
                      std::vector<Feature>& terms) const override {
        forEachPair(output, [&](int first, int second) {
            if (const std::int64_t part = PairParts::of(first, second); active(part) != 0) {
                terms.push_back({parts_.weightOf(part), amount});
            }
        });
    }

    std::vector<Element> elements(const Output& output) const override {
        std::vector<Element> list;
        for (const int number : output) {
            list.push_back(family_.element(number));
        }
        return list;
    }

    const Output& truth() const override { return truth_; }

    double distortion(const Output& output) const override {
        int wrong = 0;
        for (const int element : output) {
            wrong += 1 - isTrue_[element];
        }
        return wrong / static_cast<double>(output.size());
    }

    double partDistance(const Output& output) const override {
        int count = 0;
        forEachPair(truth_,
                    [&](int first, int second) { count += active(PairParts::of(first, second)); });
        forEachPair(output, [&](int first, int second) {
            count +=
                active(PairParts::of(first, second)) * (1 - 2 * isTrue_[first] * isTrue_[second]);
        });
        return count;
    }

    Output best(const RunControl& /*control*/) const override {
        const Output* chosen = nullptr;
        double highest = forbidden;
        table_.get(family_).scan(scores_.byPart(), [&](const Output& output, double sum) {
            if (sum > highest || chosen == nullptr) {
                highest = sum;
                chosen = &output;
            }
        });
        return *chosen;
    }

    Violation mostViolating(const OutputObjective& objective,
                            const RunControl& /*control*/) const override {
        Violation worst{truth_};
        scanSlack(objective.loss == OutputLoss::Product, [&](const Output& output, double slack) {
            if (1 + slack > worst.hinge) { // No loss exceeds this, so most outputs stop here.
                if (const double hinge = objective.hinge(distortion(output), 0, -slack);
                    hinge > worst.hinge) {
                    worst.output = output;
                    worst.hinge = hinge;
                }
            }
        });
        worst.upperBound = worst.hinge;
        return worst;
    }

    double maxAll() const override {
        double largest = 0;
        scanSlack(true, [&](const Output& output, double slack) {
            if (slack >= 0 && largest < 1) {
                largest = std::max(largest, distortion(output));
            }
        });
        return largest;
    }

private:
    int active(std::int64_t part) const { return PairParts::isOn(input_, part); }

    /// Null if none raises the score.
    const Swap* bestSwap(const Output& output) const {
        family_.listSwaps(output, swaps_);
        const Swap* chosen = nullptr;
        double largestGain = 1e-11 * scores_.reach(); // Above the field's rounding errors.
        for (const Swap& swap : swaps_) {
            const int removed = output[swap.position];
            const double lead = field_[swap.added] - field_[removed];
            if (parts_.shareWeights() && lead + scores_.reach() <= largestGain) {
                continue;
            }
            if (const double gain = lead - scores_.between(swap.added, removed);
                gain > largestGain) {
                largestGain = gain;
                chosen = &swap;
            }
        }
        return chosen;
    }

    template <class Use>
    static void forEachPair(const Output& output, Use use) {
        for (std::size_t second = 1; second < output.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                use(output[first], output[second]);
            }
        }
    }

    /// Calls use(output, H - M), or -M alone. Both are sums over the output's parts.
    template <class Use>
    void scanSlack(bool withH, Use use) const {
        std::vector<double> shifted = scores_.byPart();
        double constant = -score(truth_);
        if (withH) {
            for (int part = 0; part < std::ssize(shifted); ++part) {
                shifted[part] += active(part);
            }
            forEachPair(truth_, [&](int first, int second) {
                const std::int64_t part = PairParts::of(first, second);
                shifted[part] -= 2 * active(part);
                constant += active(part);
            });
        }
        table_.get(family_).scan(
            shifted, [&](const Output& output, double sum) { use(output, sum + constant); });
    }

    LazyTable& table_;
    const Family& family_;
    PairParts parts_;
    Random input_;
    const Output& truth_;
    std::vector<int> isTrue_;
    mutable PairScores scores_;
    mutable Eigen::VectorXd field_; ///< What each element scores with the whole output.
    mutable std::vector<Swap> swaps_;
};

class PairSet final : public OutputSet {
public:
    explicit PairSet(const Dataset& data)
        : shape_(data.recipe->shape), family_(data.recipe->family), parts_(family_->elementCount()),
          table_(LazyTable::of(shape_)) {
        for (const Example& example : data.examples) {
            const auto key = example.nodes[0];
            inputs_.emplace_back(key.empty() ? 0 : static_cast<std::uint64_t>(key[0].value));
            truths_.push_back(example.labels);
        }
    }

    int size() const override { return static_cast<int>(inputs_.size()); }
    int dimension() const override { return parts_.dimension(); }
    const Output& truth(int example) const override { return truths_[example]; }
    std::unique_ptr<OutputSpace> space(int example, Weights weights, double scale) const override {
        return std::make_unique<PairSpace>(*table_, *family_, inputs_[example], truths_[example],
                                           weights, scale);
    }

    OutputShape shape(int /*example*/) const override { return shape_; }
    double logCount(int /*example*/) const override { return family_->logCount(); }
    double beta() const override { return family_->beta(); }

    double activeParts() const override {
        if (parts_.shareWeights()) {
            return static_cast<double>(parts_.count()); // Too many to go through, and no fewer.
        }
        std::vector<std::uint64_t> any(dimension() / 64 + 1);
        for (Random input : inputs_) {
            for (std::uint64_t& word : any) {
                word |= input.bits();
            }
        }
        double count = 0;
        for (int higher = 1; higher < family_->elementCount(); ++higher) {
            for (int lower = 0; lower < higher; ++lower) {
                const std::int64_t part = PairParts::of(lower, higher);
                count += (any[part / 64] >> part % 64 & 1) != 0 && canOccur(lower, higher) ? 1 : 0;
            }
        }
        return count;
    }

    std::optional<std::string> whyNoDecoder() const override { return family_->whyNotListed(); }
    std::optional<std::string> whyNoMaxAll(const OutputObjective& /*objective*/) const override {
        return whyNoDecoder();
    }

    std::string weightName(int index) const override {
        if (parts_.shareWeights()) {
            return fmt::format("shared weight {}", index);
        }
        int higher = 1;
        while (PairParts::of(0, higher + 1) <= index) {
            ++higher;
        }
        const auto name = [&](int number) {
            const auto [from, to] = family_->element(number);
            return from == to ? fmt::format("item {}", to) : fmt::format("{}>{}", from, to);
        };
        return fmt::format("{} with {}", name(static_cast<int>(index - PairParts::of(0, higher))),
                           name(higher));
    }

private:
    /// No output holds an arc and its reverse, and no tree gives a node two parents.
    bool canOccur(int lower, int higher) const {
        const Element first = family_->element(lower);
        const Element second = family_->element(higher);
        return !(first.from == second.to && first.to == second.from) &&
               !(shape_.limit == 1 && first.to == second.to);
    }

    OutputShape shape_;
    std::shared_ptr<const Family> family_;
    PairParts parts_;
    std::shared_ptr<LazyTable> table_;
    std::vector<Random> inputs_;
    std::vector<Output> truths_;
};

} // namespace

std::shared_ptr<const OutputSet> makePairSet(const Dataset& data) {
    return std::make_shared<PairSet>(data);
}

std::shared_ptr<const void> keepOutputsListed(const OutputShape& shape) {
    return LazyTable::of(shape);
}

} // namespace tightrope

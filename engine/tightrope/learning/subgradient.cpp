#include <tightrope/learning/subgradient.h>

#include <tightrope/core/parallel.h>
#include <tightrope/structured/outputs/proposals.h>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tightrope {
namespace {

Eigen::Map<Eigen::VectorXd> asVector(std::vector<double>& values) {
    return {values.data(), std::ssize(values)};
}

/// A pass is as long as if each example were written out as often as its weight says, within
/// these multiples of the number of examples.
int passLength(const DescentOptions& options) {
    constexpr double longest = 8;
    const std::vector<double>& weights = options.exampleWeights;
    const double total = std::round(std::accumulate(weights.begin(), weights.end(), 0.0));
    return static_cast<int>(std::clamp(total, 1.0 * options.examples, longest * options.examples));
}

/// The example of each step of a pass, before shuffling, by systematic sampling. Visiting a heavy
/// example more often keeps the steps as small as they are without weights.
std::vector<int> examplesOfPass(const DescentOptions& options, int length, std::uint64_t pass) {
    const std::vector<double> weights = relativeWeights(options.exampleWeights, options.examples);
    // Away from 0 and 1, so that rounding never moves a step between whole weights.
    const double offset = std::clamp(Random(options.seed, pass, 0x5fe).uniform(), 1e-4, 1 - 1e-4);
    std::vector<int> examples;
    double reached = 0;
    for (int example = 0; example < options.examples; ++example) {
        reached += weights[example] * length / options.examples;
        while (static_cast<double>(examples.size()) + offset < reached) {
            examples.push_back(example);
        }
    }
    examples.resize(length, options.examples - 1);
    return examples;
}

/// The weights are kept as scale_ times values_, so that shrinking them costs nothing.
class StochasticDescent final : public Trainer {
public:
    StochasticDescent(SubgradientSource source, DescentOptions options)
        : source_(std::move(source)), options_(std::move(options)),
          passLength_(passLength(options_)), values_(std::move(options_.start)), average_(values_),
          squares_(squaredNorm(values_)) {}

    void step(const RunControl& control) override {
        const int cursor = static_cast<int>(steps_ % passLength_);
        if (cursor == 0 || order_.empty()) {
            examples_ = examplesOfPass(options_, passLength_, steps_ / passLength_);
            order_.resize(passLength_);
            std::iota(order_.begin(), order_.end(), 0);
            Random(options_.seed, steps_ / passLength_, 0x5fd).shuffle(order_);
        }
        Random random(options_.seed, order_[cursor], steps_ + 0x10000);
        terms_.clear();
        source_(examples_[order_[cursor]], values_, scale_, squares_ * scale_ * scale_, random,
                control.nested(), terms_);
        if (control.shouldStop()) {
            return;
        }
        const double size =
            1 / (1 / options_.firstStep + options_.lambda * static_cast<double>(++steps_));
        scale_ *= std::max(1 - size * options_.lambda, 1e-9);
        for (const auto [index, slope] : terms_) {
            const double change = -size * slope / scale_;
            squares_ += change * (2 * values_[index] + change);
            values_[index] += change;
        }
        if (options_.radius && squares_ > 0) {
            scale_ = std::min(scale_, *options_.radius / std::sqrt(squares_));
        }
        // A snapshot costs a pass over the weights. Most of the change comes in the first steps.
        const bool snapshot = steps_ < 16 || steps_ % std::max(1, passLength_ / 64) == 0;
        if (snapshot || scale_ < 1e-30) {
            asVector(values_) *= std::exchange(scale_, 1);
            squares_ = squaredNorm(values_);
        }
        if (snapshot) {
            const double share = 4 / (static_cast<double>(++snapshots_) + 3);
            asVector(average_) += share * (asVector(values_) - asVector(average_));
        }
    }

    double passes() const override { return static_cast<double>(steps_) / passLength_; }
    std::vector<double> weights() const override { return average_; }

    void save(const StateWriter& state) const override { transfer(state, *this); }
    void load(const StateReader& state) override {
        const std::size_t dimension = values_.size();
        transfer(state, *this);
        StateReader::require(
            values_.size() == dimension && average_.size() == values_.size() && scale_ > 0 &&
            scale_ <= 1 && std::isfinite(squares_ + squaredNorm(values_) + squaredNorm(average_)));
    }

private:
    static void transfer(const auto& state, auto& self) {
        state("steps", self.steps_);
        state("snapshots", self.snapshots_);
        state("scale", self.scale_);
        state("squares", self.squares_);
        state("values", self.values_);
        state("average", self.average_);
    }

    SubgradientSource source_;
    DescentOptions options_;
    int passLength_;
    std::vector<int> examples_; ///< Of this pass.
    std::vector<int> order_;    ///< Places in `examples_`.
    std::vector<Feature> terms_;

    std::vector<double> values_;
    std::vector<double> average_;
    double squares_; ///< Of values_.
    double scale_ = 1;
    std::uint64_t steps_ = 0;
    std::uint64_t snapshots_ = 0;
};

class BatchDescent final : public Trainer {
public:
    BatchDescent(SubgradientSource source, DescentOptions options)
        : source_(std::move(source)), options_(std::move(options)), weights_(options_.start),
          terms_(options_.examples) {}

    void step(const RunControl& control) override {
        const RunControl nested = control.nested();
        const double squares = squaredNorm(weights_);
        parallelFor(options_.examples, control.threadCount(), [&](int example, int /*worker*/) {
            Random random(options_.seed, example, steps_ + 0x10000);
            terms_[example].clear();
            if (!nested.shouldStop()) {
                source_(example, weights_, 1, squares, random, nested, terms_[example]);
            }
        });
        if (control.shouldStop()) {
            return;
        }
        const double size = options_.firstStep / std::sqrt(static_cast<double>(++steps_));
        asVector(weights_) *= std::max(0.0, 1 - size * options_.lambda);
        const auto importance = relativeWeights(options_.exampleWeights, options_.examples);
        for (int example = 0; example < options_.examples; ++example) {
            for (const auto [index, slope] : terms_[example]) {
                weights_[index] -= importance[example] * size * slope / options_.examples;
            }
        }
    }

    double passes() const override { return static_cast<double>(steps_); }
    std::vector<double> weights() const override { return weights_; }

    void save(const StateWriter& state) const override { transfer(state, *this); }
    void load(const StateReader& state) override {
        transfer(state, *this);
        StateReader::require(weights_.size() == options_.start.size() &&
                             std::isfinite(squaredNorm(weights_)));
    }

private:
    static void transfer(const auto& state, auto& self) {
        state("steps", self.steps_);
        state("weights", self.weights_);
    }

    SubgradientSource source_;
    DescentOptions options_;
    std::vector<double> weights_;
    std::vector<std::vector<Feature>> terms_;
    std::uint64_t steps_ = 0;
};

} // namespace

SubgradientSource hingeSubgradients(const GraphSet& graphs, Inference inference) {
    return [&graphs, oracle = std::make_shared<Oracle>(graphs, inference), direction = Direction()](
               int example, Weights weights, double scale, double /*squaredNorm*/,
               Random& /*random*/, const RunControl& control, std::vector<Feature>& terms) mutable {
        if (oracle->hinge(example, weights, graphs.labels(example), control, &direction, scale)) {
            graphs.listFeatures(example, direction.coordinates, direction.amounts, terms);
        }
    };
}

SubgradientSource outputSubgradients(const OutputSet& outputs, const OutputObjective& objective,
                                     ProposalCount proposals) {
    return [&outputs, objective, proposals = std::move(proposals)](
               int example, Weights weights, double scale, double squares, Random& random,
               const RunControl& control, std::vector<Feature>& terms) {
        const auto space = outputs.space(example, weights, scale);
        const Output& truth = outputs.truth(example);
        const Violation worst =
            proposals ? worstProposal(*space, truth,
                                      drawProposals(*space, proposals(squares), random, control),
                                      objective)
                      : space->mostViolating(objective, control);
        if (worst.hinge > 0) {
            const double slope = objective.slope(space->distortion(worst.output));
            space->listFeatures(worst.output, slope, terms);
            space->listFeatures(truth, -slope, terms);
        }
    };
}

std::unique_ptr<Trainer> makeStochasticDescent(SubgradientSource source, DescentOptions options) {
    return std::make_unique<StochasticDescent>(std::move(source), std::move(options));
}

std::unique_ptr<Trainer> makeBatchDescent(SubgradientSource source, DescentOptions options) {
    return std::make_unique<BatchDescent>(std::move(source), std::move(options));
}

} // namespace tightrope

// Subgradient descent on the regularised hinge, for three trainers that differ in how they find an
// example's most violating answer: over a polytope (Ratliff, Bagnell and Zinkevich, 2007), over all
// outputs, or over random ones (Honorio and Jaakkola, 2016). The stochastic steps follow Pegasos
// (Shalev-Shwartz et al., 2007), with polynomial-decay averaging (Shamir and Zhang, 2013).

#include <tightrope/core/parallel.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/learning/tasks/task.h>
#include <tightrope/structured/loss.h>
#include <tightrope/structured/outputs/proposals.h>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tightrope {
namespace {

/// Appends a subgradient of one example's hinge at the weights times `scale`, whose squared norm is
/// given. What it appends after a stop is ignored.
using SubgradientSource =
    std::function<void(int example, Weights weights, double scale, double squaredNorm, Random&,
                       const RunControl&, std::vector<Feature>& terms)>;

Eigen::Map<Eigen::VectorXd> asVector(std::vector<double>& values) {
    return {values.data(), std::ssize(values)};
}

/// A pass is as long as if each example were written out as often as its weight says, within
/// these multiples of the number of examples.
int passLength(const std::vector<double>& weights) {
    constexpr double longest = 8;
    const auto examples = static_cast<double>(weights.size());
    const double total = std::round(std::accumulate(weights.begin(), weights.end(), 0.0));
    return static_cast<int>(std::clamp(total, examples, longest * examples));
}

/// The example of each step of a pass, before shuffling, by systematic sampling. Visiting a heavy
/// example more often keeps the steps as small as they are without weights.
std::vector<int> examplesOfPass(const TrainingProblem& problem, int length, std::uint64_t pass) {
    const std::vector<double> weights = problem.relativeWeights();
    const int count = problem.examples.size();
    // Away from 0 and 1, so that rounding never moves a step between whole weights.
    const double offset =
        std::clamp(Random(problem.settings.seed, pass, 0x5fe).uniform(), 1e-4, 1 - 1e-4);
    std::vector<int> examples;
    double reached = 0;
    for (int example = 0; example < count; ++example) {
        reached += weights[example] * length / count;
        while (static_cast<double>(examples.size()) + offset < reached) {
            examples.push_back(example);
        }
    }
    examples.resize(length, count - 1);
    return examples;
}

/// One example a step, of size 1 / (1 / firstStep + lambda t). Its result is a running mean of the
/// weights that favours the latest. They are kept as scale_ times values_, so that shrinking them
/// costs nothing.
class StochasticDescent final : public Trainer {
public:
    StochasticDescent(SubgradientSource source, const TrainingProblem& problem,
                      std::optional<double> radius)
        : source_(std::move(source)), problem_(problem),
          firstStep_(problem.task.firstStep(problem)), radius_(radius),
          passLength_(passLength(problem.exampleWeights)), values_(problem.startingWeights()),
          average_(values_), squares_(squaredNorm(values_)) {}

    void step(const RunControl& control) override {
        const int cursor = static_cast<int>(steps_ % passLength_);
        if (cursor == 0 || order_.empty()) {
            examples_ = examplesOfPass(problem_, passLength_, steps_ / passLength_);
            order_.resize(passLength_);
            std::iota(order_.begin(), order_.end(), 0);
            Random(problem_.settings.seed, steps_ / passLength_, 0x5fd).shuffle(order_);
        }
        Random random(problem_.settings.seed, order_[cursor], steps_ + 0x10000);
        terms_.clear();
        source_(examples_[order_[cursor]], values_, scale_, squares_ * scale_ * scale_, random,
                control.nested(), terms_);
        if (control.shouldStop()) {
            return;
        }
        const double size =
            1 / (1 / firstStep_ + problem_.settings.lambda * static_cast<double>(++steps_));
        scale_ *= std::max(1 - size * problem_.settings.lambda, 1e-9);
        for (const auto [index, slope] : terms_) {
            const double change = -size * slope / scale_;
            squares_ += change * (2 * values_[index] + change);
            values_[index] += change;
        }
        if (radius_ && squares_ > 0) {
            scale_ = std::min(scale_, *radius_ / std::sqrt(squares_));
        }
        // Updating the mean costs a pass over the weights, so it is done at each of the first 16
        // steps, which change most, and then 64 times a pass.
        const bool snapshot = steps_ < 16 || steps_ % std::max(1, passLength_ / 64) == 0;
        if (snapshot || scale_ < 1e-30) { // Before the scale can underflow.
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
    TrainingProblem problem_;
    double firstStep_;
    std::optional<double> radius_; ///< The weights are projected onto this ball.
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

/// All examples a step, in parallel, of size firstStep / sqrt(t). Its result is the latest weights.
class BatchDescent final : public Trainer {
public:
    BatchDescent(SubgradientSource source, const TrainingProblem& problem)
        : source_(std::move(source)), problem_(problem),
          firstStep_(problem.task.firstStep(problem)), weights_(problem.startingWeights()),
          terms_(problem.examples.size()) {}

    void step(const RunControl& control) override {
        const RunControl nested = control.nested();
        const double squares = squaredNorm(weights_);
        parallelFor(problem_.examples.size(), control.threadCount(),
                    [&](int example, int /*worker*/) {
                        Random random(problem_.settings.seed, example, steps_ + 0x10000);
                        terms_[example].clear();
                        if (!nested.shouldStop()) {
                            source_(example, weights_, 1, squares, random, nested, terms_[example]);
                        }
                    });
        if (control.shouldStop()) {
            return;
        }
        const double size = firstStep_ / std::sqrt(static_cast<double>(++steps_));
        asVector(weights_) *= std::max(0.0, 1 - size * problem_.settings.lambda);
        const auto importance = problem_.relativeWeights();
        for (int example = 0; example < problem_.examples.size(); ++example) {
            for (const auto [index, slope] : terms_[example]) {
                weights_[index] -= importance[example] * size * slope / problem_.examples.size();
            }
        }
    }

    double passes() const override { return static_cast<double>(steps_); }
    std::vector<double> weights() const override { return weights_; }

    void save(const StateWriter& state) const override { transfer(state, *this); }
    void load(const StateReader& state) override {
        transfer(state, *this);
        StateReader::require(weights_.size() ==
                                 static_cast<std::size_t>(problem_.examples.dimension()) &&
                             std::isfinite(squaredNorm(weights_)));
    }

private:
    static void transfer(const auto& state, auto& self) {
        state("steps", self.steps_);
        state("weights", self.weights_);
    }

    SubgradientSource source_;
    TrainingProblem problem_;
    double firstStep_;
    std::vector<double> weights_;
    std::vector<std::vector<Feature>> terms_;
    std::uint64_t steps_ = 0;
};

std::unique_ptr<Trainer> descendOnPolytope(const TrainingProblem& problem) {
    const GraphSet& graphs = problem.examples.graphs();
    // An example that costs weight more is visited more often, and every step bears their mean.
    TrainingProblem sampled = problem;
    double meanCost = 1;
    double hingeAtZero = 0;
    if (graphs.costs() != nullptr) {
        const std::vector<double> weights = problem.hingeWeights();
        meanCost = std::accumulate(weights.begin(), weights.end(), 0.0) / graphs.size();
        for (int example = 0; example < graphs.size(); ++example) {
            const Loss loss(graphs.labels(example), graphs.costs());
            sampled.exampleWeights[example] *= loss.weight() / meanCost;
            hingeAtZero +=
                weights[example] / loss.weight() * loss.meanDearestCost() / graphs.size();
        }
    }
    auto source = [&graphs, meanCost,
                   oracle = std::make_shared<Oracle>(graphs, problem.settings.inference),
                   direction = Direction()](int example, Weights weights, double scale,
                                            double /*squaredNorm*/, Random& /*random*/,
                                            const RunControl& control,
                                            std::vector<Feature>& terms) mutable {
        if (oracle->hinge(example, weights, graphs.labels(example), control, &direction, scale)) {
            for (double& amount : direction.amounts) {
                amount *= meanCost;
            }
            graphs.listFeatures(example, direction.coordinates, direction.amounts, terms);
        }
    };
    // This ball holds the optimum. Unless costs widen it, it is the one that the bounds assume.
    const double radius =
        std::sqrt(std::max(1.0, hingeAtZero)) / std::sqrt(problem.settings.lambda);
    return std::make_unique<StochasticDescent>(std::move(source), sampled, radius);
}

std::unique_ptr<Trainer> descendOnOutputs(const TrainingProblem& problem) {
    const auto source = [&outputs = problem.examples, &settings = problem.settings,
                         &facts = problem.facts](int example, Weights weights, double scale,
                                                 double squares, Random& random,
                                                 const RunControl& control,
                                                 std::vector<Feature>& terms) {
        const auto space = outputs.space(example, weights, scale);
        // Completing latent labels anew at each step alternates that with the hinge.
        const Output& truth = space->truth();
        const OutputObjective& objective = settings.objective;
        const Violation worst =
            settings.trainer->searchesAllOutputs
                ? space->mostViolating(objective, control)
                : worstProposal(*space, truth,
                                drawProposals(*space, proposalCount(settings, facts, squares),
                                              random, control),
                                objective);
        if (worst.hinge > 0) {
            const double slope = objective.slope(space->distortion(worst.output));
            space->listFeatures(worst.output, slope, terms);
            space->listFeatures(truth, -slope, terms);
        }
    };
    if (problem.task.traits.descendsInBatches) {
        return std::make_unique<BatchDescent>(source, problem);
    }
    return std::make_unique<StochasticDescent>(source, problem, std::nullopt);
}

} // namespace

TrainerEntry subgradientTrainer() {
    return {.name = "subgradient", .startsFast = true, .make = descendOnPolytope};
}

TrainerEntry maxAllTrainer() {
    return {
        .name = "max-all", .onOutputs = true, .searchesAllOutputs = true, .make = descendOnOutputs};
}

TrainerEntry maxRandomTrainer() {
    return {.name = "max-random", .onOutputs = true, .make = descendOnOutputs};
}

} // namespace tightrope

#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/structured/synthetic.h>

#include <Eigen/Core>
#include <fmt/format.h>

#include <malloc.h>

namespace tightrope::bench {
namespace {

/// Block-coordinate Frank-Wolfe as published: uniform sampling, a weight vector for each example,
/// exact line search, and the gap checked every ten passes. Each example warm-starts GLPK.
class TextbookFrankWolfe {
public:
    TextbookFrankWolfe(const GraphSet& graphs, double lambda)
        : graphs_(graphs), lambda_(lambda), oracle_(graphs, Inference::Relaxed),
          solver_(makeRelaxedSolver(graphs.coordinates(0), {"glpk"})), warm_(graphs.size()),
          blocks_(Eigen::MatrixXd::Zero(graphs.dimension(), graphs.size())),
          weights_(Eigen::VectorXd::Zero(graphs.dimension())),
          losses_(Eigen::VectorXd::Zero(graphs.size())) {}

    /// Returns the passes taken, without those that check the gap.
    int run(double gap) {
        Random random(0);
        for (int passes = 10;; passes += 10) {
            for (int step = 0; step < 10 * graphs_.size(); ++step) {
                update(random.below(graphs_.size()));
            }
            double primal = lambda_ / 2 * weights_.squaredNorm();
            const double dual = losses_.sum() - primal;
            for (int example = 0; example < graphs_.size(); ++example) {
                const double loss = findCorner(example);
                primal += loss - lambda_ * weights_.dot(corner_);
            }
            if (primal - dual <= gap * primal) {
                return passes;
            }
        }
    }

private:
    double findCorner(int example) {
        Problem problem =
            oracle_.load(example, {weights_.data(), weights_.data() + weights_.size()});
        const Assignment& truth = graphs_.labels(example);
        for (int variable = 0; variable < std::ssize(truth); ++variable) {
            problem.scores[problem.coordinates->variableOffset(variable) + truth[variable]] -=
                1.0 / std::ssize(truth);
        }
        oracle_.directionTo(solver_->solve(problem, {}, {.warm = &warm_[example]}).marginals,
                            direction_);
        corner_.setZero(weights_.size());
        graphs_.addFeatures(example, direction_.coordinates, direction_.amounts,
                            {corner_.data(), corner_.data() + corner_.size()});
        corner_ /= -lambda_ * graphs_.size();
        return direction_.loss / graphs_.size();
    }

    void update(int example) {
        const double loss = findCorner(example) - losses_[example];
        corner_ -= blocks_.col(example);
        const double curvature = std::max(lambda_ * corner_.squaredNorm(), 1e-300);
        const double step =
            std::clamp((loss - lambda_ * corner_.dot(weights_)) / curvature, 0.0, 1.0);
        blocks_.col(example) += step * corner_;
        weights_ += step * corner_;
        losses_[example] += step * loss;
    }

    const GraphSet& graphs_;
    double lambda_;
    Oracle oracle_;
    Direction direction_;
    std::unique_ptr<RelaxedSolver> solver_;
    std::vector<WarmStart> warm_;
    Eigen::MatrixXd blocks_;
    Eigen::VectorXd weights_;
    Eigen::VectorXd losses_;
    Eigen::VectorXd corner_;
};

struct TrainingCost {
    double seconds = 0; ///< Of the processor, on one thread.
    double passes = 0;
    double megabytes = 0; ///< What the encoded data and the trainer hold at the end.
};

double allocatedMegabytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

TrainingCost costOfTraining(const RunSpec& spec, const RunData& data) {
    TrainingCost cost;
    const double before = allocatedMegabytes();
    const PreparedRun run({spec}, {data.train});
    cost.seconds = cpuSeconds(
        [&] {
            const std::unique_ptr<Trainer> trainer = run.makeTrainer();
            const RunControl control{.threads = 1};
            while (!trainer->converged() && trainer->passes() < *run.spec.passes) {
                trainer->step(control);
            }
            cost.passes = trainer->passes();
            cost.megabytes = allocatedMegabytes() - before;
        },
        3);
    return cost;
}

/// Yeast if it is at hand, and otherwise generated data of its shape.
RunData yeastOrLike(const Settings& settings) {
    const auto train = settings.datasets / "yeast-train.arff.gz";
    RunData data = exists(train) ? importData(train, settings.datasets / "yeast-test.arff.gz").data
                                 : generateData("multi-label:14:103", {.examples = 1500});
    fmt::print("\nOn {}\n", std::filesystem::path(data.train->name).filename().string());
    return data;
}

void againstTextbook(const Settings& settings) {
    const RunData data = yeastOrLike(settings);
    const RunSpec spec{.scale = "standard", .lambda = 0.1};
    const PreparedRun run({spec}, data);
    int passes = 0;
    const double baseline =
        cpuSeconds([&] { passes = TextbookFrankWolfe(run.train.graphs(), 0.1).run(0.01); });
    const TrainingCost ours = costOfTraining(spec, data);
    const TrainingCost weaker = costOfTraining({.scale = "standard", .lambda = 0.01}, data);
    printTable(
        {{"To a 1% gap, one thread", "Passes", "Seconds", "Times faster"},
         {"textbook with GLPK, lambda 0.1", std::to_string(passes), fmt::format("{:.2f}", baseline),
          "1"},
         {"bcfw, lambda 0.1", fmt::format("{:.1f}", ours.passes),
          fmt::format("{:.3f}", ours.seconds), fmt::format("{:.0f}", baseline / ours.seconds)},
         {"bcfw, lambda 0.01", fmt::format("{:.1f}", weaker.passes),
          fmt::format("{:.3f}", weaker.seconds)}});
}

void costOfWatching(const Settings& settings) {
    const RunData data = yeastOrLike(settings);
    std::vector<std::vector<std::string>> rows{{"Two threads, least of 5", "Training alone, s",
                                                "Watched, s", "Cost", "Whole call, s", "Watched, s",
                                                "Cost"}};
    for (const double lambda : {0.1, 0.01}) {
        std::array<double, 2> training{1e9, 1e9};
        std::array<double, 2> whole = training;
        for (int trial = 0; trial < 10; ++trial) {
            const int watched = trial % 2;
            const Stopwatch stopwatch;
            const RunRecord record = train({{.scale = "standard", .lambda = lambda}}, data,
                                           {.threads = 2}, {.curves = watched == 1});
            whole[watched] = std::min(whole[watched], stopwatch.seconds());
            training[watched] =
                std::min(training[watched], record.checkpoints.back().figures.at("seconds"));
        }
        auto& row = rows.emplace_back(std::vector{fmt::format("lambda {}", lambda)});
        for (const auto& [plain, watched] : {training, whole}) {
            row.insert(row.end(), {fmt::format("{:.3f}", plain), fmt::format("{:.3f}", watched),
                                   fmt::format("{:.0f}%", 100 * (watched / plain - 1))});
        }
    }
    printTable(rows);
}

void growth(const Settings& /*settings*/) {
    std::vector<std::vector<std::string>> rows{
        {"Generated data, to a 1% gap", "Passes", "Seconds", "Seconds a pass", "Megabytes"}};
    std::vector<TrainingCost> costs;
    for (const auto& [labels, examples] : {std::pair(14, 1500), {14, 15'000}, {200, 100}}) {
        const RunData data =
            generateData(fmt::format("multi-label:{}:103", labels), {.examples = examples});
        const TrainingCost cost = costs.emplace_back(costOfTraining({}, data));
        rows.push_back({fmt::format("{} labels, {} examples", labels, examples),
                        fmt::format("{:.1f}", cost.passes), fmt::format("{:.2f}", cost.seconds),
                        fmt::format("{:.3f}", cost.seconds / cost.passes),
                        fmt::format("{:.1f}", cost.megabytes)});
    }
    rows.push_back({"ten times the examples, as a ratio", "", "",
                    fmt::format("{:.1f}", costs[1].seconds / costs[1].passes /
                                              (costs[0].seconds / costs[0].passes)),
                    fmt::format("{:.1f}", costs[1].megabytes / costs[0].megabytes)});
    printTable(rows);
}

const bool trainingRegistered = registerSuite("training", againstTextbook) &&
                                registerSuite("watching", costOfWatching) &&
                                registerSuite("training-growth", growth);

} // namespace
} // namespace tightrope::bench

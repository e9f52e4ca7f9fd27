#include <tightrope/experiment/run/weight_replay.h>

#include <tightrope/experiment/project/arrays.h>
#include <tightrope/experiment/run/prepared_run.h>

#include <cmath>

namespace tightrope {
namespace {

constexpr std::size_t mostReplayedBytes = 100'000'000;

bool areWeightsOf(const Checkpoint& checkpoint, Weights weights) {
    const std::optional<double> length = figure(checkpoint.figures, FigureId::WeightNorm);
    return length && std::abs(std::sqrt(squaredNorm(weights)) - *length) <= 1e-12 * *length;
}

} // namespace

WeightReplay::WeightReplay(std::shared_ptr<const PreparedRun> run) : run_(std::move(run)) {}

WeightReplay::~WeightReplay() = default;

bool WeightReplay::trainUntil(double passes, const RunControl& control) {
    while (trainer_->passes() < passes && !trainer_->converged()) {
        if (control.shouldStop()) {
            return false;
        }
        trainer_->step(control);
    }
    return true;
}

Checkpoint WeightReplay::restored(const RunRecord& record, int index, const RunControl& control) {
    Checkpoint wanted = record.checkpoints[index];
    const double goal = wanted.figures.at(FigureId::Passes);
    const std::scoped_lock lock(mutex_);
    if (const auto found = passed_.find(goal); found != passed_.end()) {
        wanted.weights = std::make_shared<const std::vector<double>>(decodeNumbers(found->second));
    }
    if (!wanted.weights && (!trainer_ || trainer_->passes() > goal)) {
        trainer_ = run_->makeTrainer();
    }
    for (int next = 0; next <= index && !wanted.weights; ++next) {
        const Checkpoint& checkpoint = record.checkpoints[next];
        const double passes = checkpoint.figures.at(FigureId::Passes);
        if (passes < trainer_->passes() || !checkpoint.measured()) {
            continue;
        }
        control.report(
            {.stage = "training again", .share = goal > 0 ? trainer_->passes() / goal : 0});
        if (!trainUntil(passes, control)) {
            break;
        }
        std::vector<double> weights = trainer_->weights();
        if (!areWeightsOf(checkpoint, weights)) {
            trainer_.reset();
            break;
        }
        if (!checkpoint.weights && passedBytes_ < mostReplayedBytes && !passed_.contains(passes)) {
            passedBytes_ += (passed_[passes] = encodeNumbers(weights)).size();
        }
        if (next == index) {
            wanted.weights = std::make_shared<const std::vector<double>>(std::move(weights));
        }
    }
    return wanted;
}

} // namespace tightrope

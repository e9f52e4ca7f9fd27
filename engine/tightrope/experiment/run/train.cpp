// Drives a trainer. It steps on the calling thread, hands each checkpoint to a Watcher to be
// measured, saves as it goes, and measures the last weights on every example.

#include <tightrope/experiment/run/train.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/watcher.h>
#include <tightrope/experiment/tuning/cross_validation.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

using Extent = Measurement::Extent;

constexpr int referenceJob = -1;
constexpr double secondsBetweenUpdates = 0.03;
constexpr double secondsBetweenSaves = 3;
/// The largest share of a time limit that is kept back for measuring.
constexpr double mostKeptBack = 0.7;
/// Beyond this many weights in all, only every few checkpoints keep theirs.
constexpr double mostKeptWeights = 1.5e6;
/// How long after a stop or a deadline the weights may still be measured.
constexpr std::chrono::milliseconds measuringGrace(600);
/// The same, counted from now, for when a step overran the deadline.
constexpr std::chrono::milliseconds shortestGrace(150);

std::optional<Figures> measureReferences(const PreparedRun& run, const RunControl& control) {
    Figures references;
    std::vector<double> weights = randomWeights(run.settings, run.dimension(), 1, control);
    const auto measureAs = [&](Reference reference) {
        Measurement measurement(run, weights, Extent::Reference);
        measurement.measure(Depth::Full, control);
        const Figures found = measurement.figures();
        for (const FigureInfo& info : figureCatalogue()) {
            if (const auto value = figure(found, {Split::Train, info.id})) {
                references[{reference, info.id}] = *value;
            }
        }
    };
    measureAs(Reference::Random);
    if (run.task.balance(run.map, weights)) {
        measureAs(Reference::Balanced);
    }
    return control.shouldStop() ? std::nullopt : std::optional(references);
}

/// One call of train(), from a start or a resumption to the end or a stop.
class TrainingSession {
public:
    TrainingSession(RunRecord record, PreparedRun run, const RunData& data,
                    const RunControl& control, const RunHooks& hooks)
        : record_(std::move(record)), data_(data), control_(control), hooks_(hooks),
          run_(std::move(run)), trainer_(run_.makeTrainer()), watcher_(std::in_place, control) {}

    RunRecord run() && {
        if (const std::string* state = record_.findBlob(blob::resume)) {
            resume(StateReader(*state));
        } else {
            begin();
        }
        save();
        for (int index = 0; index < std::ssize(record_.checkpoints); ++index) {
            watch(index);
        }
        advance();
        conclude();
        save();
        notify();
        return std::move(record_);
    }

private:
    bool trained() const {
        return trainer_->converged() || trainer_->passes() >= run_.settings.passes;
    }
    bool wantsCheckpoint() const {
        return hooks_.curves && std::ssize(record_.checkpoints) + 1 < run_.spec.checkpoints;
    }

    void begin() {
        record_.spec = run_.spec;
        record_.dataDigest = run_.dataDigest;
        record_.facts = run_.facts;
        record_.facts.merge(majorityBaseline(run_));
        record_.checkpoints.clear();
        storeHashes(record_, blob::inputs, run_.train.inputs);
        storeHashes(record_, blob::otherInputs, otherInputs(data_, run_.map, run_.train.inputs));
        // The curves start after one example, or else after four, within 1/64 to 1/4 of a pass.
        nextCheckpoint_ = run_.settings.trainer->startsFast
                              ? 1.0 / run_.train.size()
                              : std::clamp(4.0 / run_.train.size(), 1.0 / 64, 1.0 / 4);
        // Weights of zero tie every assignment, which says nothing about an untrained model.
        if (wantsCheckpoint() && !run_.settings.start.isDefault() &&
            squaredNorm(trainer_->weights()) > 0) {
            record_.checkpoints.push_back(snapshot());
        }
    }

    void resume(const StateReader& state) {
        std::uint64_t checkpoints = 0;
        state("seconds", seconds_);
        state("next_checkpoint", nextCheckpoint_);
        state("checkpoints", checkpoints);
        StateReader::require(std::isfinite(seconds_) && nextCheckpoint_ > 0 &&
                             checkpoints <= record_.checkpoints.size());
        trainer_->load(state.group("trainer"));
        state.finish();
        record_.checkpoints.resize(checkpoints); // Later ones will be made again.
    }

    /// The record names only the features that predict() needs, with the latest weights that it
    /// has.
    void storeFeatureMap() {
        std::shared_ptr<const std::vector<double>> latest;
        for (const Checkpoint& checkpoint : record_.checkpoints) {
            latest = checkpoint.weights ? checkpoint.weights : latest;
        }
        if (!mapStoredFor_ || *mapStoredFor_ != latest) {
            mapStoredFor_ = latest;
            FeatureMap map = run_.map;
            run_.task.forgetUnusedText(map, latest ? Weights(*latest) : Weights());
            record_.blobs[blob::featureMap] = std::make_shared<const std::string>(map.toBytes());
        }
    }

    void save() {
        storeFeatureMap();
        if (record_.finished()) {
            record_.blobs.erase(blob::resume);
        } else if (hooks_.onSave || (hooks_.resumable && !watcher_)) {
            const auto lasting =
                std::ranges::count_if(record_.checkpoints, [](const Checkpoint& checkpoint) {
                    return !checkpoint.state.provisional;
                });
            const StateWriter state;
            state("seconds", seconds_);
            state("next_checkpoint", nextCheckpoint_);
            state("checkpoints", static_cast<std::uint64_t>(lasting));
            trainer_->save(state.group("trainer"));
            record_.blobs[blob::resume] = std::make_shared<const std::string>(state.takeBytes());
        }
        if (hooks_.onSave) {
            const Stopwatch saving;
            hooks_.onSave(record_);
            saveSeconds_ = saving.seconds();
        }
    }

    void notify() {
        if (hooks_.onUpdate) {
            storeFeatureMap();
            hooks_.onUpdate(record_);
        }
    }

    Checkpoint snapshot() const {
        Checkpoint checkpoint{.weights =
                                  std::make_shared<const std::vector<double>>(trainer_->weights())};
        checkpoint.figures[FigureId::Passes] = trainer_->passes();
        checkpoint.figures[FigureId::Seconds] = seconds_;
        if (!std::isfinite(squaredNorm(*checkpoint.weights))) {
            throw Error("the weights overflowed; scale the features, or raise lambda",
                        Error::Kind::Failure);
        }
        if (const std::optional<double> dual = trainer_->dual()) {
            checkpoint.figures[FigureId::Dual] = *dual;
        }
        return checkpoint;
    }

    void watch(int index) {
        if (!record_.checkpoints[index].measured()) {
            watcher_->submit(
                index, [this, checkpoint = record_.checkpoints[index]](const RunControl& control) {
                    Measurement measurement(run_, weightsOf(checkpoint, run_.dimension()),
                                            Extent::Sampled);
                    return measurement.measure(Depth::Full, control)
                               ? std::optional(measurement.figures())
                               : std::nullopt;
                });
        }
        if (index == 0 && !record_.facts.has({Reference::Random, FigureId::Measured})) {
            watcher_->submit(referenceJob, [this](const RunControl& control) {
                return measureReferences(run_, control);
            });
        }
    }

    /// The remaining checkpoints are spread geometrically up to the last pass.
    void addCheckpoint() {
        record_.checkpoints.push_back(snapshot());
        const auto remaining =
            static_cast<double>(run_.spec.checkpoints - std::ssize(record_.checkpoints));
        nextCheckpoint_ =
            trainer_->passes() * std::pow(run_.settings.passes / trainer_->passes(), 1 / remaining);
        watch(static_cast<int>(record_.checkpoints.size()) - 1);
    }

    static void enter(Checkpoint& checkpoint, Figures figures) {
        checkpoint.state.measured = !figures.empty();
        checkpoint.figures.merge(figures);
        const auto primal = figure(checkpoint.figures, FigureId::Primal);
        if (const auto dual = figure(checkpoint.figures, FigureId::Dual); primal && dual) {
            checkpoint.figures[FigureId::Gap] =
                *primal > 0 ? std::max(0.0, 1 - *dual / *primal) : 0;
        }
    }

    void collect() {
        std::vector<Watcher::Result> results = watcher_->takeResults();
        for (Watcher::Result& result : results) {
            if (result.id == referenceJob) {
                record_.facts.merge(result.figures);
            } else {
                enter(record_.checkpoints[result.id], std::move(result.figures));
            }
        }
        thinWeights();
        if (!results.empty()) {
            notify();
        }
    }

    /// Drops the weights of all but every few measured checkpoints of a large model.
    void thinWeights() {
        const int stride = static_cast<int>(std::ceil(static_cast<double>(run_.spec.checkpoints) *
                                                      run_.dimension() / mostKeptWeights));
        for (int index = 0; stride > 1 && index + 1 < std::ssize(record_.checkpoints); ++index) {
            if (index % stride != 0 && record_.checkpoints[index].measured()) {
                record_.checkpoints[index].weights = nullptr;
            }
        }
    }

    /// Saving takes a tenth of the time at most.
    void saveIfDue() {
        if (hooks_.onSave && clock_.seconds() >= nextSave_) {
            save();
            nextSave_ = clock_.seconds() + std::max(secondsBetweenSaves, 10 * saveSeconds_);
        }
    }

    /// Stops early enough before a deadline for a quick measurement: two solves for each example.
    RunControl trainingControl(double sessionSeconds, double sessionPasses) const {
        RunControl limited = control_;
        if (control_.deadline) {
            const double budget =
                std::chrono::duration<double>(*control_.deadline - started_).count();
            const double passes =
                2.0 * (run_.train.size() + run_.size(Split::Test)) / run_.train.size();
            const double needed = sessionPasses > 0 ? passes * sessionSeconds / sessionPasses : 0;
            *limited.deadline -= std::chrono::duration_cast<RunControl::Clock::duration>(
                std::chrono::duration<double>(
                    std::min(needed, mostKeptBack * std::max(budget, 0.0))));
        }
        return limited;
    }

    void advance() {
        const double secondsBefore = seconds_;
        const double passesBefore = trainer_->passes();
        while (!trained()) {
            const RunControl limited =
                trainingControl(seconds_ - secondsBefore, trainer_->passes() - passesBefore);
            if (limited.shouldStop()) {
                return;
            }
            const auto due = [&] {
                return trainer_->passes() >= nextCheckpoint_ && wantsCheckpoint();
            };
            const Stopwatch stretch;
            do {
                trainer_->step(limited);
            } while (!trained() && !due() && stretch.seconds() < secondsBetweenUpdates &&
                     !limited.shouldStop());
            seconds_ += stretch.seconds();
            if (due() && !trained()) {
                addCheckpoint();
            }
            // Each checkpoint that waits holds its weights, so a large model lets none pile up.
            const bool waits = control_.threadCount() == 1 || run_.dimension() > mostKeptWeights;
            while (waits && !limited.shouldStop() && watcher_->help(limited)) {
            }
            collect();
            saveIfDue();
            control_.report({.stage = "training",
                             .share = std::min(1.0, trainer_->passes() / run_.settings.passes)});
        }
    }

    /// Lets the curves catch up with a trainer that has finished. False if it was stopped first.
    bool catchUp(const RunControl& control) {
        RunControl helper = control.nested();
        for (bool more = true; more && !control.shouldStop();) {
            control_.report({.stage = "measuring"});
            more = watcher_->help(helper);
            collect();
            saveIfDue();
        }
        return !control.shouldStop();
    }

    /// The figures of the final weights, and whether nothing was left out for lack of time.
    std::pair<Figures, bool> measureLast(Weights weights) const {
        control_.report({.stage = "measuring"});
        Measurement measurement(run_, weights, Extent::Whole);
        RunControl grace{.stop = hooks_.measureWhenStopped ? std::stop_token() : control_.stop,
                         .threads = control_.threads};
        const bool timed = control_.deadline && !control_.stop.stop_requested();
        if (timed) {
            grace.deadline = std::max(*control_.deadline + measuringGrace,
                                      RunControl::Clock::now() + shortestGrace);
            measurement.measure(Depth::Quick, grace);
        }
        if (!control_.shouldStop() && measurement.measure(Depth::Full, control_)) {
            return {measurement.figures(), true};
        }
        if (grace.stop.stop_requested()) {
            return {};
        }
        if (!timed) {
            grace.deadline = RunControl::Clock::now() + measuringGrace;
            measurement.measure(Depth::Quick, grace);
        }
        return {measurement.figures(), false};
    }

    void markProvisional(Checkpoint& last) {
        last.state.provisional = true;
        last.state.interrupted = hooks_.curves && control_.stop.stop_requested() && !trained();
        last.state.look = last.figures.has({Split::Test, FigureId::Measured}) ? ++record_.looks : 0;
        // The manual lists these among the figures, for those who read them by name.
        last.figures[FigureId::Provisional] = 1;
        if (last.state.interrupted) {
            last.figures[FigureId::Interrupted] = 1;
        }
    }

    void conclude() {
        const bool caughtUp = trained() && catchUp(trainingControl(seconds_, trainer_->passes()));
        collect();
        watcher_.reset();
        Checkpoint last = snapshot();
        auto [figures, whole] = measureLast(*last.weights);
        enter(last, std::move(figures));
        if (caughtUp && whole) {
            record_.status = trainer_->converged() ? RunStatus::Converged : RunStatus::Completed;
        } else {
            markProvisional(last);
        }
        record_.checkpoints.push_back(std::move(last));
        thinWeights();
    }

    RunRecord record_;
    const RunData& data_;
    const RunControl& control_;
    const RunHooks& hooks_;
    const Stopwatch clock_;
    const PreparedRun run_;
    const RunControl::Clock::time_point started_ = RunControl::Clock::now();
    std::unique_ptr<Trainer> trainer_;
    std::optional<Watcher> watcher_;
    std::optional<std::shared_ptr<const std::vector<double>>> mapStoredFor_;

    double seconds_ = 0;        ///< Of training alone, over all sessions.
    double nextCheckpoint_ = 0; ///< In passes.
    double nextSave_ = 0.5;
    double saveSeconds_ = 0;
};

} // namespace

RunRecord train(RunRecord record, const RunData& data, const RunControl& control,
                const RunHooks& hooks) {
    if (data.train && needsRecount(record)) {
        recountHeldOut(record, data);
    }
    if (record.finished()) {
        return record;
    }
    if (!data.train) {
        throw Error("there is no training data");
    }
    if (isTuned(record.spec) && !record.started() && !tune(record, data, control, hooks)) {
        return record;
    }
    std::optional<PreparedRun> run;
    try {
        run.emplace(record, data, StopCheck(control));
    } catch (const PreparationStopped&) {
        return record;
    }
    requireMemoryToTrain(*run, control.threadCount(), hooks.onSave != nullptr);
    return TrainingSession(std::move(record), std::move(*run), data, control, hooks).run();
}

} // namespace tightrope

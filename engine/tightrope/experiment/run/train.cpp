#include <tightrope/experiment/run/train.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/watcher.h>
#include <tightrope/structured/unused_names.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

using Extent = Measurement::Extent;

constexpr int referenceJob = -1;
constexpr double secondsBetweenLooks = 0.03;
constexpr double secondsBetweenSaves = 3;
/// Beyond this many weights in all, only every few checkpoints keep theirs.
constexpr double mostKeptWeights = 1.5e6;
/// How long after a stop or a deadline the weights may still be measured.
constexpr std::chrono::milliseconds measuringGrace(600);
/// The same, counted from now, for when a step overran the deadline.
constexpr std::chrono::milliseconds shortestGrace(150);

std::optional<Figures> measureReferences(const PreparedRun& run, const RunControl& control) {
    Figures references;
    std::vector<double> weights = run.randomWeights(1, control);
    const auto measureAs = [&](const std::string& prefix) {
        Measurement measurement(run, weights, Extent::Reference);
        measurement.measure(Depth::Full, control);
        for (const auto& [name, value] : measurement.figures()) {
            references[prefix + name.substr(name.find('.'))] = value;
        }
    };
    measureAs("random");
    if (run.encoding.kind == DataKind::MultiLabel && run.encoding.structure == Structure::Full) {
        const int width = run.encoding.nodes.size() + 1;
        for (double& weight : std::span(weights).first(run.encoding.labelNames.size() * width)) {
            weight /= std::sqrt(width);
        }
        measureAs("balanced");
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
        if (record_.blobs.contains("resume")) {
            resume();
        } else {
            const Hashes chosenOn = storedHashes(record_, "chosen-on");
            begin();
            storeHashes(record_, "other-inputs",
                        otherInputs(data_, run_.encoding, run_.train.inputs));
            if (!chosenOn.empty()) {
                storeHashes(record_, "chosen-on", chosenOn);
            }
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
        return trainer_->converged() || trainer_->passes() >= *run_.spec.passes;
    }
    bool wantsCheckpoint() const {
        return hooks_.curves && std::ssize(record_.checkpoints) + 1 < run_.spec.checkpoints;
    }

    void begin() {
        record_ = {.spec = run_.spec, .dataDigest = run_.dataDigest, .facts = run_.facts};
        storeHashes(record_, "inputs", run_.train.inputs);
        // Subgradient steps are at their largest first, so their curve starts after one example.
        nextCheckpoint_ = run_.spec.trainer == "subgradient"
                              ? 1.0 / run_.train.size()
                              : std::clamp(4.0 / run_.train.size(), 1.0 / 64, 1.0 / 4);
        // Weights of zero tie every assignment, which says nothing about an untrained model.
        if (wantsCheckpoint() && run_.spec.start != "zero" &&
            squaredNorm(trainer_->weights()) > 0) {
            record_.checkpoints.push_back(snapshot());
        }
    }

    void resume() {
        const StateReader state(*record_.blobs.at("resume"));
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
    void storeEncoding() {
        std::shared_ptr<const std::vector<double>> latest;
        for (const Checkpoint& checkpoint : record_.checkpoints) {
            latest = checkpoint.weights ? checkpoint.weights : latest;
        }
        if (!encodedFor_ || *encodedFor_ != latest) {
            encodedFor_ = latest;
            record_.blobs["encoding"] = std::make_shared<const std::string>(
                withoutUnusedNames(run_.encoding, latest ? Weights(*latest) : Weights()).toBytes());
        }
    }

    void save() {
        storeEncoding();
        if (record_.finished()) {
            record_.blobs.erase("resume");
        } else if (hooks_.onSave || (hooks_.resumable && !watcher_)) {
            const auto lasting =
                std::ranges::count_if(record_.checkpoints, [](const Checkpoint& checkpoint) {
                    return !checkpoint.figures.contains("provisional");
                });
            const StateWriter state;
            state("seconds", seconds_);
            state("next_checkpoint", nextCheckpoint_);
            state("checkpoints", static_cast<std::uint64_t>(lasting));
            trainer_->save(state.group("trainer"));
            record_.blobs["resume"] = std::make_shared<const std::string>(state.takeBytes());
        }
        if (hooks_.onSave) {
            const Stopwatch saving;
            hooks_.onSave(record_);
            saveSeconds_ = saving.seconds();
        }
    }

    void notify() {
        if (hooks_.onUpdate) {
            storeEncoding();
            hooks_.onUpdate(record_);
        }
    }

    Checkpoint snapshot() const {
        Checkpoint checkpoint{{{"passes", trainer_->passes()}, {"seconds", seconds_}},
                              std::make_shared<const std::vector<double>>(trainer_->weights())};
        if (!std::isfinite(squaredNorm(*checkpoint.weights))) {
            throw Error("the weights overflowed; scale the features, or raise lambda",
                        Error::Kind::Failure);
        }
        if (const std::optional<double> dual = trainer_->dual()) {
            checkpoint.figures["dual"] = *dual;
        }
        return checkpoint;
    }

    void watch(int index) {
        if (!record_.checkpoints[index].measured()) {
            watcher_->submit(
                index, [this, checkpoint = record_.checkpoints[index]](const RunControl& control) {
                    Measurement measurement(run_, weightsOf(checkpoint, run_.train.dimension()),
                                            Extent::Sampled);
                    return measurement.measure(Depth::Full, control)
                               ? std::optional(measurement.figures())
                               : std::nullopt;
                });
        }
        if (index == 0 && !record_.facts.contains("random.measured")) {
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
            trainer_->passes() * std::pow(*run_.spec.passes / trainer_->passes(), 1 / remaining);
        watch(static_cast<int>(record_.checkpoints.size()) - 1);
    }

    static void enter(Checkpoint& checkpoint, Figures figures) {
        checkpoint.figures.merge(figures);
        const auto primal = figure(checkpoint.figures, "primal");
        if (const auto dual = figure(checkpoint.figures, "dual"); primal && dual) {
            checkpoint.figures["gap"] = *primal > 0 ? std::max(0.0, 1 - *dual / *primal) : 0;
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

    void thinWeights() {
        const int stride = static_cast<int>(std::ceil(static_cast<double>(run_.spec.checkpoints) *
                                                      run_.train.dimension() / mostKeptWeights));
        for (int index = 0; stride > 1 && index + 1 < std::ssize(record_.checkpoints); ++index) {
            if (index % stride != 0 && record_.checkpoints[index].measured()) {
                record_.checkpoints[index].weights = nullptr;
            }
        }
    }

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
            const double passes = 2.0 * (run_.train.size() + run_.test.size()) / run_.train.size();
            const double needed = sessionPasses > 0 ? passes * sessionSeconds / sessionPasses : 0;
            *limited.deadline -= std::chrono::duration_cast<RunControl::Clock::duration>(
                std::chrono::duration<double>(std::min(needed, 0.7 * std::max(budget, 0.0))));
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
            } while (!trained() && !due() && stretch.seconds() < secondsBetweenLooks &&
                     !limited.shouldStop());
            seconds_ += stretch.seconds();
            if (due() && !trained()) {
                addCheckpoint();
            }
            // Each checkpoint that waits holds its weights, so a large model lets none pile up.
            const bool waits =
                control_.threadCount() == 1 || run_.train.dimension() > mostKeptWeights;
            while (waits && !limited.shouldStop() && watcher_->help(limited)) {
            }
            collect();
            saveIfDue();
            control_.report({.stage = "training",
                             .share = std::min(1.0, trainer_->passes() / *run_.spec.passes)});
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
            last.figures["provisional"] = 1;
            if (last.figures.contains("test.measured")) {
                last.figures["look"] = ++record_.facts["looks"];
            }
            if (hooks_.curves && control_.stop.stop_requested() && !trained()) {
                last.figures["interrupted"] = 1;
            }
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
    std::optional<std::shared_ptr<const std::vector<double>>> encodedFor_;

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

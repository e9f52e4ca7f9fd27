#include <tightrope/experiment/tuning/cross_validation.h>

#include <tightrope/core/parallel.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/run/data_split.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/tuning/criteria.h>
#include <tightrope/experiment/tuning/folds.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <thread>

namespace tightrope {
namespace {

/// A trial need only rank its setting, so a trainer that proves a gap stops sooner than in the
/// refit.
constexpr double trialGap = 0.03;
constexpr int mostTrialPasses = 60;
/// How many more lambdas are tried beyond a best one that has no neighbour on that side.
constexpr int furtherRungs = 2;
constexpr double secondsBetweenSaves = 0.5;
/// Begins the names of the blobs that hold the trainers of the fits under way.
constexpr std::string_view fitPrefix = "tuning-fit-";

std::string nameOfFit(int trial, int fold) {
    return fmt::format("{}{}-{}", fitPrefix, trial, fold);
}

/// Some trials of one path, on one fold. They share their features, and each starts where the one
/// before it ended, so a walk that is left part-way must leave its trainer too.
struct Walk {
    int first = 0;
    int count = 0;
    int fold = 0;
};

std::vector<Walk> walksLeft(const Tuning& tuning) {
    std::vector<Walk> walks;
    for (int fold = 0; fold < tuning.request.tuneFolds; ++fold) {
        bool joins = false;
        for (int trial = 0; trial < std::ssize(tuning.trials); ++trial) {
            const bool due =
                tuning.trials[trial].wanted && std::isnan(tuning.trials[trial].scores[fold]);
            if (due && joins && trial % tuning.pathLength != 0) {
                ++walks.back().count;
            } else if (due) {
                walks.push_back({trial, 1, fold});
            }
            joins = due;
        }
    }
    return walks;
}

/// Asks for more of the best trial's path, if it lies at an end of what was tried. Where all tie,
/// as when every lambda is so large that no label is ever on, smaller ones are tried too.
void widen(Tuning& tuning) {
    const int best = *tuning.best();
    const int start = best - best % tuning.pathLength;
    const std::span path = std::span(tuning.trials).subspan(start, tuning.pathLength);
    const int first = std::ranges::find(path, true, &TuningTrial::wanted) - path.begin();
    const int last = first + std::ranges::count(path, true, &TuningTrial::wanted) - 1;
    const bool level =
        std::ranges::count(path, path[first].mean(), &TuningTrial::mean) > last - first;
    for (int step = 1; step <= furtherRungs; ++step) {
        if (best == start + first && first >= step) {
            path[first - step].wanted = true;
        }
        if ((best == start + last || level) && last + step < tuning.pathLength) {
            path[last + step].wanted = true;
        }
    }
}

/// The same model and trainer, for data that is already split.
RunSpec forOneFold(RunSpec spec) {
    if (!isTuned(spec, "gap")) {
        spec.gap = std::max(spec.gap, trialGap);
    }
    if (!isTuned(spec, "passes") && settingsOf(spec).trainer->provesGap) {
        spec.passes = std::min(*spec.passes, mostTrialPasses);
    }
    spec.tune = "none";
    spec.examples.reset();
    spec.holdout = 0;
    spec.folds = spec.fold = 0;
    spec.shuffleLabels = false;
    return spec;
}

class CrossValidation {
public:
    CrossValidation(RunRecord& record, Tuning plan, const RunData& data, const RunControl& control,
                    const RunHooks& hooks)
        : record_(record), plan_(std::move(plan)), given_(*data.train), control_(control),
          hooks_(hooks), rows_(splitData(resolve(plan_.specOf(0), given_), data).train),
          found_(plan_) {
        std::vector<int> all(rows_->size());
        std::iota(all.begin(), all.end(), 0);
        foldOf_ = stratifiedFolds(*rows_, all, plan_.request.tuneFolds, plan_.request.seed);
        for (const auto& blob : record.blobs) {
            if (blob.first.starts_with(fitPrefix)) {
                underWay_.insert(blob);
            }
        }
    }

    bool run() {
        while (!found_.finished) {
            save();
            try {
                takeAll(walksLeft(found_));
            } catch (const PreparationStopped&) {
                break;
            }
            if (!walksLeft(found_).empty()) {
                break;
            }
            StateReader::require(found_.best().has_value());
            widen(found_);
            found_.finished = walksLeft(found_).empty();
        }
        if (found_.finished) {
            record_.spec = resolve(found_.specOf(*found_.best()), given_);
            record_.facts[FigureId::TunedSettings] = static_cast<double>(found_.trials.size());
        }
        save();
        return found_.finished;
    }

private:
    RunData splitAt(int fold) const {
        std::array<std::vector<int>, 2> parts;
        for (int row = 0; row < rows_->size(); ++row) {
            parts[foldOf_[row] == fold ? 1 : 0].push_back(row);
        }
        return {std::make_shared<const Dataset>(rows_->subset(parts[0])),
                std::make_shared<const Dataset>(rows_->subset(parts[1]))};
    }

    PreparedRun prepare(const Walk& walk, const RunControl& control) const {
        return {{.spec = forOneFold(resolve(plan_.specOf(walk.first), given_))},
                splitAt(walk.fold),
                StopCheck(control)};
    }

    void takeAll(const std::vector<Walk>& walks) {
        const auto count = static_cast<int>(walks.size());
        int together = std::clamp(count, 1, control_.threadCount());
        if (together > 1) {
            together = std::min(together, trainingsThatFit(prepare(walks.front(), control_),
                                                           hooks_.onSave != nullptr));
        }
        RunControl each = control_.nested();
        each.threads = control_.threadCount() / together;
        parallelFor(count, together, [&](int index, int /*worker*/) {
            if (!each.shouldStop()) {
                take(walks[index], each);
            }
        });
    }

    void take(const Walk& walk, const RunControl& control) {
        PreparedRun run = prepare(walk, control);
        requireMemoryToTrain(run, control.threadCount(), hooks_.onSave != nullptr);
        std::unique_ptr<Trainer> trainer;
        std::vector<Figures> figures;
        const Stopwatch clock;
        double nextKeeping = secondsBetweenSaves;
        for (int trial = walk.first; trial < walk.first + walk.count; ++trial) {
            const double previous = run.settings.lambda;
            run.spec.lambda = run.settings.lambda = plan_.specOf(trial).lambda.value_or(previous);
            if (!trainer || !trainer->followLambda(previous)) {
                trainer = run.makeTrainer();
            }
            if (trial == walk.first) {
                restore(walk, *trainer);
            }
            while (!trainer->converged() && trainer->passes() < run.settings.passes &&
                   !control.shouldStop()) {
                trainer->step(control);
                if (hooks_.onSave && clock.seconds() >= nextKeeping) {
                    const Stopwatch keeping; // It takes a twentieth of the time at most.
                    keep(walk, figures, trainer.get());
                    nextKeeping =
                        clock.seconds() + std::max(secondsBetweenSaves, 20 * keeping.seconds());
                }
            }
            std::optional<Figures> measured = measure(run, trial, *trainer, control);
            if (!measured) {
                keep(walk, figures, hooks_.onSave || hooks_.resumable ? trainer.get() : nullptr);
                return;
            }
            figures.push_back(std::move(*measured));
        }
        keep(walk, figures, nullptr);
    }

    /// Nothing if it is stopped.
    std::optional<Figures> measure(const PreparedRun& run, int trial, const Trainer& trainer,
                                   const RunControl& control) const {
        if (control.shouldStop()) {
            return std::nullopt;
        }
        const std::vector<double> weights = trainer.weights();
        if (!std::isfinite(squaredNorm(weights))) {
            throw Error(
                fmt::format("with {} the weights overflowed; scale the features, or raise lambda",
                            plan_.describe(trial)),
                Error::Kind::Failure);
        }
        const bool full = !plan_.figure.empty() && findCriterion(plan_.figure).needsExactAnswers;
        Measurement measurement(run, weights, Measurement::Extent::HeldOut);
        if (!measurement.measure(full ? Depth::Full : Depth::Quick, control)) {
            return std::nullopt;
        }
        if (!plan_.figure.empty()) {
            requireFigure(measurement.figures(), plan_.figure);
        }
        return measurement.figures();
    }

    void restore(const Walk& walk, Trainer& trainer) {
        const std::scoped_lock lock(mutex_);
        if (const auto kept = underWay_.find(nameOfFit(walk.first, walk.fold));
            kept != underWay_.end()) {
            const StateReader state(*kept->second);
            trainer.load(state);
            state.finish();
        }
    }

    /// Enters the walk's scores so far, and with them the trainer of its next fit, if any.
    void keep(const Walk& walk, const std::vector<Figures>& figures, const Trainer* next) {
        const StateWriter state;
        if (next != nullptr) {
            next->save(state);
        }
        auto bytes = std::make_shared<const std::string>(state.takeBytes());
        std::unique_lock lock(mutex_);
        int trial = walk.first;
        for (const Figures& measured : figures) {
            found_.trials[trial].scores[walk.fold] = scoreIn(measured);
            underWay_.erase(nameOfFit(trial++, walk.fold));
        }
        if (next != nullptr) {
            underWay_[nameOfFit(trial, walk.fold)] = std::move(bytes);
        }
        lock.unlock();
        if (std::this_thread::get_id() == caller_ && sinceSave_.seconds() >= secondsBetweenSaves) {
            save();
        }
    }

    static double requireFigure(const Figures& figures, const std::string& name) {
        if (const auto score = figure(figures, findCriterion(name).heldOutName())) {
            return *score;
        }
        std::vector<std::string_view> measured;
        for (const Criterion& criterion : criteria()) {
            if (figures.contains(criterion.heldOutName())) {
                measured.push_back(criterion.name);
            }
        }
        throw Error(fmt::format("this run has no figure {} to tune for; choose from {}", name,
                                fmt::join(measured, ", ")));
    }

    double scoreIn(const Figures& figures) {
        if (found_.figure.empty()) {
            found_.figure = defaultCriterion([&](const std::string& name) {
                                return figures.contains(name);
                            }).name;
        }
        return requireFigure(figures, found_.figure);
    }

    /// On the calling thread only, as the hooks ask.
    void save() {
        std::unique_lock lock(mutex_);
        storeTuning(record_, found_);
        std::erase_if(record_.blobs,
                      [](const auto& blob) { return blob.first.starts_with(fitPrefix); });
        record_.blobs.insert(underWay_.begin(), underWay_.end());
        const auto [done, total] = found_.progress();
        lock.unlock();
        control_.report({.stage = "tuning", .share = 1.0 * done / std::max(total, 1)});
        for (const auto& hook : {hooks_.onSave, hooks_.onUpdate}) {
            if (hook) {
                hook(record_);
            }
        }
        sinceSave_ = {};
    }

    RunRecord& record_;
    const Tuning plan_;
    const Dataset& given_;
    const RunControl& control_;
    const RunHooks& hooks_;
    const std::shared_ptr<const Dataset> rows_; ///< Those that the refit trains on.
    std::vector<int> foldOf_;
    const std::thread::id caller_ = std::this_thread::get_id();
    Stopwatch sinceSave_;

    std::mutex mutex_; ///< Guards the rest.
    Tuning found_;
    decltype(RunRecord::blobs) underWay_;
};

} // namespace

bool tune(RunRecord& record, const RunData& data, const RunControl& control,
          const RunHooks& hooks) {
    std::optional<Tuning> tuning = tuningOf(record);
    validate(*data.train);
    const std::string digest = digestOf(data);
    if (!tuning) {
        tuning = planTuning(record.spec, *data.train);
        tuning->dataDigest = digest;
    } else if (tuning->dataDigest != digest) {
        throw Error(data.train->name, 0, "this is not the data that the run was tuned on");
    }
    return CrossValidation(record, std::move(*tuning), data, control, hooks).run();
}

} // namespace tightrope

#include <tightrope/experiment/sweep/run_queue.h>

#include <tightrope/core/error.h>
#include <tightrope/core/parallel.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace tightrope {
namespace {

/// Reads each dataset's files once, however many runs use them.
class SharedData {
public:
    RunData get(const ProjectDataset& dataset, const RunSpec& spec, const RunControl& control) {
        if (!dataset.synthetic.empty()) {
            return loadRunData(dataset, spec, control);
        }
        const std::scoped_lock lock(mutex_);
        if (dataset.id != loadedId_) {
            loaded_ = {}; // Runs come grouped by dataset, so one at a time is enough.
            loadedId_ = 0;
            loaded_ = loadRunData(dataset, spec, control);
            loadedId_ = dataset.id;
        }
        return loaded_;
    }

private:
    std::mutex mutex_;
    ItemId loadedId_ = 0;
    RunData loaded_;
};

struct MeanSeconds {
    double sum = 0;
    int count = 0;

    void add(double seconds) {
        sum += seconds;
        ++count;
    }
    double mean() const { return sum / count; }
};

struct QueuedRun {
    const ProjectRun* run = nullptr;
    std::string setting; ///< Runs that differ only in seed or fold take about as long.
    std::optional<Stopwatch> started;
    bool ended = false;
};

std::string settingOf(const ProjectRun& run) {
    RunSpec spec = run.record->spec;
    spec.seed = 0;
    spec.fold = 0;
    spec.partition = 0;
    std::string setting = std::to_string(run.dataset);
    for (const auto& [name, value] : changedOptions(spec)) {
        setting.append(" ").append(name).append("=").append(value);
    }
    return setting;
}

class RunQueue {
public:
    RunQueue(const Project& project, const std::vector<ItemId>& ids, const RunControl& control,
             const QueueHooks& hooks)
        : project_(project), control_(control), hooks_(hooks) {
        for (const ItemId id : ids) {
            const ProjectRun* run = project.run(id);
            if (run == nullptr || project.dataset(run->dataset) == nullptr) {
                throw Error("the project has no such run");
            }
            runs_.push_back({run, settingOf(*run), {}, false});
        }
        progress_.total = static_cast<int>(runs_.size());
        workers_ = std::clamp(progress_.total, 1, control.threadCount());
    }

    std::vector<RunFailure> run() {
        const std::stop_callback forward(control_.stop, [this] { stop_.request_stop(); });
        parallelFor(progress_.total, workers_, [this](int index, int) { work(index); });
        if (hookFailure_) {
            std::rethrow_exception(hookFailure_);
        }
        std::ranges::sort(failures_, {}, &RunFailure::run);
        return std::move(failures_);
    }

private:
    void work(int index) {
        // The last runs take over the cores that the others leave.
        const int threads = control_.threadCount() / std::min(workers_, progress_.total - index);
        const RunControl control{stop_.get_token(), control_.deadline, threads, {}};
        if (control.shouldStop() || outOfTime_) {
            return;
        }
        QueuedRun& queued = runs_[index];
        update([&] {
            queued.started.emplace();
            progress_.running.push_back(queued.run->id);
        });
        bool finished = false;
        std::optional<std::string> cause;
        try {
            finished = trainOne(*queued.run, control);
            // Training keeps time back before a deadline, which leaves none to start another.
            if (!finished) {
                outOfTime_ = true;
            }
        } catch (const std::bad_alloc&) {
            cause = "out of memory";
        } catch (const std::exception& error) {
            cause = error.what();
        }
        update([&] {
            queued.ended = true;
            std::erase(progress_.running, queued.run->id);
            if (finished) {
                ++progress_.finished;
                overall_.add(queued.started->seconds());
                bySetting_[queued.setting].add(queued.started->seconds());
            } else if (cause && !control.shouldStop()) {
                ++progress_.failed;
                failures_.push_back({queued.run->id, *cause});
            }
        });
    }

    bool trainOne(const ProjectRun& run, const RunControl& control) {
        const RunData data = data_.get(*project_.dataset(run.dataset), run.record->spec, control);
        RunHooks hooks;
        hooks.onSave = [&](const RunRecord& record) {
            update([&] {
                if (hooks_.onSave && !hookFailure_) {
                    hooks_.onSave(run.id, std::make_shared<const RunRecord>(record));
                }
            });
        };
        return train(*run.record, data, control, hooks).finished();
    }

    template <class Change>
    void update(const Change& change) {
        const std::scoped_lock lock(mutex_);
        try {
            change();
            if (hooks_.onProgress && !hookFailure_) {
                progress_.secondsLeft = secondsLeft();
                hooks_.onProgress(progress_);
            }
        } catch (...) {
            hookFailure_ = std::current_exception();
            stop_.request_stop();
        }
    }

    std::optional<double> secondsLeft() const {
        if (overall_.count == 0) {
            return std::nullopt;
        }
        double total = 0;
        double longest = 0;
        for (const QueuedRun& queued : runs_) {
            if (!queued.ended) {
                const auto alike = bySetting_.find(queued.setting);
                const double whole = (alike != bySetting_.end() ? alike->second : overall_).mean();
                const double spent = queued.started ? queued.started->seconds() : 0;
                // A run that has outlasted its estimate is not about to end for that reason.
                const double left = std::max(whole - spent, spent / 4);
                total += left;
                longest = std::max(longest, left);
            }
        }
        return std::max(total / workers_, longest);
    }

    const Project& project_;
    const RunControl& control_;
    const QueueHooks& hooks_;
    int workers_ = 1;
    SharedData data_;
    std::stop_source stop_;
    std::atomic<bool> outOfTime_ = false;

    std::mutex mutex_; ///< Guards what follows, and the hooks.
    std::vector<QueuedRun> runs_;
    QueueProgress progress_;
    MeanSeconds overall_;
    std::map<std::string, MeanSeconds> bySetting_;
    std::vector<RunFailure> failures_;
    std::exception_ptr hookFailure_;
};

} // namespace

std::vector<RunFailure> runQueue(const Project& project, const std::vector<ItemId>& runs,
                                 const RunControl& control, const QueueHooks& hooks) {
    return RunQueue(project, runs, control, hooks).run();
}

} // namespace tightrope

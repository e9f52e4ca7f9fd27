#include "ui/document/trainings.h"

#include "ui/support/labels.h"

#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/text/bytes.h>

#include <algorithm>

namespace tightrope::ui {

using SharedRecord = std::shared_ptr<const RunRecord>;

Trainings::Trainings(Document& document, std::shared_ptr<DatasetCache> datasets)
    : document_(document), datasets_(std::move(datasets)) {
    throttle_.setSingleShot(true);

    connect(&throttle_, &QTimer::timeout, this, &Trainings::changed);
    connect(&document, &Document::changed, this, &Trainings::follow);
    connect(&document, &Document::aboutToBeReplaced, this, [this] {
        waiting_.clear();
        failures_.clear();
        throttle_.stop();
        for (const auto& [item, active] : std::exchange(active_, {})) {
            delete active.job;
        }
        for (const auto& [run, job] : std::exchange(baselines_, {})) {
            delete job;
        }
    });
}

ItemId Trainings::addRun(ItemId dataset, const RunSpec& spec, std::string name) {
    return document_.add(
        Tr::tr("New run"),
        ProjectRun{.name = nameForRun(document_.project(), dataset, spec, std::move(name)),
                   .dataset = dataset,
                   .record = std::make_shared<RunRecord>(RunRecord{.spec = spec})});
}

void Trainings::start(ItemId item) {
    std::erase(waiting_, item);
    if (isActive(item)) {
        return;
    }
    if (const ProjectRun* run = document_.project().run(item)) {
        startRun(*run);
    } else if (const ProjectExperiment* experiment = document_.project().experiment(item)) {
        startExperiment(*experiment);
    }
    emit changed();
}

void Trainings::startInTurn(ItemId run) {
    waiting_.push_back(run);
    startNext();
    announce();
}

void Trainings::startNext() {
    if (active_.empty() && !waiting_.empty()) {
        start(waiting_.front());
    }
}

JobRunner& Trainings::activate(ItemId item) {
    auto* job = new JobRunner(this);
    active_[item] = {job};
    throttle_.setInterval(0);
    failures_.erase(item);
    connect(job, &JobRunner::failed, this, [this, item](const QString& message) {
        failures_[item] = message;
        finish(item);
    });
    return *job;
}

void Trainings::startRun(const ProjectRun& run) {
    const ItemId id = run.id;
    const auto work = [this, id, record = run.record, datasets = datasets_,
                       project = document_.project()](const JobContext& job) {
        RunData data;
        RunRecord begun;
        try {
            data = datasets->load(*project.dataset(project.run(id)->dataset), record->spec,
                                  job.control);
            begun = withHistory(project, *record, data, job.control);
        } catch (const std::exception&) {
            if (job.control.shouldStop()) {
                return record;
            }
            throw;
        }
        const auto show = [&](const RunRecord& now, bool resumable) {
            job.post([this, id, resumable, shared = std::make_shared<const RunRecord>(now)] {
                active_.at(id).record = shared;
                resumable ? store(id, shared) : announce();
            });
        };
        const RunHooks hooks{.onUpdate = [&](const RunRecord& now) { show(now, false); },
                             .onSave = [&](const RunRecord& now) { show(now, true); }};
        return std::make_shared<const RunRecord>(train(std::move(begun), data, job.control, hooks));
    };
    activate(id).start(Tr::tr("Training %1").arg(toQt(run.name)), work,
                       [this, id](const SharedRecord& record) {
                           store(id, record);
                           finish(id);
                           // Runs that take turns are being timed.
                           if (active_.empty()) {
                               addBaseline(id);
                           }
                       });
}

void Trainings::addBaseline(ItemId run) {
    const ProjectRun* found = document_.project().run(run);
    if (found == nullptr || addsBaseline(run) || !lacksIndependentBaseline(*found->record)) {
        return;
    }
    auto* job = baselines_[run] = new JobRunner(this);
    const auto end = [this, run] {
        baselines_.extract(run).mapped()->deleteLater();
        emit changed();
    };
    connect(job, &JobRunner::failed, this, [this, run, end](const QString& message) {
        failures_[run] = Tr::tr("The baseline of independent labels failed: %1").arg(message);
        end();
    });
    failures_.erase(run);
    job->start(
        Tr::tr("Training a baseline"),
        [record = *found->record, dataset = *document_.project().dataset(found->dataset),
         datasets = datasets_](const JobContext& context) mutable {
            try {
                addIndependentBaseline(
                    record, datasets->load(dataset, record.spec, context.control), context.control);
            } catch (const ReadingStopped&) {
                return SharedRecord();
            }
            return std::make_shared<const RunRecord>(std::move(record));
        },
        [this, run, end](const SharedRecord& record) {
            if (record && !lacksIndependentBaseline(*record)) {
                store(run, record);
            }
            end();
        });
    emit changed();
}

void Trainings::startExperiment(const ProjectExperiment& experiment) {
    const ItemId id = experiment.id;
    std::vector<ItemId> runs = unfinishedRuns(document_.project(), id);
    std::erase_if(runs, [this](ItemId run) { return isActive(run); });
    for (const ItemId run : runs) {
        failures_.erase(run);
    }
    const auto work = [this, id, runs, project = document_.project()](const JobContext& job) {
        const auto save = [&](ItemId run, const SharedRecord& record) {
            job.post([this, run, record] { store(run, record); });
        };
        const auto report = [&](const QueueProgress& progress) {
            job.post([this, id, progress] {
                active_.at(id).progress = progress;
                announce();
            });
        };
        return runQueue(project, runs, job.control, {save, report});
    };
    activate(id).start(Tr::tr("Running %1").arg(toQt(experiment.name)), work,
                       [this, id](const std::vector<RunFailure>& failures) {
                           for (const RunFailure& failed : failures) {
                               failures_[failed.run] = toQt(failed.cause);
                           }
                           if (!failures.empty()) {
                               failures_[id] = Tr::tr("%Ln run(s) failed. The first: %1", "",
                                                      std::ssize(failures))
                                                   .arg(toQt(failures.front().cause));
                           }
                           finish(id);
                       });
}

void Trainings::store(ItemId run, const SharedRecord& record) {
    if (document_.project().run(run) != nullptr) {
        document_.record(run, [&](Project& project) { project.run(run)->record = record; });
    }
}

void Trainings::finish(ItemId item) {
    JobRunner* job = active_.extract(item).mapped().job;
    job->cancel();
    job->deleteLater();
    startNext();
    emit changed();
}

void Trainings::pause(ItemId item) {
    std::erase(waiting_, item);
    const ProjectRun* run = document_.project().run(item);
    const ItemId owner = run != nullptr && !active_.contains(item) ? run->experiment : item;
    if (active_.contains(owner)) {
        active_.at(owner).job->stop();
    }
    announce();
}

void Trainings::follow(const ChangeEvent& event) {
    if (event.kind == ChangeEvent::Kind::AboutToBeRemoved) {
        std::erase(waiting_, event.item);
        if (const auto active = active_.extract(event.item)) {
            delete active.mapped().job;
        }
        if (const auto baseline = baselines_.extract(event.item)) {
            delete baseline.mapped();
        }
        QTimer::singleShot(0, this, &Trainings::startNext);
    }
    announce();
}

void Trainings::announce() {
    // Redrawing six charts takes a core from the trainer, and the curves move most at the start.
    if (!throttle_.isActive()) {
        constexpr int step = 100; // In milliseconds: the wait grows by this, up to five steps.
        throttle_.start(active_.empty() ? step : std::min(5 * step, throttle_.interval() + step));
    }
}

bool Trainings::isActive(ItemId item) const {
    const ProjectRun* run = document_.project().run(item);
    return active_.contains(item) || std::ranges::count(waiting_, item) > 0 ||
           (run != nullptr && !run->record->finished() && active_.contains(run->experiment));
}

ProjectRun Trainings::latest(const ProjectRun& run) const {
    ProjectRun newest = run;
    if (const auto active = active_.find(run.id);
        active != active_.end() && active->second.record) {
        newest.record = active->second.record;
    }
    return newest;
}

QString Trainings::stateOf(const ProjectRun& run) const {
    QString working =
        isTuned(run.record->spec) && !run.record->started() ? Tr::tr("Tuning") : Tr::tr("Training");
    if (active_.contains(run.id)) {
        return working;
    }
    if (run.record->finished()) {
        return run.record->status == RunStatus::Converged ? Tr::tr("Converged")
                                                          : Tr::tr("Completed");
    }
    if (failures_.contains(run.id)) {
        return Tr::tr("Failed");
    }
    if (active_.contains(run.experiment)) {
        const std::vector<ItemId>& running = active_.at(run.experiment).progress.running;
        return std::ranges::count(running, run.id) > 0 ? working : Tr::tr("Waiting");
    }
    if (std::ranges::count(waiting_, run.id) > 0) {
        return Tr::tr("Waiting");
    }
    return hasBegun(*run.record) ? Tr::tr("Paused") : Tr::tr("Not started");
}

QString Trainings::failure(ItemId item) const {
    return failures_.contains(item) ? failures_.at(item) : QString();
}

QueueProgress Trainings::queueProgress(ItemId experiment) const {
    return active_.contains(experiment) ? active_.at(experiment).progress : QueueProgress();
}

} // namespace tightrope::ui

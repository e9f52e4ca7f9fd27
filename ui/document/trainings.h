#pragma once

#include "ui/document/dataset_cache.h"
#include "ui/document/document.h"
#include "ui/jobs/job_runner.h"

#include <tightrope/experiment/sweep/run_queue.h>

#include <QTimer>

#include <deque>

namespace tightrope::ui {

/// The runs and experiments of a document that are training now. They carry on whichever page is
/// shown, and store their progress in the document.
class Trainings : public QObject {
    Q_OBJECT
public:
    Trainings(Document& document, std::shared_ptr<DatasetCache> datasets);

    /// Adds a run as an undoable step, without starting it. An empty name is made from the options.
    ItemId addRun(ItemId dataset, const RunSpec& spec, std::string name = {});
    /// Starts or resumes a run, or an experiment's unfinished runs.
    void start(ItemId item);
    /// Starts a run once no other is training, so that their times can be compared.
    void startInTurn(ItemId run);
    /// Returns at once; start() carries on to the same result.
    void pause(ItemId item);

    /// Trains a finished run's baseline of independent labels, if it lacks one. A run that ends
    /// here gets it without asking.
    void addBaseline(ItemId run);
    bool addsBaseline(ItemId run) const { return baselines_.contains(run); }

    /// Training or waiting its turn; for a run, also through its experiment.
    bool isActive(ItemId item) const;
    /// With the newest record, which while it trains is ahead of the document's.
    ProjectRun latest(const ProjectRun& run) const;
    /// Such as "Training" or "Converged".
    QString stateOf(const ProjectRun& run) const;
    /// Why it last failed; empty if it did not.
    QString failure(ItemId item) const;
    /// Of an experiment that is active.
    QueueProgress queueProgress(ItemId experiment) const;

signals:
    /// Emitted at once when training starts or ends. Progress and edits of the project are
    /// gathered, and announced at most twice a second during a long run.
    void changed();

private:
    struct Active {
        JobRunner* job = nullptr;
        std::shared_ptr<const RunRecord> record;
        QueueProgress progress;
    };

    JobRunner& activate(ItemId item);
    void startRun(const ProjectRun& run);
    void startExperiment(const ProjectExperiment& experiment);
    void store(ItemId run, const std::shared_ptr<const RunRecord>& record);
    void finish(ItemId item);
    void follow(const ChangeEvent& event);
    void startNext();
    void announce();

    Document& document_;
    std::shared_ptr<DatasetCache> datasets_;
    std::map<ItemId, Active> active_;
    std::map<ItemId, JobRunner*> baselines_;
    std::deque<ItemId> waiting_;
    std::map<ItemId, QString> failures_;
    QTimer throttle_;
};

} // namespace tightrope::ui

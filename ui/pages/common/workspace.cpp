#include "ui/pages/common/workspace.h"

namespace tightrope::ui {

void startNewRun(Workspace& workspace, ItemId dataset, const RunSpec& spec) {
    const ItemId run = workspace.trainings().addRun(dataset, spec);
    workspace.trainings().start(run);
    workspace.showRun(run, RunTab::Curves);
}

JobRunner& oneOffJob(Workspace& workspace, QObject* owner) {
    auto* job = new JobRunner(owner);

    QObject::connect(job, &JobRunner::busyChanged, job, [job](bool busy) {
        if (!busy) {
            job->deleteLater();
        }
    });
    QObject::connect(&workspace.document(), &Document::aboutToBeReplaced, job, &JobRunner::cancel);
    return *job;
}

} // namespace tightrope::ui

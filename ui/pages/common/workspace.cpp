#include "ui/pages/common/workspace.h"

#include "ui/support/translation.h"

#include <tightrope/experiment/tuning/tuning.h>

#include <QFileInfo>

namespace tightrope::ui {

void startNewRun(Workspace& workspace, ItemId dataset, const RunSpec& spec) {
    const ItemId run = workspace.trainings().addRun(dataset, spec);
    workspace.trainings().start(run);
    const RunTab untuned = spec.checkpoints > 1 ? RunTab::Curves : RunTab::Bounds;
    workspace.showRun(run, isTuned(spec) ? RunTab::Tuning : untuned);
}

void writeInBackground(Workspace& workspace, const QString& path,
                       const std::function<std::vector<std::string>(const RunControl&)>& write) {
    oneOffJob(workspace, workspace.widget())
        .start(
            Tr::tr("Writing %1").arg(QFileInfo(path).fileName()),
            [write](const JobContext& job) { return write(job.control); },
            [&workspace, path](const std::vector<std::string>& warnings) {
                workspace.showStatus(Tr::tr("Wrote %1").arg(path));
                workspace.reportWarnings(warnings);
            });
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

#include "ui/shell/workspace.h"

namespace tightrope::ui {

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

#include "ui/pages/experiment/merge_shards.h"

#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/shards.h>

namespace tightrope::ui {
namespace {

/// Runs that have moved on here in the meantime are left alone.
int takeRecords(Session& session, const Project& before, const Project& merged) {
    Document& document = session.document;
    int taken = 0;
    for (const ProjectRun& run : merged.runs) {
        const ProjectRun* now = document.project().run(run.id);
        if (now != nullptr && now->record == before.run(run.id)->record &&
            now->record != run.record && !session.trainings.isActive(run.id)) {
            document.record(run.id,
                            [&](Project& project) { project.run(run.id)->record = run.record; });
            ++taken;
        }
    }
    return taken;
}

} // namespace

void askToMergeShards(Workspace& workspace) {
    askForProjects(
        workspace.widget(), Tr::tr("Choose what 'tightrope run --shard' wrote"),
        [&workspace](const QStringList& paths) {
            const Project before = workspace.document().project();
            oneOffJob(workspace, workspace.widget())
                .start(
                    Tr::tr("Merging"),
                    [merged = before, paths](const JobContext&) mutable {
                        for (const QString& path : paths) {
                            mergeRuns(merged, ProjectStore(toPath(path)).load(),
                                      toPath(path).string());
                        }
                        return merged;
                    },
                    [&workspace, before](const Project& merged) {
                        const int taken = takeRecords(workspace.session(), before, merged);
                        workspace.showStatus(Tr::tr("Took %Ln run(s) from the shards.", "", taken));
                    });
        });
}

} // namespace tightrope::ui

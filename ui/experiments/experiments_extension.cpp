#include "ui/experiments/experiment_page.h"
#include "ui/shell/extensions.h"
#include "ui/shell/file_dialogs.h"
#include "ui/theme/labels.h"
#include "ui/training/trainings.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/shards.h>

namespace tightrope::ui {
namespace {

Project withShards(Project project, const QStringList& paths) {
    for (const QString& path : paths) {
        const std::string file = toPath(path).string();
        mergeRuns(project, ProjectStore(file).load(), file);
    }
    return project;
}

/// Runs that have moved on here in the meantime are left alone.
int takeRecords(Document& document, const Project& before, const Project& merged) {
    int taken = 0;
    for (const ProjectRun& run : merged.runs) {
        const ProjectRun* now = document.project().run(run.id);
        if (now != nullptr && now->record == before.run(run.id)->record &&
            now->record != run.record && !Trainings::of(document).isActive(run.id)) {
            document.record(run.id,
                            [&](Project& project) { project.run(run.id)->record = run.record; });
            ++taken;
        }
    }
    return taken;
}

void askToMergeShards(Workspace& workspace) {
    askForProjects(
        workspace.widget(), "Choose what 'tightrope run --shard' wrote",
        [&workspace](const QStringList& paths) {
            const Project before = workspace.document().project();
            oneOffJob(workspace, workspace.widget())
                .start(
                    "Merging",
                    [before, paths](const JobContext&) { return withShards(before, paths); },
                    [&workspace, before](const Project& merged) {
                        const int taken = takeRecords(workspace.document(), before, merged);
                        workspace.showStatus("Took " + countOf(taken, "run") + " from the shards.");
                    });
        });
}

const bool experimentsRegistered = registerExtension(50, [](Extensions& extensions) {
    extensions.pages.emplace_back([](Workspace& workspace, ItemId item) -> Page* {
        const bool isExperiment = workspace.document().project().experiment(item) != nullptr;
        return isExperiment ? new ExperimentPage(workspace, item) : nullptr;
    });
    extensions.commands.push_back(
        {WindowCommand::Place::Tools, "&Merge Shards…", askToMergeShards});
});

} // namespace
} // namespace tightrope::ui

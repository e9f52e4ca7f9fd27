#include "ui/pages/experiment/further_runs.h"

#include "ui/pages/common/experiment_dialog.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/sweep/extension.h>

#include <algorithm>

namespace tightrope::ui {
namespace {

using Purpose = ExperimentDialog::Purpose;

/// The dialog needs the data, to offer only what suits it.
void askForSpec(Workspace& workspace, ItemId experiment, QWidget* page, Purpose purpose,
                const std::function<void(const ExperimentSpec&)>& accepted) {
    const Project& project = workspace.document().project();
    const ProjectExperiment& source = *project.experiment(experiment);
    oneOffJob(workspace, page)
        .start(
            Tr::tr("Reading the data"),
            [dataset = *project.dataset(source.dataset), base = source.spec.base,
             datasets = workspace.session().datasets](const JobContext& job) {
                return datasets->load(dataset, base, job.control);
            },
            [purpose, spec = source.spec, page, accepted](const RunData& data) {
                auto* dialog = new ExperimentDialog(purpose, spec, data, page);
                QObject::connect(dialog, &QDialog::accepted, page,
                                 [dialog, accepted] { accepted(dialog->spec()); });
                dialog->open();
            });
}

void applyExtension(Workspace& workspace, ItemId experiment, Extension extension) {
    try {
        if (hasActiveRuns(workspace, experiment)) {
            throw Error("the experiment was resumed meanwhile, so it was not extended");
        }
        workspace.document().edit(
            Tr::tr("Extend the experiment"), experiment,
            [&](Project& project) { extendExperiment(project, experiment, std::move(extension)); });
        workspace.trainings().start(experiment);
    } catch (const Error& error) {
        workspace.reportError(toQt(error.what()));
    }
}

void addCopy(Workspace& workspace, ItemId experiment, const ExperimentCopy& copy) {
    ItemId added = 0;
    workspace.document().edit(Tr::tr("Copy the experiment"), 0, [&](Project& project) {
        added = addExperiment(project, project.experiment(experiment)->dataset, copy.spec,
                              copy.name, copy.history);
    });
    workspace.trainings().start(added);
    workspace.showItem(added)->takeFocus();
}

} // namespace

bool hasActiveRuns(Workspace& workspace, ItemId experiment) {
    const Trainings& trainings = workspace.trainings();
    return trainings.isActive(experiment) ||
           std::ranges::any_of(unfinishedRuns(workspace.document().project(), experiment),
                               [&](ItemId run) { return trainings.isActive(run); });
}

void askToExtend(Workspace& workspace, ItemId experiment, QWidget* page) {
    askForSpec(workspace, experiment, page, Purpose::Extend,
               [&workspace, experiment, page](const ExperimentSpec& spec) {
                   oneOffJob(workspace, page)
                       .start(
                           Tr::tr("Planning the new runs"),
                           [project = workspace.document().project(), experiment,
                            spec](const JobContext& job) {
                               return planExtension(project, experiment, spec, job.control);
                           },
                           [&workspace, experiment](Extension extension) {
                               applyExtension(workspace, experiment, std::move(extension));
                           });
               });
}

void askToCopy(Workspace& workspace, ItemId experiment, QWidget* page) {
    askForSpec(workspace, experiment, page, Purpose::Copy,
               [&workspace, experiment, page](const ExperimentSpec& spec) {
                   oneOffJob(workspace, page)
                       .start(
                           Tr::tr("Planning the copy"),
                           [project = workspace.document().project(), experiment,
                            spec](const JobContext& job) {
                               return planCopy(project, experiment, spec, job.control);
                           },
                           [&workspace, experiment](const ExperimentCopy& copy) {
                               addCopy(workspace, experiment, copy);
                           });
               });
}

} // namespace tightrope::ui

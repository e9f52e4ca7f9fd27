#include "ui/pages/common/run_launcher.h"

#include "ui/pages/common/experiment_dialog.h"

#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/sweep/run_history.h>

namespace tightrope::ui {

RunLauncher::RunLauncher(Workspace& workspace, ItemId dataset, const QString& startText)
    : workspace_(workspace), dataset_(dataset), start_(new QPushButton(startText)) {
    start_->setObjectName("startRun");
    start_->setToolTip(Tr::tr("Trains with these options, as a new run."));
    start_->setDefault(true);
    experiment_->setObjectName("newExperiment");
    experiment_->setToolTip(Tr::tr("Sweeps any of these options over seeds or folds."));
    QBoxLayout* buttons = across({{start_, 1}, experiment_});
    setLayout(
        inset(down({headingLabel(Tr::tr("Options for a new run")), buttons, {scrolling(form_), 1}}),
              {8, 0, 0, 0}));
    setFixedWidth(19 * fontMetrics().height());
    setFocusProxy(start_);
    connect(form_, &RunForm::checked, this, &RunLauncher::updateButtons);
    connect(start_, &QPushButton::clicked, this,
            [this] { startNewRun(workspace_, dataset_, form_->spec()); });
    connect(experiment_, &QPushButton::clicked, this, &RunLauncher::planExperiment);
    updateButtons();
}

void RunLauncher::setData(const RunData& data) {
    if (data.train != data_.train) {
        data_ = data;
        form_->setData(data.train, data.test != nullptr);
    }
}

void RunLauncher::updateButtons() {
    start_->setEnabled(form_->problem().isEmpty());
    experiment_->setEnabled(data_.train != nullptr);
}

void RunLauncher::planExperiment() {
    auto* dialog = new ExperimentDialog(ExperimentDialog::Purpose::New,
                                        {.base = form_->spec(), .seeds = 3}, data_, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { startExperiment(dialog->spec()); });
    dialog->open();
}

void RunLauncher::startExperiment(const ExperimentSpec& spec) {
    oneOffJob(workspace_, this)
        .start(
            Tr::tr("Planning the experiment"),
            [project = workspace_.document().project(), dataset = dataset_, spec,
             datasets = workspace_.session().datasets](const JobContext& job) {
                const RunSpec first = planRuns(spec).front().spec;
                return withHistory(project, {.spec = first},
                                   datasets->load(*project.dataset(dataset), first, job.control),
                                   job.control);
            },
            [this, spec](const RunRecord& history) {
                ItemId experiment = 0;
                workspace_.document().edit(Tr::tr("New experiment"), 0, [&](Project& project) {
                    experiment = addExperiment(project, dataset_, spec, {}, history);
                });
                workspace_.trainings().start(experiment);
                workspace_.showItem(experiment)->takeFocus();
            });
}

} // namespace tightrope::ui

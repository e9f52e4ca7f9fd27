#pragma once

#include "ui/pages/common/run_form.h"
#include "ui/pages/common/workspace.h"
#include "ui/support/controls.h"

#include <tightrope/structured/dataset.h>

namespace tightrope::ui {

/// The run form, with the buttons that make a new run or a new experiment from it.
class RunLauncher : public QWidget {
public:
    RunLauncher(Workspace& workspace, ItemId dataset, const QString& startText);

    RunForm& form() const { return *form_; }
    /// Experiments need it, and it narrows the form to what applies.
    void setData(const RunData& data);

private:
    void updateButtons();
    void planExperiment();
    void startExperiment(const ExperimentSpec& spec);

    Workspace& workspace_;
    ItemId dataset_;
    RunData data_;
    RunForm* form_ = new RunForm;
    QPushButton* start_;
    QPushButton* experiment_ = new QPushButton(Tr::tr("Experiment…"));
};

} // namespace tightrope::ui

#pragma once

#include "ui/pages/common/workspace.h"

#include <tightrope/structured/dataset.h>

class QPushButton;

namespace tightrope::ui {

class RunForm;

/// The run form, with the buttons that make a new run or a new experiment from it.
class RunLauncher : public QWidget {
    Q_OBJECT
public:
    RunLauncher(Workspace& workspace, ItemId dataset, const QString& startText);

    void setSpec(const RunSpec& spec);
    const RunSpec& spec() const;
    /// Experiments need it, and it narrows the form to what applies.
    void setData(const RunData& data);

private:
    void updateButtons();
    void startRun();
    void planExperiment();
    void startExperiment(const ExperimentSpec& spec);

    Workspace& workspace_;
    ItemId dataset_;
    RunData data_;
    RunForm* form_;
    QPushButton* start_;
    QPushButton* experiment_;
};

} // namespace tightrope::ui

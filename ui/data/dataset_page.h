#pragma once

#include "ui/jobs/job_runner.h"
#include "ui/shell/workspace.h"

#include <tightrope/structured/dataset.h>

class QLabel;
class QPushButton;

namespace tightrope::ui {

class ChartView;
class Notice;
class Picture;
class ResultTable;
class RunLauncher;

/// What a dataset holds, beside the form that trains on it.
class DatasetPage : public Page {
    Q_OBJECT
public:
    DatasetPage(Workspace& workspace, ItemId dataset);

    /// Fills in the form.
    void proposeSpec(const RunSpec& spec);
    std::optional<Figure> figure() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Contents;

    const ProjectDataset& dataset() const;
    void load();
    void showContents(const Contents& contents);
    void exportData(bool heldOut);

    Workspace& workspace_;
    ItemId dataset_;
    RunData data_;
    QLabel* name_;
    QLabel* summary_;
    QLabel* source_;
    QPushButton* again_;
    QPushButton* export_;
    QAction* exportHeldOut_ = nullptr;
    Notice* warnings_;
    Picture* images_;
    ChartView* labels_;
    ResultTable* features_;
    RunLauncher* launcher_;
    bool interrupted_ = false;
    JobRunner loading_;
    JobRunner exporting_;
};

/// Adds a dataset as an undoable step and shows it, with `spec` in its form.
ItemId addDataset(Workspace& workspace, const ProjectDataset& dataset, const RunSpec& spec = {});

} // namespace tightrope::ui

#pragma once

#include "ui/pages/common/workspace.h"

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

private:
    struct Contents;

    const ProjectDataset& dataset() const;
    /// Reads the data, unless that has been done.
    void refresh() override;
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
};

} // namespace tightrope::ui

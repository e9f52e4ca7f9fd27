#pragma once

#include "ui/pages/run/panels/run_panel.h"

class QComboBox;
class QListWidget;
class QMenu;

namespace tightrope::ui {

class ChartGrid;
class ResultTable;

/// Overlays any of the project's runs, and trains the usual baselines beside this one.
class ComparePanel : public RunPanel {
public:
    ComparePanel(RunFocus& focus, Workspace& workspace);

private:
    void refresh() override;
    void listRuns();
    void offerVariants();
    std::vector<ProjectRun> checkedRuns() const;

    Workspace& workspace_;
    QListWidget* runs_;
    QComboBox* extra_;
    QMenu* variants_;
    ChartGrid* charts_;
    ResultTable* table_;
    std::map<ItemId, bool> checked_; ///< Where the user has said so.
};

} // namespace tightrope::ui

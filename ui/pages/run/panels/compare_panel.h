#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/tables/result_table.h"

#include <QListWidget>
#include <QMenu>

namespace tightrope::ui {

/// Overlays any of the project's runs, and trains the usual baselines beside this one.
class ComparePanel : public RunPanel {
public:
    ComparePanel(RunFocus& focus, Workspace& workspace);

    QList<QWidget*> presented() override { return {charts_}; }

private:
    void refresh() override;
    void listRuns();
    void offerVariants();
    std::vector<ProjectRun> checkedRuns() const;

    Workspace& workspace_;
    QListWidget* runs_ = new QListWidget;
    QComboBox* extra_ = choiceBox(Tr::tr("Figure in the last chart"));
    QMenu* variants_ = new QMenu(this);
    ChartGrid* charts_ = new ChartGrid;
    ResultTable* table_ = new ResultTable;
    std::map<ItemId, bool> checked_; ///< Where the user has said so.
};

} // namespace tightrope::ui

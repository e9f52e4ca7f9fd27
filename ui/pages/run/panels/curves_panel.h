#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/panels/run_panel.h"
#include "ui/views/charts/chart_grid.h"

namespace tightrope::ui {

/// The live charts. A click picks a checkpoint, and one on a point also shows the examples behind
/// it.
class CurvesPanel : public RunPanel {
public:
    CurvesPanel(RunFocus& focus, Workspace& workspace);

    /// The chart that has the keyboard, or else all.
    QList<QWidget*> presented() override;

private:
    void refresh() override;

    ChartGrid* charts_ = new ChartGrid;
    std::shared_ptr<const RunRecord> plotted_;
    TimeAxis plottedTime_ = TimeAxis::Passes;
};

} // namespace tightrope::ui

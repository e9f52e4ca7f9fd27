#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/views/charts/chart_grid.h"

namespace tightrope::ui {

class ExampleList;

/// The live charts. Clicking a point lists that checkpoint's examples below them.
class CurvesPanel : public RunPanel {
public:
    CurvesPanel(RunFocus& focus, Workspace& workspace);

private:
    void refresh() override;

    ChartGrid* charts_ = new ChartGrid;
    ExampleList* examples_;
    std::shared_ptr<const RunRecord> plotted_;
    TimeAxis plottedTime_ = TimeAxis::Passes;
};

} // namespace tightrope::ui

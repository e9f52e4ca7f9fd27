#pragma once

#include "ui/pages/run/panels/run_panel.h"

namespace tightrope::ui {

class ChartGrid;
class ExampleList;

/// The live charts. Clicking a point lists that checkpoint's examples below them.
class CurvesPanel : public RunPanel {
public:
    CurvesPanel(RunFocus& focus, Workspace& workspace);

private:
    void refresh() override;

    ChartGrid* charts_;
    ExampleList* examples_;
    std::shared_ptr<const RunRecord> plotted_;
    TimeAxis plottedTime_ = TimeAxis::Passes;
};

} // namespace tightrope::ui

#pragma once

#include "ui/pages/run/panels/run_panel.h"

namespace tightrope::ui {

class ChartView;
class ResultTable;

/// The largest weights at the chosen checkpoint, and how they got there.
class WeightsPanel : public RunPanel {
public:
    explicit WeightsPanel(RunFocus& focus);

private:
    struct Views;
    static Views describe(const RunInspector& inspector, const RunRecord& record,
                          const Checkpoint& checkpoint, TimeAxis time);
    void refresh() override;
    void showNothing();

    ResultTable* table_;
    ChartView* paths_;
    ChartView* spread_;
};

} // namespace tightrope::ui

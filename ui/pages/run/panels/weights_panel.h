#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// The largest weights at the chosen checkpoint, and how they got there.
class WeightsPanel : public RunPanel {
public:
    explicit WeightsPanel(RunFocus& focus);

private:
    struct Views;
    static Views describe(const RunInspector& inspector, const RunRecord& record,
                          const Checkpoint& checkpoint, TimeAxis time, const QString& wanted,
                          const RunControl& control);
    void refresh() override;
    void showNothing();

    QLineEdit* search_ = new QLineEdit;
    ResultTable* table_ = new ResultTable;
    ChartView* paths_ = new ChartView;
    ChartView* spread_ = new ChartView;
};

} // namespace tightrope::ui

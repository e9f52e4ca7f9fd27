#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/labels.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// The trials by which a tuned run chose its options, as a table and a chart.
class TuningPanel : public RunPanel {
public:
    explicit TuningPanel(RunFocus& focus);

private:
    void refresh() override;

    ResultTable* table_ = new ResultTable;
    ChartView* chart_ = new ChartView;
    QLabel* note_ = hintLabel();
};

} // namespace tightrope::ui

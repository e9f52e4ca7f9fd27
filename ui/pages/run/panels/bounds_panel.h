#pragma once

#include "ui/pages/run/bound_view.h"
#include "ui/pages/run/panels/run_panel.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

class QDoubleSpinBox;

namespace tightrope::ui {

/// Every bound at the chosen checkpoint; the chosen one opens into its terms and conditions.
class BoundsPanel : public RunPanel {
public:
    explicit BoundsPanel(RunFocus& focus);

    QList<QWidget*> presented() override { return {terms_, examples_}; }

private:
    void refresh() override;
    void showChosenBound();

    std::vector<BoundReport> reports_;
    std::string chosen_;
    ResultTable* table_ = new ResultTable;
    QDoubleSpinBox* target_;
    BoundView* details_ = new BoundView;
    ChartView* terms_ = new ChartView;
    ChartView* examples_ = new ChartView;
};

} // namespace tightrope::ui

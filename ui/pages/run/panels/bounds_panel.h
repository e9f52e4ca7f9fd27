#pragma once

#include "ui/pages/run/panels/run_panel.h"

class QDoubleSpinBox;

namespace tightrope::ui {

class BoundView;
class ChartView;
class ResultTable;

/// Every bound at the chosen checkpoint; the chosen one opens into its terms and conditions.
class BoundsPanel : public RunPanel {
public:
    explicit BoundsPanel(RunFocus& focus);

private:
    void refresh() override;
    void showChosenBound();

    std::vector<BoundReport> reports_;
    std::string chosen_;
    ResultTable* table_;
    QDoubleSpinBox* target_;
    BoundView* details_;
    ChartView* terms_;
    ChartView* examples_;
};

} // namespace tightrope::ui

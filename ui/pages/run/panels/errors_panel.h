#pragma once

#include "ui/pages/run/panels/run_panel.h"

namespace tightrope::ui {

class ChartView;
class Notice;
class ResultTable;

/// Which labels go wrong, and whether the model, the relaxation or the rounding is to blame.
class ErrorsPanel : public RunPanel {
public:
    explicit ErrorsPanel(RunFocus& focus);

private:
    void refresh() override;

    std::shared_ptr<const Evaluation> shown_;
    Notice* verdict_;
    ResultTable* labels_;
    ResultTable* confusion_;
    ChartView* causes_;
};

} // namespace tightrope::ui

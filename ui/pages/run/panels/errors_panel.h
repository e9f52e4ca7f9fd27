#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/notice.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// Which labels go wrong, and whether the model, the relaxation or the rounding is to blame.
class ErrorsPanel : public RunPanel {
public:
    explicit ErrorsPanel(RunFocus& focus);

private:
    void refresh() override;

    std::shared_ptr<const Evaluation> shown_;
    Notice* verdict_ = new Notice(Notice::Tone::Plain);
    ResultTable* labels_ = new ResultTable;
    ResultTable* confusion_ = new ResultTable;
    ChartView* causes_ = new ChartView;
};

} // namespace tightrope::ui

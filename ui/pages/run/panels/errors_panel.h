#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/notice.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <QBoxLayout>

namespace tightrope::ui {

/// Which labels go wrong, and whether the model, the relaxation or the rounding is to blame. Each
/// count leads to its examples.
class ErrorsPanel : public RunPanel {
public:
    ErrorsPanel(RunFocus& focus, Workspace& workspace);

private:
    void refresh() override;
    void showTroubled(int label, int column);
    void showConfused(int row, int column);
    void showExamples(ExampleFilter filter, Ranking ranking);

    Workspace& workspace_;
    std::shared_ptr<const Evaluation> shown_;
    Notice* verdict_ = new Notice(Notice::Tone::Plain);
    ResultTable* labels_ = new ResultTable;
    ResultTable* confusion_ = new ResultTable;
    ChartView* causes_ = new ChartView;
    QBoxLayout* left_ = nullptr;
    QBoxLayout* right_ = nullptr;
};

} // namespace tightrope::ui

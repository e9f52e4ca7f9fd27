#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <QTabWidget>

namespace tightrope::ui {

/// The error, F1 and their kin beside the baselines, one of them over the run, and each label's.
class ScoresPanel : public RunPanel {
public:
    ScoresPanel(RunFocus& focus, Workspace& workspace);

private:
    void refresh() override;
    void showMeasures(const LabelScores& scores);
    void showCurve();

    Workspace& workspace_;
    std::vector<FigureId> measured_; ///< For each row of the measures.
    std::shared_ptr<const Evaluation> shown_;
    QLabel* title_ = wrappingLabel(1);
    QPushButton* baseline_ = new QPushButton;
    ResultTable* measures_ = new ResultTable;
    ChartView* curve_ = new ChartView;
    ResultTable* labels_ = new ResultTable;
    ResultTable* entities_ = new ResultTable;
    QTabWidget* details_ = new QTabWidget;
};

} // namespace tightrope::ui

#include "ui/pages/run/panels/curves_panel.h"

#include "ui/support/controls.h"
#include "ui/support/layouts.h"

namespace tightrope::ui {

CurvesPanel::CurvesPanel(RunFocus& focus, Workspace& workspace) : RunPanel(focus) {
    charts_->setObjectName("curves");
    setLayout(down({charts_}));
    connect(charts_, &ChartGrid::picked, &focus, &RunFocus::chooseCheckpointAt);
    connect(charts_, &ChartGrid::activated, this,
            [this, &focus, &workspace](int chart, int series, double x) {
                const std::string figure = charts_->charts()[chart]->plot().series[series].key;
                focus.chooseCheckpointAt(x);
                focus.lookBehind(figure);
                workspace.showRun(focus.run().id,
                                  focus.hasFactorGraphs() ? RunTab::Examples : RunTab::Outputs);
            });
}

QList<QWidget*> CurvesPanel::presented() {
    const auto focused = std::ranges::find_if(charts_->charts(), &QWidget::hasFocus);
    return {focused != charts_->charts().end() ? static_cast<QWidget*>(*focused) : charts_};
}

void CurvesPanel::refresh() {
    if (plotted_ != focus().run().record || plottedTime_ != focus().time()) {
        plotted_ = focus().run().record;
        plottedTime_ = focus().time();
        charts_->setPlots(curvePlots(*plotted_, plottedTime_));
    }
    charts_->setCursorAt(focus().cursor());
}

} // namespace tightrope::ui

#include "ui/pages/run/panels/curves_panel.h"

#include "ui/pages/run/panels/example_list.h"
#include "ui/support/controls.h"

namespace tightrope::ui {

CurvesPanel::CurvesPanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), examples_(new ExampleList(focus, workspace)) {
    charts_->setObjectName("curves");
    examples_->header().addWidget(
        pushButton(Tr::tr("Hide"), {}, this, [this] { examples_->hide(); }));
    examples_->setMaximumHeight(12 * fontMetrics().height());
    setLayout(down({{charts_, 1}, examples_}));
    examples_->hide();
    connect(charts_, &ChartGrid::picked, this, [this, &focus](double x) {
        focus.chooseCheckpointAt(x);
        examples_->setVisible(focus.hasFactorGraphs());
    });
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

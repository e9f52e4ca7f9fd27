#include "ui/pages/run/panels/curves_panel.h"

#include "ui/pages/run/panels/example_list.h"
#include "ui/views/charts/chart_grid.h"

#include <QBoxLayout>
#include <QPushButton>

namespace tightrope::ui {

CurvesPanel::CurvesPanel(RunFocus& focus, Workspace& workspace)
    : RunPanel(focus), charts_(new ChartGrid), examples_(new ExampleList(focus, workspace)) {
    charts_->setObjectName("curves");
    auto* close = new QPushButton("Hide");
    examples_->addButton(close);
    examples_->setMaximumHeight(12 * fontMetrics().height());
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(charts_, 1);
    layout->addWidget(examples_);
    examples_->hide();
    connect(close, &QPushButton::clicked, examples_, &QWidget::hide);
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

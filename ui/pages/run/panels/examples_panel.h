#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_view.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/charts/picture.h"

#include <tightrope/model/point.h>

#include <QStackedWidget>

namespace tightrope::ui {

class ExampleList;

/// One example's marginals at the chosen checkpoint, beside the list and the histogram of all.
class ExamplesPanel : public RunPanel {
public:
    ExamplesPanel(RunFocus& focus, Workspace& workspace);

    QList<QWidget*> presented() override { return {views_, caption_}; }

private:
    struct Solved;

    void refresh() override;
    void solveChosen();
    void showSolved(const Solved& solved);

    ExampleList* list_;
    ChartView* distances_ = new ChartView;
    QLabel* caption_ = wrappingLabel();
    QStackedWidget* views_ = new QStackedWidget;
    GraphView* canvas_ = new GraphView;
    Picture* images_ = new Picture;

    std::shared_ptr<const Evaluation> counted_;
    /// The example and the weights that are on show or on their way.
    std::pair<Split, int> example_{Split::Train, -1};
    std::shared_ptr<const std::vector<double>> weights_;
    std::shared_ptr<const std::vector<Point>> layout_; ///< Kept while the example stays.
    JobRunner jobs_;
};

} // namespace tightrope::ui

#pragma once

#include "ui/pages/run/panels/run_panel.h"

#include <tightrope/model/point.h>

class QLabel;
class QStackedWidget;

namespace tightrope::ui {

class ChartView;
class ExampleList;
class GraphView;
class Picture;

/// One example's marginals at the chosen checkpoint, beside the list and the histogram of all.
class ExamplesPanel : public RunPanel {
public:
    ExamplesPanel(RunFocus& focus, Workspace& workspace);

private:
    struct Solved;

    void refresh() override;
    void solveChosen();
    void showSolved(const Solved& solved);

    ExampleList* list_;
    ChartView* distances_;
    QLabel* caption_;
    QStackedWidget* views_;
    GraphView* canvas_;
    Picture* images_;

    std::shared_ptr<const Evaluation> counted_;
    /// The example and the weights that are on show or on their way.
    std::pair<Split, int> example_{Split::Train, -1};
    std::shared_ptr<const std::vector<double>> weights_;
    std::shared_ptr<const std::vector<Point>> layout_; ///< Kept while the example stays.
    JobRunner jobs_;
};

} // namespace tightrope::ui

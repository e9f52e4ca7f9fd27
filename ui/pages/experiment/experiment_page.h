#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/experiment/result_views.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QTabWidget;

namespace tightrope::ui {

class ChartView;
class Notice;

/// An experiment's queue, and its results as plots and tables.
class ExperimentPage : public Page {
    Q_OBJECT
public:
    ExperimentPage(Workspace& workspace, ItemId experiment);

    std::optional<Figure> figure() const override;

private:
    struct Views;
    struct PlotSlot {
        QComboBox* column;
        ChartView* chart;
        QString wanted;
        std::vector<std::vector<ItemId>> runs;
    };

    QWidget* makePlots();
    QWidget* makeBounds();
    QWidget* makeExportButton();
    QLayout* makeCommandRow();
    void refresh() override;
    void showProgress();
    void showViews(Views views);
    void showPlots();

    Workspace& workspace_;
    ItemId experiment_;
    ExperimentResults results_;
    QLabel* name_;
    QLabel* state_;
    QProgressBar* progress_;
    Notice* problem_;
    QTabWidget* tabs_;
    QComboBox* against_;
    QLabel* note_;
    std::array<PlotSlot, 2> plots_;
    ResultTable* summary_;
    ResultTable* bounds_;
    ResultTable* runs_;
    QLineEdit* command_;
    bool changedMeanwhile_ = false; ///< Whether the project changed while the job was reading it.
};

} // namespace tightrope::ui

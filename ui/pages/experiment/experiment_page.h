#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/experiment/result_views.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/tables/result_table.h"

#include <QProgressBar>
#include <QTabWidget>

namespace tightrope::ui {

class ChartView;

/// An experiment's queue, and its results as plots and tables.
class ExperimentPage : public Page {
public:
    ExperimentPage(Workspace& workspace, ItemId experiment);

    std::optional<Exportable> exportable() const override;
    QList<QWidget*> presented() const override;

private:
    struct Views;
    struct PlotSlot {
        QComboBox* column;
        ChartView* chart;
        QString wanted;
        std::vector<std::vector<ItemId>> runs;
    };

    QWidget* makePlots();
    QWidget* makeComparison();
    QWidget* makeBounds();
    QWidget* makeExportButton();
    QLayout* makeCommandRow();
    void refresh() override;
    void showProgress();
    void showViews(Views views);
    void showCriteria(const QString& chosen);
    void showPlots();

    Workspace& workspace_;
    ItemId experiment_;
    ExperimentResults results_;
    QLabel* name_ = wrappingLabel(1.25);
    QLabel* advice_ = wrappingLabel(1);
    QLabel* state_ = plainLabel();
    QProgressBar* progress_ = new QProgressBar;
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    QTabWidget* tabs_ = new QTabWidget;
    QComboBox* against_ = new QComboBox;
    QLabel* note_ = hintLabel();
    std::array<PlotSlot, 2> plots_;
    std::string figure_ = "auto"; ///< Decides which setting is best.
    QComboBox* criteria_ = choiceBox(Tr::tr("Figure that decides the best setting"));
    ResultTable* comparison_ = new ResultTable;
    QLabel* comparisonNotes_ = hintLabel();
    QPushButton* extend_ = nullptr;
    ResultTable* summary_ = new ResultTable;
    ResultTable* bounds_ = new ResultTable;
    ResultTable* runs_ = new ResultTable;
    QLineEdit* command_ = new QLineEdit;
    bool changedMeanwhile_ = false; ///< Whether the project changed while the job was reading it.
};

} // namespace tightrope::ui

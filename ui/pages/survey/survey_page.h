#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/survey/survey_views.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/charts/chart_view.h"

namespace tightrope::ui {

/// Solves a folder of models, and lists them as they finish. It works on while it is hidden.
class SurveyPage : public Page {
public:
    explicit SurveyPage(Workspace& workspace);

    /// Replaces any earlier survey.
    void survey(const QStringList& filesOrFolders);

    std::optional<Exportable> exportable() const override;
    QList<QWidget*> presented() const override;

private:
    void start();
    void showDisplay(SurveyDisplay display);
    void showBusy(bool busy);
    void openRow(int row);

    Workspace& workspace_;
    QStringList inputs_;
    SurveyOptions options_; ///< Those of the rows on show.
    std::vector<std::string> files_;
    std::vector<std::vector<int>> rowsOfPoints_;
    std::map<std::string, ItemId> opened_;

    QLabel* source_ = wrappingLabel();
    QCheckBox* exact_ = new QCheckBox(Tr::tr("Exact search"));
    QCheckBox* tighten_ = new QCheckBox(Tr::tr("Tighten"));
    QCheckBox* evidence_ = new QCheckBox(Tr::tr("Evidence"));
    QSpinBox* seconds_ = wholeBox(Tr::tr("Seconds for each model"), 1, 86'400, 10);
    QPushButton* button_ = new QPushButton;
    QLabel* headline_ = wrappingLabel(1.15);
    QLabel* guarantees_ = wrappingLabel();
    QLabel* conditions_ = hintLabel();
    Notice* warnings_ = new Notice(Notice::Tone::Warning);
    ChartView* distances_ = new ChartView;
    ChartView* gaps_ = new ChartView;
    ResultTable* table_ = new ResultTable;
    JobRunner solving_;
};

} // namespace tightrope::ui

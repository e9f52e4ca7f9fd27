#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/run/reproduce.h>

namespace tightrope::ui {

/// Honorio and Jaakkola's table, filled in live beside the published values; then how the two
/// trainers' costs grow with the space.
class SlidesPage : public Page {
public:
    SlidesPage();

    std::optional<Exportable> exportable() const override;
    QList<QWidget*> presented() const override { return {state_, distortions_, scaling_}; }

private:
    void start();
    void showRows(const std::vector<TableRow>& rows);
    void showScaling(const std::vector<ScalingPoint>& points);

    QComboBox* spaces_ = choiceBox(Tr::tr("Spaces"));
    QSpinBox* repetitions_;
    QSpinBox* seed_ = wholeBox(Tr::tr("Seed"), 0, 999'999, 0);
    QCheckBox* withoutH_ = new QCheckBox(Tr::tr("Without H"));
    QPushButton* button_ = new QPushButton;
    QLabel* state_ = plainLabel();
    ResultTable* table_ = new ResultTable;
    ChartView* distortions_ = new ChartView;
    ChartView* scaling_ = new ChartView;
    ReproduceOptions options_; ///< Those of the rows on show.
    JobRunner jobs_;
};

} // namespace tightrope::ui

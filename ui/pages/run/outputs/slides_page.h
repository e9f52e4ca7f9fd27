#pragma once

#include "ui/pages/common/workspace.h"

#include <tightrope/experiment/run/reproduce.h>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace tightrope::ui {

class ChartView;
class ResultTable;

/// Honorio and Jaakkola's table, filled in live beside the published values; then how the two
/// trainers' costs grow with the space.
class SlidesPage : public Page {
    Q_OBJECT
public:
    SlidesPage();

    std::optional<Figure> figure() const override;

private:
    void start();
    void showRows(const std::vector<TableRow>& rows);
    void showScaling(const std::vector<ScalingPoint>& points);

    QComboBox* spaces_;
    QSpinBox* repetitions_;
    QSpinBox* seed_;
    QCheckBox* withoutH_;
    QPushButton* button_;
    QLabel* state_;
    ResultTable* table_;
    ChartView* distortions_;
    ChartView* scaling_;
    ReproduceOptions options_; ///< Those of the rows on show.
    JobRunner jobs_;
};

} // namespace tightrope::ui

#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/bound_view.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/charts/chart_view.h"

namespace tightrope::ui {

/// Any bound from numbers alone, and the examples that would bring it under a target.
class BoundCalculator : public Page {
public:
    BoundCalculator();

    std::optional<Exportable> exportable() const override;
    QList<QWidget*> presented() const override { return {problem_, details_, chart_}; }

private:
    void calculate();

    QComboBox* bound_ = choiceBox(Tr::tr("Bound"));
    QFormLayout* form_ = new QFormLayout;
    std::vector<QLineEdit*> fields_; ///< One for each of boundInputs().
    QDoubleSpinBox* target_;
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    BoundView* details_ = new BoundView;
    ChartView* chart_ = new ChartView;
};

} // namespace tightrope::ui

#pragma once

#include "ui/pages/common/workspace.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;

namespace tightrope::ui {

class BoundView;
class ChartView;
class Notice;

/// Any bound from numbers alone, and the examples that would bring it under a target.
class BoundCalculator : public Page {
    Q_OBJECT
public:
    BoundCalculator();

    std::optional<Figure> figure() const override;

private:
    void calculate();

    QComboBox* bound_;
    QFormLayout* form_;
    std::vector<QLineEdit*> fields_; ///< One for each of boundInputs().
    QDoubleSpinBox* target_;
    Notice* problem_;
    BoundView* details_;
    ChartView* chart_;
};

} // namespace tightrope::ui

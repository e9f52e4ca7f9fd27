#pragma once

#include "ui/support/controls.h"

#include <tightrope/structured/dataset.h>

namespace tightrope::ui {

/// What a prediction is to give beside each example's rounded answer.
class RequestBar : public QWidget {
public:
    /// Without a relaxation, only exact answers are on offer.
    explicit RequestBar(bool hasRelaxation);

    PredictionRequest request() const;

private:
    QCheckBox* exact_ = new QCheckBox(Tr::tr("Exact answers"));
    QCheckBox* keep_ = new QCheckBox(Tr::tr("Keep given labels"));
    QCheckBox* scores_ = new QCheckBox(Tr::tr("Margins"));
    QSpinBox* best_;
};

} // namespace tightrope::ui

#include "ui/pages/run/predictions/request_bar.h"

#include <tightrope/experiment/run/predict.h>

namespace tightrope::ui {

RequestBar::RequestBar(bool hasRelaxation)
    : best_(wholeBox(Tr::tr("Best labellings"), 0, mostBestLabellings, 0)) {
    exact_->setObjectName("exactAnswers");
    keep_->setObjectName("keepLabels");
    scores_->setObjectName("withScores");
    exact_->setToolTip(hasRelaxation
                           ? Tr::tr("Solves the fractional examples exactly, not by rounding.")
                           : Tr::tr("Decodes exactly, if this model can be."));
    keep_->setToolTip(Tr::tr("Holds the labels that the data gives, and completes the others."));
    scores_->setToolTip(Tr::tr("Adds each label's margin and its marginal in the relaxation."));
    best_->setToolTip(Tr::tr("How many of each example's best labellings to list."));
    QLabel* best = plainLabel(Tr::tr("Best"));
    setLayout(inset(across({exact_, keep_, scores_, best, best_})));
    for (QWidget* control : std::initializer_list<QWidget*>{keep_, scores_, best, best_}) {
        control->setVisible(hasRelaxation);
    }
}

PredictionRequest RequestBar::request() const {
    return {.exact = exact_->isChecked() ? std::optional(true) : std::nullopt,
            .scores = scores_->isChecked(),
            .best = best_->value(),
            .keepsLabels = keep_->isChecked()};
}

} // namespace tightrope::ui

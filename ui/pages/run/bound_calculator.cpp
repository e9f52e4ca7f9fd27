#include "ui/pages/run/bound_calculator.h"

#include "ui/pages/run/bound_view.h"
#include "ui/pages/run/run_plots.h"
#include "ui/support/labels.h"
#include "ui/support/notice.h"
#include "ui/views/charts/chart_view.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/core/error.h>

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

#include <algorithm>

namespace tightrope::ui {

BoundCalculator::BoundCalculator()
    : bound_(new QComboBox), form_(new QFormLayout), target_(makeTargetField()),
      problem_(new Notice(Notice::Tone::Problem)), details_(new BoundView), chart_(new ChartView) {
    // Numbers of the planted clique's and the sets' size, so that every bound starts out defined.
    constexpr BoundInputs example{.examples = 1000,
                                  .empirical = 0.1,
                                  .dimension = 3,
                                  .featureBound = 1.732,
                                  .radius = 10,
                                  .parts = 105,
                                  .squaredNorm = 3,
                                  .nonZeros = 4,
                                  .logOutputs = 7.2};
    bound_->setObjectName("bound");
    bound_->setAccessibleName("Bound");
    for (const BoundEntry& entry : boundCatalogue()) {
        bound_->addItem(toQt(entry.name));
    }
    bound_->setCurrentText("corollary-1");
    form_->setRowWrapPolicy(QFormLayout::WrapAllRows);
    form_->addRow("Bound", bound_);
    for (const BoundInput& input : boundInputs()) {
        QLineEdit* field =
            fields_.emplace_back(new QLineEdit(QString::number(example.*input.field)));
        field->setObjectName(toQt(input.name));
        field->setAccessibleName(toQt(input.label));
        field->setToolTip("--" + toQt(input.name) + " on the command line");
        form_->addRow(toQt(input.label), field);
        connect(field, &QLineEdit::textChanged, this, &BoundCalculator::calculate);
    }
    form_->addRow("Target for the bound", target_);
    auto* results = new QVBoxLayout;
    results->addWidget(problem_);
    results->addWidget(details_, 1);
    results->addWidget(chart_, 1);
    auto* columns = new QHBoxLayout;
    columns->addLayout(form_, 1);
    columns->addSpacing(8);
    columns->addLayout(results, 2);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(headingLabel("Bound calculator", 1.25));
    layout->addWidget(hintLabel("Numbers alone cannot show that a bound's conditions hold, so this "
                                "is a diagnostic. A run checks them."));
    layout->addLayout(columns, 1);
    connect(bound_, &QComboBox::currentIndexChanged, this, &BoundCalculator::calculate);
    connect(target_, &QDoubleSpinBox::valueChanged, this, &BoundCalculator::calculate);
    calculate();
}

std::optional<Figure> BoundCalculator::figure() const {
    return chart_->figure();
}

void BoundCalculator::calculate() {
    const BoundEntry& entry = boundCatalogue()[bound_->currentIndex()];
    BoundInputs inputs;
    QString problem;
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        const BoundInput& input = boundInputs()[index];
        const bool used = std::ranges::find(entry.inputs, input.name) != entry.inputs.end();
        form_->setRowVisible(fields_[index], used);
        if (input.field == &BoundInputs::empirical) {
            fields_[index]->setToolTip(plainToolTip("The mean of " + toQt(entry.empirical)));
        }
        bool isNumber = true;
        if (used) {
            inputs.*input.field = fields_[index]->text().toDouble(&isNumber);
        }
        if (!isNumber) {
            problem = toQt(input.label) + " needs a number, such as 0.05 or 1e6.";
        }
    }
    try {
        if (problem.isEmpty()) {
            const BoundReport report = evaluateBound(entry.name, inputs);
            details_->showBound(report, targetFor(report, *target_));
            chart_->setPlot(examplesPlot(report, targetFor(report, *target_)));
        }
    } catch (const Error& error) {
        problem = toQt(error.what());
    }
    problem_->say(problem);
    if (!problem.isEmpty()) {
        details_->clear();
        chart_->setPlot({});
    }
}

} // namespace tightrope::ui

#include "ui/pages/run/bound_calculator.h"

#include "ui/pages/common/figure_names.h"
#include "ui/pages/run/run_plots.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/core/error.h>

#include <algorithm>

namespace tightrope::ui {

BoundCalculator::BoundCalculator() : target_(makeTargetField()) {
    // Numbers of the planted clique's and the sets' size, so that every bound starts out defined.
    constexpr BoundInputs example{.examples = 1000,
                                  .empirical = 0.1,
                                  .dimension = 3,
                                  .featureBound = 1.732,
                                  .radius = 10,
                                  .parts = 105,
                                  .squaredNorm = 3,
                                  .nonZeros = 4,
                                  .logOutputs = 7.2,
                                  .divergence = 50,
                                  .eta = 0.01,
                                  .draws = 10'000};
    for (const BoundEntry& entry : boundCatalogue()) {
        addChoice(*bound_, boundLabel(entry.name), boundDefinition(entry.name));
    }
    bound_->setCurrentText(boundLabel("corollary-1"));
    form_->setRowWrapPolicy(QFormLayout::WrapAllRows);
    form_->addRow(Tr::tr("Bound"), bound_);
    for (const BoundInput& input : boundInputs()) {
        QLineEdit* field =
            fields_.emplace_back(new QLineEdit(QString::number(example.*input.field)));
        field->setObjectName(toQt(input.name));
        field->setAccessibleName(toQt(input.label));
        field->setToolTip(Tr::tr("--%1 on the command line").arg(toQt(input.name)));
        form_->addRow(toQt(input.label), field);
        connect(field, &QLineEdit::textChanged, this, &BoundCalculator::calculate);
    }
    form_->addRow(Tr::tr("Target for the bound"), target_);
    QBoxLayout* results = down({problem_, {details_, 1}, {chart_, 1}});
    QBoxLayout* columns = across({{form_, 1}, Gap{8}, {results, 2}});
    setLayout(
        down({headingLabel(Tr::tr("Bound calculator"), 1.25),
              hintLabel(Tr::tr("Numbers alone cannot show that a bound's conditions hold, so this "
                               "is a diagnostic. A run checks them.")),
              {columns, 1}}));
    connect(bound_, &QComboBox::currentIndexChanged, this, &BoundCalculator::calculate);
    connect(target_, &QDoubleSpinBox::valueChanged, this, &BoundCalculator::calculate);
    calculate();
}

std::optional<Exportable> BoundCalculator::exportable() const {
    return chart_->exportable();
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
            fields_[index]->setToolTip(
                plainToolTip(Tr::tr("The mean of %1").arg(toQt(entry.empirical))));
        }
        bool isNumber = true;
        if (used) {
            inputs.*input.field = fields_[index]->text().toDouble(&isNumber);
        }
        if (!isNumber) {
            problem = Tr::tr("%1 needs a number, such as 0.05 or 1e6.").arg(toQt(input.label));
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

#include "ui/pages/run/panels/bounds_panel.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/controls.h"
#include "ui/support/numbers.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/experiment/guarantees/advice.h>

#include <QHeaderView>

namespace tightrope::ui {

BoundsPanel::BoundsPanel(RunFocus& focus) : RunPanel(focus), target_(makeTargetField()) {
    table_->setObjectName("bounds");
    table_->horizontalHeader()->setStretchLastSection(true);
    auto* targetRow = new QFormLayout;
    targetRow->addRow(Tr::tr("Target for the bound"), target_);
    QBoxLayout* left = down({table_, targetRow, {details_, 1}});
    QBoxLayout* right = down({terms_, examples_});
    setLayout(across({{left, 1}, {right, 1}}));

    connect(table_, &ResultTable::rowChosen, this, [this](int row) {
        chosen_ = reports_[row].name;
        showChosenBound();
    });
    connect(target_, &QDoubleSpinBox::valueChanged, this, &BoundsPanel::refresh);
    connect(terms_, &ChartView::clicked, this, [this, &focus](double x) {
        if (terms_->plot().x.categories.isEmpty()) {
            focus.chooseCheckpointAt(x);
        }
    });
}

void BoundsPanel::refresh() {
    const std::optional<int> checkpoint = focus().checkpoint();
    const RunRecord& record = focus().record();
    reports_ = checkpoint ? boundsToShow(record, boundsAt(record, *checkpoint))
                          : std::vector<BoundReport>();
    std::ranges::stable_sort(reports_, {}, [](const BoundReport& report) {
        return std::pair(report.vacuous(), !report.guarantee());
    });
    Results results{
        .title = Tr::tr("Bounds"),
        .columns = {{Tr::tr("Bound"), Tr::tr("Choose one to see its terms and conditions.")},
                    {Tr::tr("Value"),
                     Tr::tr("Rounded up, and never clipped, even where it is vacuous.")},
                    {Tr::tr("Status"),
                     Tr::tr("A guarantee has all its conditions met; a diagnostic does not.")},
                    {Tr::tr("Examples\nneeded"),
                     Tr::tr("To bring it under the target, all else equal.")}},
        .hint = checkpoint ? Tr::tr("No bound is defined at this checkpoint's weights.")
                           : focus().waitingHint()};
    for (const BoundReport& report : reports_) {
        const bool hasEnough = target_->value() == 0 && !report.vacuous();
        results.rows.push_back(
            {{.text = boundLabel(report.name), .toolTip = boundDefinition(report.name)},
             {formatFigure(roundedUp(report.value)), report.value},
             {toQt(report.standing())},
             hasEnough ? Cell{Tr::tr("no more"), 0}
                       : numberCell(examplesNeeded(report, targetFor(report, *target_)))});
    }
    table_->setResults(std::move(results));
    const int rows = std::max(3, static_cast<int>(reports_.size()));
    table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() + 4 +
                           rows * table_->verticalHeader()->defaultSectionSize());
    showChosenBound();
}

void BoundsPanel::showChosenBound() {
    if (reports_.empty()) {
        details_->clear();
        terms_->setPlot({.title = Tr::tr("Terms"), .hint = table_->results().hint});
        examples_->setPlot({.title = Tr::tr("With more examples"), .hint = table_->results().hint});
        return;
    }
    if (const auto headlines = headlineBounds(reports_); chosen_.empty() && !headlines.empty()) {
        chosen_ = headlines[0].name;
    }
    auto report = std::ranges::find(reports_, chosen_, &BoundReport::name);
    report = report == reports_.end() ? reports_.begin() : report;
    if (const int row = static_cast<int>(report - reports_.begin()); table_->chosenRow() != row) {
        const QSignalBlocker blocker(table_);
        table_->chooseRow(row);
    }
    details_->showBound(*report, targetFor(*report, *target_));
    terms_->setPlot(termsPlot(focus().record(), report->name, focus().time()));
    terms_->setCursorAt(terms_->plot().x.categories.isEmpty() ? focus().cursor() : std::nullopt);
    examples_->setPlot(examplesPlot(*report, targetFor(*report, *target_)));
}

} // namespace tightrope::ui

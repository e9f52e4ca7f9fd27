#include "ui/theme/controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QSpinBox>
#include <QTableView>

namespace tightrope::ui {

QComboBox* choiceBox(const QString& name) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    return box;
}

QSpinBox* wholeBox(const QString& name, int least, int most, int value) {
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setObjectName(name);
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    return box;
}

QDoubleSpinBox* decimalBox(const QString& name, double least, double most, double value) {
    auto* box = new QDoubleSpinBox;
    box->setAccessibleName(name);
    box->setObjectName(name);
    box->setRange(least, most);
    box->setSingleStep(most <= 1 ? 0.05 : 0.1);
    box->setValue(value);
    box->setKeyboardTracking(false);
    return box;
}

QWidget* rowOf(const QList<QWidget*>& widgets) {
    auto* row = new QWidget;
    auto* line = new QHBoxLayout(row);
    line->setContentsMargins({});
    for (QWidget* widget : widgets) {
        line->addWidget(widget);
    }
    return row;
}

void makeListing(QTableView* table, const QString& name) {
    table->setAccessibleName(name);
    table->setObjectName(name);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setTabKeyNavigation(false);
    table->setAlternatingRowColors(true);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 7);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table->horizontalHeader()->setStretchLastSection(true);
}

} // namespace tightrope::ui

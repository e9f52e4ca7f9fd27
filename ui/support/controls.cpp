#include "ui/support/controls.h"

#include "ui/support/labels.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSpinBox>

namespace tightrope::ui {

QComboBox* choiceBox(const QString& name) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    return box;
}

void addChoice(QComboBox& box, const QString& text, const QString& description,
               const QVariant& data) {
    box.addItem(text, data);
    box.setItemData(box.count() - 1, plainToolTip(description), Qt::ToolTipRole);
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

} // namespace tightrope::ui

#include "ui/support/controls.h"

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

QSpinBox* columnBox(const QString& name) {
    QSpinBox* box = wholeBox(name, 0, 999, 0);
    box->setSpecialValueText("auto");
    box->setToolTip(Tr::tr("Columns count from 1."));
    return box;
}

QPushButton* pushButton(const QString& text, const QString& toolTip, QObject* receiver,
                        std::function<void()> run) {
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    button->setToolTip(toolTip.isEmpty() ? toolTip : plainToolTip(toolTip));
    QObject::connect(button, &QPushButton::clicked, receiver, std::move(run));
    return button;
}

QDialogButtonBox* dialogButtons(QDialog& dialog, const QString& acceptText,
                                std::function<void()> accept) {
    dialog.setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(acceptText);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(
        buttons, &QDialogButtonBox::accepted, &dialog,
        [&dialog, accept = std::move(accept)] { accept ? accept() : dialog.accept(); });
    return buttons;
}

QWidget* rowOf(std::initializer_list<LayoutEntry> entries) {
    return widgetOf(across(entries));
}

} // namespace tightrope::ui

#pragma once

#include <QList>
#include <QString>
#include <QVariant>

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;
class QWidget;

/// Controls that carry an accessible name, and report a number only once it is fully typed.
namespace tightrope::ui {

QComboBox* choiceBox(const QString& name);
/// Adds an entry whose tooltip says what it is.
void addChoice(QComboBox& box, const QString& text, const QString& description,
               const QVariant& data = {});
QSpinBox* wholeBox(const QString& name, int least, int most, int value);
QDoubleSpinBox* decimalBox(const QString& name, double least, double most, double value);
/// Side by side, without margins.
QWidget* rowOf(const QList<QWidget*>& widgets);

} // namespace tightrope::ui

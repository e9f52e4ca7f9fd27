#pragma once

#include <QList>
#include <QString>

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;
class QTableView;
class QWidget;

/// Controls that carry an accessible name, and report a number only once it is fully typed.
namespace tightrope::ui {

QComboBox* choiceBox(const QString& name);
QSpinBox* wholeBox(const QString& name, int least, int most, int value);
QDoubleSpinBox* decimalBox(const QString& name, double least, double most, double value);
/// Side by side, without margins.
QWidget* rowOf(const QList<QWidget*>& widgets);
/// Sets a table up as a read-only list of whole rows.
void makeListing(QTableView* table, const QString& name);

} // namespace tightrope::ui

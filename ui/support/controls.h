#pragma once

#include "ui/support/labels.h"
#include "ui/support/layouts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include <functional>

/// What forms are made of: labels, layouts and the usual controls. The controls made here carry an
/// accessible name, and report a number only once it is fully typed.
namespace tightrope::ui {

QComboBox* choiceBox(const QString& name);
/// Adds an entry whose tooltip says what it is.
void addChoice(QComboBox& box, const QString& text, const QString& description,
               const QVariant& data = {});

QSpinBox* wholeBox(const QString& name, int least, int most, int value);
QDoubleSpinBox* decimalBox(const QString& name, double least, double most, double value);
/// A column of a file, counted from 1. At 0 it reads "auto".
QSpinBox* columnBox(const QString& name);

/// A button that calls `run` for as long as `receiver` lives. It is never a dialog's default.
QPushButton* pushButton(const QString& text, const QString& toolTip, QObject* receiver,
                        std::function<void()> run);

/// Cancel, and a default button with this text. It calls `accept`, or else accepts the dialog.
/// The dialog is deleted when it closes.
QDialogButtonBox* dialogButtons(QDialog& dialog, const QString& acceptText,
                                std::function<void()> accept = {});

/// Side by side, without margins.
QWidget* rowOf(std::initializer_list<LayoutEntry> entries);

} // namespace tightrope::ui

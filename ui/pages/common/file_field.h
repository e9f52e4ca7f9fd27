#pragma once

#include "ui/support/controls.h"

namespace tightrope::ui {

/// The path of a data file, typed or browsed for.
class FileField : public QWidget {
    Q_OBJECT
public:
    /// `purpose` names the file for the user, as in "Training data".
    explicit FileField(const QString& purpose, QWidget* parent = nullptr);

    QString path() const;
    void setPath(const QString& path);

signals:
    /// Once a path has been chosen or typed in full.
    void changed();

private:
    void announce();

    QLineEdit* line_ = new QLineEdit;

    QString announced_;
};

/// A reader's message, with each command-line flag replaced by the name of its field in the window.
QString withFieldNames(QString message);

} // namespace tightrope::ui

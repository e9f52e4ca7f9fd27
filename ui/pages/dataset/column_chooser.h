#pragma once

#include "ui/support/controls.h"

#include <tightrope/io/data_summary.h>

#include <QListWidget>

namespace tightrope::ui {

/// Says what each column of a table or a CoNLL file is, as the command line's flags do.
class ColumnChooser : public QWidget {
    Q_OBJECT
public:
    ColumnChooser();

    /// Without encodings.
    const DataOptions& options() const { return options_; }
    void clear();
    /// Offers what suits the file. Without a preview it offers everything, since the right choice
    /// may be what makes the file readable.
    void showChoicesFor(const DataPreview* preview);

signals:
    void changed();
    void refused(const QString& reason);

private:
    QLineEdit* makeNamesField(std::vector<std::string>& names, const QString& toolTip);
    void giveRole(PreviewColumn::Role role);

    DataOptions options_;
    std::vector<PreviewColumn> columns_;
    QFormLayout* form_ = new QFormLayout;
    QLineEdit* labels_ = new QLineEdit;
    QLineEdit* ignored_;
    QLineEdit* kept_;
    QSpinBox* word_ = columnBox(Tr::tr("Word column"));
    QSpinBox* label_ = columnBox(Tr::tr("Label column"));
    QCheckBox* documents_ = new QCheckBox(Tr::tr("Keep documents whole"));
    QListWidget* list_ = new QListWidget;
    QWidget* roles_ = nullptr;
};

QString roleName(PreviewColumn::Role role);

} // namespace tightrope::ui

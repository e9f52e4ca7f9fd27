#pragma once

#include "ui/jobs/job_runner.h"

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/data_summary.h>

#include <QDialog>

class QButtonGroup;
class QLabel;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace tightrope::ui {

class FileField;
class Notice;
class ResultTable;

/// Previews a data file, and lets the user pick its label columns and what to hold out.
class ImportDialog : public QDialog {
    Q_OBJECT
public:
    explicit ImportDialog(const QString& path, QWidget* parent = nullptr);

signals:
    /// `spec` holds the chosen split.
    void imported(const ProjectDataset& dataset, const RunSpec& spec);

private:
    QLayout* makeSplitRows();
    QWidget* makeColumnChooser();
    QString testPath() const;
    void readPreview();
    void showPreview(const DataPreview& preview);
    void showColumns(const DataPreview& preview);
    void giveRole(PreviewColumn::Role role);
    void startImport();

    FileField* train_;
    FileField* test_;
    QButtonGroup* split_;
    QSpinBox* holdout_;
    QWidget* chooser_;
    QLineEdit* labels_;
    QListWidget* columnList_;
    ResultTable* rows_;
    QLabel* summary_;
    Notice* warnings_;
    Notice* problem_;
    QPushButton* import_ = nullptr;

    DataOptions options_;
    std::vector<PreviewColumn> columns_;
    JobRunner jobs_;
};

} // namespace tightrope::ui

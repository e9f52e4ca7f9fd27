#pragma once

#include "ui/jobs/job_runner.h"

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/data_summary.h>

#include <QDialog>

class QButtonGroup;
class QLabel;
class QSpinBox;

namespace tightrope::ui {

class ColumnChooser;
class FileField;
class Notice;
class ResultTable;
class TextPreview;

/// Previews a data file, and lets the user pick its encoding, its columns and what to hold out.
class ImportDialog : public QDialog {
    Q_OBJECT
public:
    explicit ImportDialog(const QString& path, QWidget* parent = nullptr);

signals:
    /// `spec` holds the chosen split.
    void imported(const ProjectDataset& dataset, const RunSpec& spec);

private:
    QLayout* makeSplitRow();
    QString testPath() const;
    DataOptions options() const;
    void chooseEncoding(const QString& path);
    void readPreview();
    void showPreview(const DataPreview& preview);
    void showFailure(const QString& message);
    void startImport();

    FileField* train_;
    FileField* test_;
    QButtonGroup* split_;
    QSpinBox* holdout_;
    ColumnChooser* columns_;
    ResultTable* rows_;
    TextPreview* lines_;
    QLabel* summary_;
    Notice* warnings_;
    Notice* problem_;
    QPushButton* encodingButton_ = nullptr;
    QPushButton* import_ = nullptr;
    std::string encoding_;
    std::string testEncoding_;
    JobRunner jobs_;
};

} // namespace tightrope::ui

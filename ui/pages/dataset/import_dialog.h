#pragma once

#include "ui/jobs/job_runner.h"
#include "ui/pages/common/encoding_dialog.h"
#include "ui/pages/common/file_field.h"
#include "ui/pages/dataset/column_chooser.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/data_summary.h>

#include <QButtonGroup>

namespace tightrope::ui {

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

    FileField* train_ = new FileField(Tr::tr("Training data"));
    FileField* test_ = new FileField(Tr::tr("Test data"));
    QButtonGroup* split_ = new QButtonGroup(this);
    QSpinBox* holdout_ = wholeBox(Tr::tr("Share held out"), 1, 90, 25);
    ColumnChooser* columns_ = new ColumnChooser;
    ResultTable* rows_ = new ResultTable;
    TextPreview* lines_ = new TextPreview;
    QLabel* summary_ = headingLabel({});
    Notice* warnings_ = new Notice(Notice::Tone::Warning);
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    QPushButton* encodingButton_ = nullptr;
    QPushButton* import_ = nullptr;
    std::string encoding_;
    std::string testEncoding_;
    JobRunner jobs_;
};

} // namespace tightrope::ui

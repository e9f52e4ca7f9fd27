#pragma once

#include "ui/jobs/job_runner.h"

#include <tightrope/experiment/sweep/experiment_spec.h>
#include <tightrope/structured/dataset.h>

#include <QDialog>

#include <memory>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace tightrope::ui {

class Notice;
class RunForm;

/// Asks which options to sweep, and over how many seeds or folds.
class ExperimentDialog : public QDialog {
    Q_OBJECT
public:
    ExperimentDialog(const RunSpec& base, std::shared_ptr<const Dataset> data, bool hasTestData,
                     QWidget* parent = nullptr);

    /// Valid once the dialog is accepted.
    const ExperimentSpec& spec() const { return spec_; }

private:
    struct SweepRow {
        QComboBox* option;
        QLineEdit* values;
    };

    QLayout* addSweepRow();
    QString suggestedValues(const std::string& option) const;
    void check();

    std::shared_ptr<const Dataset> data_;
    ExperimentSpec spec_;
    std::vector<SweepRow> sweeps_;
    RunForm* base_;
    QSpinBox* seeds_;
    QSpinBox* folds_;
    QCheckBox* control_;
    QLabel* count_;
    Notice* problem_;
    QPushButton* start_ = nullptr;
    JobRunner planning_;
};

} // namespace tightrope::ui

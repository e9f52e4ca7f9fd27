#pragma once

#include "ui/jobs/job_runner.h"
#include "ui/pages/common/run_form.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"

#include <tightrope/experiment/sweep/experiment_spec.h>
#include <tightrope/structured/dataset.h>

#include <memory>

namespace tightrope::ui {

/// Asks which options to sweep, and over how many seeds or folds.
class ExperimentDialog : public QDialog {
    Q_OBJECT
public:
    enum class Purpose {
        New,
        Copy,
        Extend, ///< Only values, seeds and repeats can be added.
    };

    ExperimentDialog(Purpose purpose, ExperimentSpec start, const RunData& data,
                     QWidget* parent = nullptr);

    /// Valid once the dialog is accepted.
    const ExperimentSpec& spec() const { return spec_; }

private:
    struct SweepRow {
        QComboBox* option;
        QLineEdit* values;
    };

    QLayout* makeDesign();
    QLayout* addSweepRow();
    void showStart();
    QString suggestedValues(const std::string& option) const;
    void check();

    Purpose purpose_;
    ExperimentSpec original_;
    std::shared_ptr<const Dataset> data_;
    ExperimentSpec spec_;
    std::vector<SweepRow> sweeps_;
    RunForm* base_ = new RunForm;
    QSpinBox* seeds_ = wholeBox(Tr::tr("Seeds"), 1, 10'000, 1);
    QSpinBox* folds_ = wholeBox(Tr::tr("Folds"), 1, 10'000, 1);
    QSpinBox* repeats_ = wholeBox(Tr::tr("Repeats"), 1, 10'000, 1);
    QCheckBox* stratify_ = new QCheckBox(Tr::tr("Stratify the folds"));
    QCheckBox* control_ = new QCheckBox(Tr::tr("Repeat every run on shuffled labels"));
    QLabel* count_ = headingLabel({});
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    QPushButton* start_ = nullptr;
    JobRunner planning_;
};

} // namespace tightrope::ui

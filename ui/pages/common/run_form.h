#pragma once

#include "ui/jobs/job_runner.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"

#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/run_spec.h>
#include <tightrope/structured/dataset.h>

#include <map>
#include <memory>
#include <set>

namespace tightrope::ui {

/// A field for each of the engine's run options; those that have no effect are hidden.
class RunForm : public QWidget {
    Q_OBJECT
public:
    explicit RunForm(QWidget* parent = nullptr);

    void setSpec(const RunSpec& spec);
    const RunSpec& spec() const { return spec_; }
    /// Decides which options and choices are offered. It may be null.
    void setData(std::shared_ptr<const Dataset> data, bool hasTestData);
    /// Hides these options, whose values come from elsewhere.
    void setSwept(std::set<std::string> names);
    /// Why the options cannot be trained with, as far as is known; empty if they can.
    const QString& problem() const { return problem_; }
    /// Whether spec() holds what every field says.
    bool isWellFormed() const { return rejected_.empty(); }

signals:
    void edited();
    /// problem() may have changed.
    void checked();

private:
    QWidget* makeField(const RunOption& option);
    void take(const RunOption& option, const QString& text);
    void takeFromFile(const RunOption& option);
    void showValues();
    void check();
    void showRelevantFields();

    RunSpec spec_;
    std::shared_ptr<const Dataset> data_;
    bool hasTestData_ = false;
    std::set<std::string> swept_;
    QFormLayout* form_ = new QFormLayout;
    std::vector<QWidget*> fields_; ///< One for each of runOptions().
    QCheckBox* more_ = new QCheckBox(Tr::tr("More options"));
    Notice* problemLabel_ = new Notice(Notice::Tone::Problem);
    std::map<std::string, QString> rejected_; ///< Why each field's text was not taken.
    QString problem_;
    std::optional<RunSpec> resolved_; ///< The last options that suited the data.
    QString unsuitable_;              ///< Why the latest did not.
    JobRunner resolving_;
    JobRunner reading_;
};

} // namespace tightrope::ui

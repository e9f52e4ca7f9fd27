#include "ui/pages/common/experiment_dialog.h"

#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/experiment.h>

namespace tightrope::ui {

ExperimentDialog::ExperimentDialog(const RunSpec& base, std::shared_ptr<const Dataset> data,
                                   bool hasTestData, QWidget* parent)
    : QDialog(parent), data_(std::move(data)) {
    constexpr int mostSweeps = 4;
    setWindowTitle(Tr::tr("New experiment"));
    resize(860, 460);
    base_->setSpec(base);
    base_->setData(data_, hasTestData);
    seeds_->setToolTip(
        Tr::tr("Each setting is repeated with this many seeds, which gives the spread."));
    folds_->setSpecialValueText(Tr::tr("no cross-validation"));
    control_->setObjectName("shuffledControl");
    control_->setToolTip(
        Tr::tr("Training on nonsense is tight too: the control shows what tightness is worth."));

    auto* design = new QFormLayout;
    design->addRow(headingLabel(Tr::tr("Sweep")));
    for (int row = 0; row < mostSweeps; ++row) {
        design->addRow(addSweepRow());
    }
    design->addRow(headingLabel(Tr::tr("Repeat")));
    design->addRow(Tr::tr("&Seeds"), seeds_);
    design->addRow(Tr::tr("&Folds"), folds_);
    design->addRow(control_);
    design->addRow(problem_);
    QBoxLayout* others = down({headingLabel(Tr::tr("Everything else")), {scrolling(base_), 1}});
    QBoxLayout* columns = across({{design, 4}, Gap{24}, {others, 3}});
    QDialogButtonBox* buttons = dialogButtons(*this, Tr::tr("Start"));
    start_ = buttons->button(QDialogButtonBox::Ok);
    start_->setObjectName("startExperiment");
    QBoxLayout* footer = across({{count_, 1}, buttons});
    setLayout(down({{columns, 1}, footer}));

    connect(&planning_, &JobRunner::failed, this, [this](const QString& message) {
        count_->clear();
        problem_->say(message);
    });
    connect(base_, &RunForm::edited, this, &ExperimentDialog::check);
    for (QSpinBox* box : {seeds_, folds_}) {
        box->setKeyboardTracking(true); // The count of runs follows each key.
        connect(box, &QSpinBox::valueChanged, this, &ExperimentDialog::check);
    }
    connect(control_, &QCheckBox::toggled, this, &ExperimentDialog::check);
    sweeps_.front().option->setCurrentIndex(sweeps_.front().option->findData("lambda"));
}

QLayout* ExperimentDialog::addSweepRow() {
    const SweepRow row = sweeps_.emplace_back(SweepRow{new QComboBox, new QLineEdit});
    const QString number = QString::number(sweeps_.size());
    row.option->setObjectName("sweptOption" + number);
    row.option->setAccessibleName(Tr::tr("Swept option %1").arg(number));
    row.values->setObjectName("sweptValues" + number);
    row.values->setAccessibleName(Tr::tr("Values of swept option %1").arg(number));
    row.values->setEnabled(false);
    row.option->addItem(Tr::tr("(nothing)"));
    for (const RunOption* option : sweepableOptions()) {
        // The results go by the option's name, which its label may not resemble.
        const QString name = toQt(option->name);
        const QString label = toQt(option->label);
        const bool alike = label.contains(name.left(4), Qt::CaseInsensitive);
        row.option->addItem(alike ? label : label + " (" + name + ')', name);
    }
    connect(row.option, &QComboBox::currentIndexChanged, this, [this, row](int index) {
        const std::string name = row.option->currentData().toString().toStdString();
        row.values->setEnabled(index > 0);
        row.values->setPlaceholderText(index > 0 ? Tr::tr("values, with commas between") : "");
        row.values->setText(index > 0 ? suggestedValues(name) : QString());
        row.option->setToolTip(index > 0 ? plainToolTip(toQt(findRunOption(name).help)) : "");
        check();
    });
    connect(row.values, &QLineEdit::textEdited, this, &ExperimentDialog::check);
    return across({row.option, {row.values, 1}});
}

QString ExperimentDialog::suggestedValues(const std::string& option) const {
    if (option == "lambda") {
        return "0.01, 0.1, 1";
    }
    if (option == "proposals") {
        return "1, 3, 10, 30";
    }
    QStringList values;
    if (option == "examples") {
        const int available = data_->size() - qRound(data_->size() * base_->spec().holdout);
        for (const int part : {16, 4, 1}) {
            values.append(QString::number(std::max(1, available / part)));
        }
        values.removeDuplicates();
    } else if (findRunOption(option).kind == RunOption::Kind::Choice) {
        for (const std::string& choice : choicesFor(option, *data_)) {
            values.append(toQt(choice));
        }
        values.removeAll("auto");
    }
    return values.join(", ");
}

void ExperimentDialog::check() {
    ExperimentSpec spec{.base = base_->spec(),
                        .seeds = seeds_->value(),
                        .folds = folds_->value() > 1 ? folds_->value() : 0,
                        .shuffledControl = control_->isChecked()};
    if (spec.folds > 0) {
        spec.base.holdout = 0;
    }
    std::vector<std::pair<std::string, std::string>> swept;
    std::set<std::string> names;
    for (const SweepRow& row : sweeps_) {
        if (row.option->currentIndex() > 0) {
            swept.emplace_back(row.option->currentData().toString().toStdString(),
                               row.values->text().toStdString());
            names.insert(swept.back().first);
        }
    }
    base_->setSwept(std::move(names));
    start_->setEnabled(false);
    planning_.start(
        {},
        [spec, swept, data = data_](const JobContext& job) mutable {
            for (const auto& [option, values] : swept) {
                spec.sweeps.push_back(parseSweep(option, values));
            }
            return std::pair(spec, checkPlan(spec, *data, job.control));
        },
        [this](const auto& plan) {
            spec_ = plan.first;
            count_->setText(Tr::tr("%Ln run(s)", "", plan.second));
            problem_->say({});
            start_->setEnabled(base_->isWellFormed());
        });
}

} // namespace tightrope::ui

#include "ui/pages/common/experiment_dialog.h"

#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/extension.h>
#include <tightrope/experiment/tuning/tuning.h>

namespace tightrope::ui {

ExperimentDialog::ExperimentDialog(Purpose purpose, ExperimentSpec start, const RunData& data,
                                   QWidget* parent)
    : QDialog(parent), purpose_(purpose), original_(std::move(start)), data_(data.train) {
    setWindowTitle(purpose == Purpose::New    ? Tr::tr("New experiment")
                   : purpose == Purpose::Copy ? Tr::tr("Copy the experiment")
                                              : Tr::tr("Extend the experiment"));
    resize(860, 500);
    base_->setSpec(original_.base);
    base_->setData(data_, data.test != nullptr);
    QBoxLayout* others = down({headingLabel(Tr::tr("Everything else")), {scrolling(base_), 1}});
    QBoxLayout* columns = across({{makeDesign(), 4}, Gap{24}, {others, 3}});
    QDialogButtonBox* buttons = dialogButtons(*this, Tr::tr("Start"));
    start_ = buttons->button(QDialogButtonBox::Ok);
    start_->setObjectName("startExperiment");
    count_->setObjectName("runCount");
    QBoxLayout* footer = across({{count_, 1}, buttons});
    setLayout(down({{columns, 1}, footer}));
    showStart();

    connect(&planning_, &JobRunner::failed, this, [this](const QString& message) {
        count_->clear();
        problem_->say(message);
    });
    connect(base_, &RunForm::edited, this, &ExperimentDialog::check);
    for (QSpinBox* box : {seeds_, folds_, repeats_}) {
        box->setKeyboardTracking(true); // The count of runs follows each key.
        connect(box, &QSpinBox::valueChanged, this, &ExperimentDialog::check);
    }
    for (QCheckBox* box : {stratify_, control_}) {
        connect(box, &QCheckBox::toggled, this, &ExperimentDialog::check);
    }
    check();
}

QLayout* ExperimentDialog::makeDesign() {
    constexpr std::size_t usualRows = 4;
    seeds_->setToolTip(
        Tr::tr("Each setting is repeated with this many seeds, which gives the spread."));
    folds_->setSpecialValueText(Tr::tr("no cross-validation"));
    repeats_->setToolTip(Tr::tr("Each repeat divides the data into folds in another way."));
    stratify_->setObjectName("stratifyFolds");
    stratify_->setToolTip(
        plainToolTip(Tr::tr("Balances the labels over the folds, and keeps copies of a row "
                            "together. The bounds are then diagnostics.")));
    control_->setObjectName("shuffledControl");
    control_->setToolTip(
        Tr::tr("Training on nonsense is tight too: the control shows what tightness is worth."));

    auto* design = new QFormLayout;
    design->addRow(headingLabel(Tr::tr("Sweep")));
    while (sweeps_.size() < std::max(usualRows, original_.sweeps.size() + 1)) {
        design->addRow(addSweepRow());
    }
    design->addRow(headingLabel(Tr::tr("Repeat")));
    design->addRow(Tr::tr("&Seeds"), seeds_);
    design->addRow(Tr::tr("&Folds"), folds_);
    design->addRow(Tr::tr("&Repeats"), repeats_);
    design->addRow(stratify_);
    design->addRow(control_);
    if (purpose_ != Purpose::New) {
        design->addRow(hintLabel(
            Tr::tr("The new runs are chosen with the earlier results in view, so examples that "
                   "those held out give them no held-out guarantee.")));
    }
    design->addRow(problem_);
    return design;
}

void ExperimentDialog::showStart() {
    const bool extends = purpose_ == Purpose::Extend;
    seeds_->setValue(original_.seeds);
    folds_->setValue(std::max(1, original_.folds));
    repeats_->setValue(original_.repeats);
    stratify_->setChecked(original_.base.stratify);
    control_->setChecked(original_.shuffledControl);
    for (std::size_t index = 0; index < original_.sweeps.size(); ++index) {
        const SweepRow& row = sweeps_[index];
        QStringList values;
        std::ranges::transform(original_.sweeps[index].values, std::back_inserter(values), toQt);
        row.option->setCurrentIndex(row.option->findData(toQt(original_.sweeps[index].name)));
        row.option->setEnabled(!extends);
        row.values->setText(extends ? "" : values.join(", "));
        if (extends) {
            row.values->setPlaceholderText(Tr::tr("more, beside %1").arg(values.join(", ")));
        }
    }
    if (extends) {
        seeds_->setMinimum(original_.seeds);
        repeats_->setMinimum(original_.repeats);
        for (QWidget* fixed : std::initializer_list<QWidget*>{base_, folds_, control_}) {
            fixed->setEnabled(false);
        }
    } else if (purpose_ == Purpose::New && !isTuned(original_.base, "lambda")) {
        sweeps_.front().option->setCurrentIndex(sweeps_.front().option->findData("lambda"));
    }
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
    } else if (option == "tune") {
        values = {"none", "lambda"};
    } else {
        for (const std::string& choice : choicesFor(option, *data_)) {
            values.append(toQt(choice));
        }
        values.removeAll("auto");
    }
    return values.join(", ");
}

void ExperimentDialog::check() {
    const bool extends = purpose_ == Purpose::Extend;
    const bool folded = folds_->value() > 1;
    repeats_->setEnabled(folded);
    stratify_->setEnabled(folded && !extends);
    ExperimentSpec spec{.base = base_->spec(),
                        .seeds = seeds_->value(),
                        .folds = folded ? folds_->value() : 0,
                        .shuffledControl = control_->isChecked(),
                        .repeats = folded ? repeats_->value() : 1};
    if (folded) {
        spec.base.holdout = 0;
        spec.base.stratify = stratify_->isChecked();
    }
    std::vector<std::pair<std::string, std::string>> swept;
    std::set<std::string> names;
    for (const SweepRow& row : sweeps_) {
        if (row.option->currentIndex() > 0) {
            const std::string name = row.option->currentData().toString().toStdString();
            names.insert(name);
            if (row.option->isEnabled() || !row.values->text().trimmed().isEmpty()) {
                swept.emplace_back(name, row.values->text().toStdString());
            }
        }
    }
    base_->setSwept(std::move(names));
    start_->setEnabled(false);
    planning_.start(
        {},
        [spec, swept, extends, original = original_, data = data_](const JobContext& job) mutable {
            for (const auto& [option, values] : swept) {
                spec.sweeps.push_back(parseSweep(option, values));
            }
            if (extends) {
                spec = extended(original, spec.sweeps, spec.seeds, spec.repeats);
            }
            const int earlier = extends ? static_cast<int>(planRuns(original).size()) : 0;
            return std::tuple(spec, checkPlan(spec, *data, job.control) - earlier, earlier);
        },
        [this](const auto& plan) {
            const auto& [planned, added, earlier] = plan;
            spec_ = planned;
            const QString runs = Tr::tr("%Ln run(s)", "", added);
            count_->setText(earlier == 0 ? runs
                            : added > 0  ? Tr::tr("Adds %1 to the %2").arg(runs).arg(earlier)
                                         : Tr::tr("Add values, seeds or repeats"));
            problem_->say({});
            start_->setEnabled(added > 0 && base_->isWellFormed());
        });
}

} // namespace tightrope::ui

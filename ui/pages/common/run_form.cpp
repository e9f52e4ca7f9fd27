#include "ui/pages/common/run_form.h"

#include "ui/support/file_dialogs.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/resolve.h>

#include <QFileInfo>

namespace tightrope::ui {

RunForm::RunForm(QWidget* parent) : QWidget(parent) {
    // Among hidden rows, a label that wraps makes Qt 6.4's form squash a field away.
    setLayout(inset(down({problemLabel_, form_, Gap{}})));
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const RunOption& option : runOptions()) {
        QWidget* field = fields_.emplace_back(makeField(option));
        field->setObjectName(toQt(option.name));
        field->setAccessibleName(toQt(option.label));
        field->setToolTip(plainToolTip(toQt(option.help + " (--" + option.name + ')')));
    }
    const auto addRows = [this](bool advanced) {
        for (std::size_t index = 0; index < fields_.size(); ++index) {
            const RunOption& option = runOptions()[index];
            if (option.advanced == advanced && option.kind == RunOption::Kind::Flag) {
                form_->addRow(fields_[index]);
            } else if (option.advanced == advanced) {
                form_->addRow(toQt(option.label), fields_[index]);
                form_->labelForField(fields_[index])->setToolTip(fields_[index]->toolTip());
            }
        }
    };

    addRows(false);
    form_->addRow(more_);
    addRows(true);
    more_->setObjectName("moreOptions");
    connect(&resolving_, &JobRunner::failed, this, [this](const QString& message) {
        unsuitable_ = message;
        showRelevantFields();
    });
    connect(more_, &QCheckBox::toggled, this, &RunForm::showRelevantFields);
    showValues();
}

QWidget* RunForm::makeField(const RunOption& option) {
    if (option.kind == RunOption::Kind::Choice || option.kind == RunOption::Kind::ChoiceOrFile) {
        QComboBox* choice = choiceBox(toQt(option.label));
        connect(choice, &QComboBox::activated, this, [this, &option, choice] {
            if (choice->currentData().isValid()) {
                take(option, choice->currentData().toString());
            } else {
                choice->setCurrentIndex(choice->findData(toQt(option.get(spec_))));
                takeFromFile(option);
            }
        });
        return choice;
    }
    if (option.kind == RunOption::Kind::Flag) {
        auto* flag = new QCheckBox(toQt(option.label));
        connect(flag, &QCheckBox::clicked, this,
                [this, &option](bool on) { take(option, on ? "true" : "false"); });
        return flag;
    }
    if (option.kind == RunOption::Kind::Text && !option.choices.empty()) {
        QComboBox* suggestions = choiceBox(toQt(option.label));
        suggestions->setEditable(true);
        suggestions->setInsertPolicy(QComboBox::NoInsert);
        suggestions->setCompleter(nullptr);
        const auto takeText = [this, &option](const QString& text) {
            take(option, text.trimmed());
        };
        connect(suggestions, &QComboBox::textActivated, this, takeText);
        connect(suggestions->lineEdit(), &QLineEdit::textEdited, this, takeText);
        return suggestions;
    }
    auto* line = new QLineEdit;
    connect(line, &QLineEdit::textEdited, this,
            [this, &option](const QString& text) { take(option, text.trimmed()); });
    return line;
}

void RunForm::take(const RunOption& option, const QString& text) {
    try {
        option.set(spec_, text.isEmpty() ? option.get({}) : text.toStdString());
        rejected_.erase(option.name);
    } catch (const Error& error) {
        // The engine knows the option by its flag, and the user by its label.
        const QString message = toQt(error.what());
        rejected_[option.name] = message.startsWith(toQt(option.name))
                                     ? toQt(option.label) + message.mid(std::ssize(option.name))
                                     : message;
    }
    check();
    emit edited();
}

void RunForm::takeFromFile(const RunOption& option) {
    askForFileToOpen(this, toQt(option.label), {}, [this, &option](const QString& path) {
        reading_.start(
            Tr::tr("Reading %1").arg(QFileInfo(path).fileName()),
            [&option, path = path.toStdString()](const JobContext&) {
                return typedValue(option, path);
            },
            [this, &option](const std::string& value) {
                option.set(spec_, value);
                showValues();
                emit edited();
            });
    });
}

void RunForm::setSpec(const RunSpec& spec) {
    if (spec != spec_ || !rejected_.empty()) {
        spec_ = spec;
        showValues();
    }
}

void RunForm::setData(std::shared_ptr<const Dataset> data, bool hasTestData) {
    data_ = std::move(data);
    resolved_.reset();
    hasTestData_ = hasTestData;
    showValues();
}

void RunForm::setSwept(std::set<std::string> names) {
    swept_ = std::move(names);
    showRelevantFields();
}

void RunForm::showValues() {
    rejected_.clear();
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        const RunOption& option = runOptions()[index];
        const QString value = toQt(option.get(spec_));
        if (auto* choice = qobject_cast<QComboBox*>(fields_[index])) {
            choice->clear();
            for (const std::string& name :
                 data_ ? choicesFor(option.name, *data_) : option.choices) {
                choice->addItem(toQt(name), toQt(name));
            }
            if (choice->findData(value) < 0) {
                constexpr int longest = 60; // A file may give thousands of costs.
                choice->addItem(value.size() > longest ? value.left(longest) + u'…' : value, value);
            }
            if (option.kind == RunOption::Kind::ChoiceOrFile) {
                choice->addItem(Tr::tr("From a file…"));
            }
            choice->setCurrentIndex(choice->findData(value));
        } else if (auto* flag = qobject_cast<QCheckBox*>(fields_[index])) {
            flag->setChecked(value == "true");
        } else {
            static_cast<QLineEdit*>(fields_[index])->setText(value == "auto" ? "" : value);
        }
    }
    check();
}

void RunForm::check() {
    resolving_.cancel();
    if (data_) {
        resolving_.start(
            {}, [spec = spec_, data = data_](const JobContext&) { return resolve(spec, *data); },
            [this](RunSpec resolved) {
                resolved_ = std::move(resolved);
                unsuitable_.clear();
                showRelevantFields();
            });
    }
    showRelevantFields();
}

void RunForm::showRelevantFields() {
    problem_ = rejected_.empty() ? unsuitable_ : rejected_.begin()->second;
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        const RunOption& option = runOptions()[index];
        const bool changed = option.get(spec_) != option.get({}) || rejected_.contains(option.name);
        const bool applies =
            (!resolved_ || rejected_.contains(option.name) || (changed && !unsuitable_.isEmpty()) ||
             optionApplies(option.name, *resolved_, *data_)) &&
            !(option.name == "holdout" && hasTestData_ && !changed);
        form_->setRowVisible(
            fields_[index], applies && (!option.advanced || more_->isChecked() || changed) &&
                                (!swept_.contains(option.name) || rejected_.contains(option.name)));
        const std::string chosen = option.get(resolved_.value_or(RunSpec()));
        const QString automatic = chosen == "auto" ? "auto" : Tr::tr("auto: %1").arg(toQt(chosen));
        if (auto* line = qobject_cast<QLineEdit*>(fields_[index])) {
            line->setPlaceholderText(option.get({}) == "auto" ? automatic : toQt(option.get({})));
        } else if (auto* choice = qobject_cast<QComboBox*>(fields_[index])) {
            choice->setItemText(choice->findData("auto"), changed ? "auto" : automatic);
        }
    }
    problemLabel_->say(problem_);
    emit checked();
}

} // namespace tightrope::ui

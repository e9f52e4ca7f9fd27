#include "ui/pages/dataset/import_dialog.h"

#include "ui/pages/dataset/data_tables.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_edits.h>

#include <QRadioButton>

namespace tightrope::ui {

namespace {

enum SplitChoice { HoldOutShare, SeparateFile, NothingHeldOut };

/// Labels come first, since in a wide table they would otherwise be out of sight.
Results previewResults(const DataPreview& preview) {
    constexpr std::size_t mostColumns = 200;
    std::vector<std::size_t> order(preview.columns.size());
    std::iota(order.begin(), order.end(), 0);
    if (preview.hasChoices) {
        std::ranges::stable_partition(order, [&](std::size_t index) {
            return preview.columns[index].role == PreviewColumn::Role::Label;
        });
    }
    order.resize(std::min(order.size(), mostColumns));
    Results results{.title = Tr::tr("First rows")};
    results.rows.resize(preview.rows.size());
    for (const std::size_t index : order) {
        const PreviewColumn& column = preview.columns[index];
        results.columns.push_back(
            {toQt(column.name) + (preview.hasChoices ? '\n' + roleName(column.role) : ""),
             toQt(column.type)});
        for (std::size_t row = 0; row < preview.rows.size(); ++row) {
            results.rows[row].push_back(
                {.text = toQt(preview.rows[row][index]),
                 .shade = column.role == PreviewColumn::Role::Label ? 0.12 : 0});
        }
    }
    return results;
}

} // namespace

ImportDialog::ImportDialog(const QString& path, QWidget* parent) : QDialog(parent) {
    setWindowTitle(Tr::tr("Import data"));
    resize(940, 620);
    summary_->setObjectName("summary");
    rows_->setAccessibleName(Tr::tr("First rows"));
    encodingButton_ =
        pushButton({}, Tr::tr("Chooses the character set that the file is written in."), this,
                   [this] { chooseEncoding(train_->path()); });
    auto* files = new QFormLayout;
    files->addRow(Tr::tr("Training data"), across({{train_, 1}, encodingButton_}));
    files->addRow(Tr::tr("Held-out data"), makeSplitRow());
    // In Qt 6.4, a third button in the box puts Cancel out of Tab's reach.
    QDialogButtonBox* buttons = dialogButtons(*this, Tr::tr("&Import"), [this] { startImport(); });
    import_ = buttons->button(QDialogButtonBox::Ok);
    import_->setObjectName("import");
    QPushButton* again =
        pushButton(Tr::tr("Read &again"), Tr::tr("After you have corrected the file."), this,
                   [this] { readPreview(); });
    setLayout(down({files,
                    summary_,
                    problem_,
                    {across({columns_, {rows_, 1}, {lines_, 1}}), 1},
                    warnings_,
                    across({again, {buttons, 1}})}));

    connect(&jobs_, &JobRunner::progressed, this, [this] {
        if (const std::optional<double> share = jobs_.progress().share) {
            summary_->setText(Tr::tr("Reading… %1%").arg(qRound(100 * *share)));
        }
    });
    connect(&jobs_, &JobRunner::failed, this, &ImportDialog::showFailure);
    connect(this, &QDialog::rejected, &jobs_, &JobRunner::cancel);
    connect(columns_, &ColumnChooser::changed, this, &ImportDialog::readPreview);
    connect(columns_, &ColumnChooser::refused, problem_, &Notice::say);
    connect(split_, &QButtonGroup::idClicked, this, &ImportDialog::readPreview);
    connect(test_, &FileField::changed, this, [this] {
        split_->button(test_->path().isEmpty() ? HoldOutShare : SeparateFile)->setChecked(true);
        testEncoding_.clear();
        readPreview();
    });
    connect(train_, &FileField::changed, this, [this] {
        columns_->clear();
        lines_->hide();
        encoding_.clear();
        test_->setPath(fromPath(testFileBeside(toPath(train_->path()))));
    });
    train_->setPath(path);
}

QLayout* ImportDialog::makeSplitRow() {
    split_->addButton(new QRadioButton(Tr::tr("A separate &file")), SeparateFile);
    split_->addButton(new QRadioButton(Tr::tr("A &random share")), HoldOutShare);
    split_->addButton(new QRadioButton(Tr::tr("&None")), NothingHeldOut);
    holdout_->setSuffix("%");
    return across({split_->button(SeparateFile),
                   {test_, 1},
                   Gap{12},
                   split_->button(HoldOutShare),
                   holdout_,
                   Gap{12},
                   split_->button(NothingHeldOut)});
}

QString ImportDialog::testPath() const {
    return split_->checkedId() == SeparateFile ? test_->path() : QString();
}

DataOptions ImportDialog::options() const {
    DataOptions options = columns_->options();
    options.encoding = encoding_;
    options.testEncoding = encoding_.empty() ? testEncoding_ : "";
    return options;
}

void ImportDialog::chooseEncoding(const QString& path) {
    // A dataset has one encoding besides UTF-8, which its two files share.
    std::string& encoding = path != train_->path() && encoding_.empty() ? testEncoding_ : encoding_;
    askForEncoding(this, path, encoding, [this, &encoding](const std::string& chosen) {
        encoding = chosen;
        readPreview();
    });
}

void ImportDialog::readPreview() {
    import_->setEnabled(false);
    holdout_->setEnabled(split_->checkedId() == HoldOutShare);
    encodingButton_->setText(
        Tr::tr("Encoding: %1").arg(encoding_.empty() ? "UTF-8" : toQt(encoding_)));
    encodingButton_->setEnabled(!train_->path().isEmpty());
    problem_->say({});
    if (train_->path().isEmpty()) {
        jobs_.cancel();
        summary_->setText(Tr::tr("Choose a file"));
        rows_->setResults(
            {.title = Tr::tr("First rows"),
             .hint = Tr::tr("ARFF, CSV, LIBSVM, CRFsuite, CoNLL, CoNLL-U and JSON Lines "
                            "files open here, plain or compressed.")});
        return;
    }
    summary_->setText(Tr::tr("Reading…"));
    jobs_.start(
        {},
        [train = toPath(train_->path()), test = toPath(testPath()), options = options()](
            const JobContext& job) { return previewData(train, test, options, job.control); },
        [this](const DataPreview& preview) { showPreview(preview); });
}

void ImportDialog::showPreview(const DataPreview& preview) {
    summary_->setText(toQt(preview.format) + ": " + describeData(preview.kind, preview.summary));
    rows_->setResults(previewResults(preview));
    warnings_->say(withFieldNames(listWarnings(preview.warnings)));
    warnings_->setToolTip(plainToolTip(listWarnings(preview.warnings, 40)));
    columns_->showChoicesFor(&preview);
    // A CoNLL file's columns are chosen by number, so the user needs to see them as they stand.
    lines_->setVisible(preview.schema.format.starts_with("conll"));
    if (!lines_->isHidden()) {
        lines_->showFile(train_->path(), encoding_);
    }
    const bool labelled = preview.summary.labelledExamples > 0;
    if (!labelled) {
        problem_->say(
            preview.hasChoices
                ? Tr::tr("Which columns are the labels? Select them on the left and press Label.")
                : Tr::tr("This file has no labels to train on. To label it, open a trained "
                         "run's Predict tab."));
    }
    import_->setEnabled(labelled);
    import_->setDefault(true);
}

void ImportDialog::showFailure(const QString& message) {
    summary_->setText(Tr::tr("This cannot be imported as it is"));
    problem_->say(withFieldNames(message));
    warnings_->say({});
    rows_->setResults(
        {.title = Tr::tr("First rows"),
         .hint = Tr::tr("Change the choices, or correct the file and press Read again.")});
    columns_->showChoicesFor(nullptr);
    lines_->show();
    lines_->showFile(train_->path(), encoding_);
    if (const std::optional<QString> file = undecodedFile(jobs_)) {
        chooseEncoding(*file);
    }
}

void ImportDialog::startImport() {
    import_->setEnabled(false);
    summary_->setText(Tr::tr("Importing…"));
    RunSpec spec;
    spec.holdout = split_->checkedId() == HoldOutShare ? holdout_->value() / 100.0 : 0;
    jobs_.start(
        {},
        [train = toPath(train_->path()).string(), test = toPath(testPath()).string(),
         options = options()](const JobContext& job) {
            return importData(train, test, options, {}, job.control).entry;
        },
        [this, spec](const ProjectDataset& dataset) {
            accept();
            emit imported(dataset, spec);
        });
}

} // namespace tightrope::ui

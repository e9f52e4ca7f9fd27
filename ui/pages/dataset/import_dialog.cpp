#include "ui/pages/dataset/import_dialog.h"

#include "ui/pages/common/file_field.h"
#include "ui/pages/dataset/data_tables.h"
#include "ui/support/labels.h"
#include "ui/support/notice.h"

#include <tightrope/experiment/project/project_data.h>

#include <QBoxLayout>
#include <QButtonGroup>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QRadioButton>
#include <QSpinBox>

namespace tightrope::ui {

namespace {

enum SplitChoice { HoldOutShare, SeparateFile, NothingHeldOut };

QString roleName(PreviewColumn::Role role) {
    if (role == PreviewColumn::Role::Feature) {
        return "feature";
    }
    return role == PreviewColumn::Role::Label ? "label" : "ignored";
}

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
    Results results{.title = "First rows"};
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

/// "yeast-test.arff" beside "yeast-train.arff.gz", if there is such a file.
QString testFileBeside(const QString& train) {
    const QFileInfo file(train);
    QString name = file.fileName();
    if (!name.contains("train")) {
        return {};
    }
    name.replace("train", "test");
    for (const QString& candidate :
         {name, name + ".gz", name.chopped(name.endsWith(".gz") ? 3 : 0)}) {
        if (const QString path = file.path() + '/' + candidate; QFileInfo(path).isFile()) {
            return path;
        }
    }
    return {};
}

} // namespace

ImportDialog::ImportDialog(const QString& path, QWidget* parent)
    : QDialog(parent), train_(new FileField("Training data")), test_(new FileField("Test data")),
      split_(new QButtonGroup(this)), holdout_(new QSpinBox), labels_(new QLineEdit),
      columnList_(new QListWidget), rows_(new ResultTable), summary_(headingLabel({})),
      warnings_(new Notice(Notice::Tone::Warning)), problem_(new Notice(Notice::Tone::Problem)) {
    setWindowTitle("Import data");
    resize(940, 620);
    train_->setObjectName("trainFile");
    test_->setObjectName("testFile");
    summary_->setObjectName("summary");
    rows_->setAccessibleName("First rows");
    auto* files = new QFormLayout;
    files->addRow("&Training data", train_);
    files->addRow("Held-out data", makeSplitRows());
    chooser_ = makeColumnChooser();
    auto* middle = new QHBoxLayout;
    middle->addWidget(chooser_);
    middle->addWidget(rows_, 1);
    // In Qt 6.4, a third button in the box puts Cancel out of Tab's reach.
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    import_ = buttons->button(QDialogButtonBox::Ok);
    import_->setText("&Import");
    import_->setObjectName("import");
    auto* again = new QPushButton("Read &again");
    again->setAutoDefault(false);
    again->setObjectName("readAgain");
    again->setToolTip("After you have corrected the file.");
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(files);
    layout->addWidget(summary_);
    layout->addWidget(problem_);
    layout->addLayout(middle, 1);
    layout->addWidget(warnings_);
    auto* footer = new QHBoxLayout;
    footer->addWidget(again);
    footer->addWidget(buttons, 1);
    layout->addLayout(footer);

    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::startImport);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&jobs_, &JobRunner::progressed, this, [this] {
        if (const std::optional<double> share = jobs_.progress().share) {
            summary_->setText(QString("Reading… %1%").arg(qRound(100 * *share)));
        }
    });
    connect(this, &QDialog::rejected, &jobs_, &JobRunner::cancel);
    connect(again, &QPushButton::clicked, this, &ImportDialog::readPreview);
    connect(split_, &QButtonGroup::idClicked, this, &ImportDialog::readPreview);
    connect(test_, &FileField::changed, this, [this] {
        split_->button(test_->path().isEmpty() ? HoldOutShare : SeparateFile)->setChecked(true);
        readPreview();
    });
    connect(train_, &FileField::changed, this, [this] {
        options_ = {};
        labels_->clear();

        test_->setPath(testFileBeside(train_->path()));
    });
    connect(&jobs_, &JobRunner::failed, this, [this](const QString& message) {
        summary_->setText("This cannot be imported as it is");
        problem_->say(message);
        warnings_->say({});
        rows_->setResults({.title = "First rows", .hint = "Correct it, then press Read again."});
    });
    train_->setPath(path);
}

QLayout* ImportDialog::makeSplitRows() {
    split_->addButton(new QRadioButton("A separate &file"), SeparateFile);
    split_->addButton(new QRadioButton("A &random share"), HoldOutShare);
    split_->addButton(new QRadioButton("&None"), NothingHeldOut);
    holdout_->setRange(1, 90);
    holdout_->setValue(25);
    holdout_->setSuffix("%");
    holdout_->setAccessibleName("Share held out");
    auto* row = new QHBoxLayout;
    row->addWidget(split_->button(SeparateFile));
    row->addWidget(test_, 1);
    row->addSpacing(12);
    row->addWidget(split_->button(HoldOutShare));
    row->addWidget(holdout_);
    row->addSpacing(12);
    row->addWidget(split_->button(NothingHeldOut));
    return row;
}

QWidget* ImportDialog::makeColumnChooser() {
    labels_->setObjectName("labelCount");
    labels_->setPlaceholderText("6, -6 or an XML file");
    labels_->setToolTip("N for the first N columns, -N for the last N, or a Mulan XML file.");
    columnList_->setObjectName("columns");
    columnList_->setAccessibleName("Columns");
    columnList_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    columnList_->setUniformItemSizes(true);
    columnList_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* roles = new QHBoxLayout;
    using Role = PreviewColumn::Role;
    for (const auto& [text, role] :
         {std::pair("Label", Role::Label), std::pair("Feature", Role::Feature),
          std::pair("Ignore", Role::Ignored)}) {
        auto* button = new QPushButton(text);
        button->setObjectName(QString("make") + text);
        button->setAutoDefault(false);
        button->setToolTip("Gives the selected columns this role.");
        connect(button, &QPushButton::clicked, this, [this, role = role] { giveRole(role); });
        roles->addWidget(button);
    }
    connect(labels_, &QLineEdit::textEdited, this, [this](const QString& text) {
        options_.labels = text.trimmed() == "-" ? "" : text.trimmed().toStdString();
        options_.labelColumns.clear();
        readPreview();
    });
    auto* chooser = new QWidget;
    auto* layout = new QFormLayout(chooser);
    layout->setContentsMargins({});
    layout->addRow("&Labels", labels_);
    layout->addRow(columnList_);
    layout->addRow(roles);
    chooser->hide();
    return chooser;
}

QString ImportDialog::testPath() const {
    return split_->checkedId() == SeparateFile ? test_->path() : QString();
}

void ImportDialog::readPreview() {
    import_->setEnabled(false);
    holdout_->setEnabled(split_->checkedId() == HoldOutShare);
    problem_->say({});
    if (train_->path().isEmpty()) {
        jobs_.cancel();
        summary_->setText("Choose a file");
        rows_->setResults({.title = "First rows",
                           .hint = "ARFF, CSV, LIBSVM, CRFsuite, CoNLL, CoNLL-U and JSON Lines "
                                   "files open here, plain or gzipped."});
        return;
    }
    summary_->setText("Reading…");
    jobs_.start(
        {},
        [train = toPath(train_->path()), test = toPath(testPath()), options = options_](
            const JobContext& job) { return previewData(train, test, options, job.control); },
        [this](const DataPreview& preview) { showPreview(preview); });
}

void ImportDialog::showPreview(const DataPreview& preview) {
    summary_->setText(toQt(preview.format) + ": " + describeData(preview.kind, preview.summary));
    rows_->setResults(previewResults(preview));
    warnings_->say(listWarnings(preview.warnings));
    showColumns(preview);
    const bool labelled = preview.summary.labelledExamples > 0;
    if (!labelled) {
        problem_->say(preview.hasChoices
                          ? "Which columns are the labels? Select them on the left and press Label."
                          : "This file has no labels to train on. To label it, open a trained "
                            "run's Predict tab.");
    }
    import_->setEnabled(labelled);
    import_->setDefault(true);
}

void ImportDialog::showColumns(const DataPreview& preview) {
    chooser_->setVisible(preview.hasChoices);
    columns_ = preview.columns;
    if (columnList_->count() != std::ssize(columns_)) {
        columnList_->clear();
        columnList_->addItems(QStringList(std::ssize(columns_), QString()));
    }
    for (int index = 0; index < columnList_->count(); ++index) {
        const PreviewColumn& column = columns_[index];
        QListWidgetItem* item = columnList_->item(index);
        item->setText(roleName(column.role) + ":  " + toQt(column.name));
        item->setToolTip(plainToolTip(toQt(column.type)));
        QFont font = columnList_->font();
        font.setBold(column.role == PreviewColumn::Role::Label);
        font.setStrikeOut(column.role == PreviewColumn::Role::Ignored);
        item->setFont(font);
    }
}

void ImportDialog::giveRole(PreviewColumn::Role role) {
    std::vector<PreviewColumn> columns = columns_;
    for (const QModelIndex& index : columnList_->selectionModel()->selectedRows()) {
        PreviewColumn& column = columns[index.row()];
        if (role == PreviewColumn::Role::Label && !column.canBeLabel) {
            problem_->say('"' + toQt(column.name) +
                          "\" cannot be a label: it is not just on or off.");
            return;
        }
        column.role = role;
    }
    options_ = {};
    labels_->clear();
    for (const PreviewColumn& column : columns) {
        if (column.role != PreviewColumn::Role::Feature) {
            (column.role == PreviewColumn::Role::Label ? options_.labelColumns
                                                       : options_.ignoredColumns)
                .push_back(column.name);
        }
    }
    readPreview();
}

void ImportDialog::startImport() {
    import_->setEnabled(false);
    summary_->setText("Importing…");
    RunSpec spec;
    spec.holdout = split_->checkedId() == HoldOutShare ? holdout_->value() / 100.0 : 0;
    jobs_.start(
        {},
        [train = toPath(train_->path()).string(), test = toPath(testPath()).string(),
         options = options_](const JobContext& job) {
            return importData(train, test, options, {}, job.control).entry;
        },
        [this, spec](const ProjectDataset& dataset) {
            accept();
            emit imported(dataset, spec);
        });
}

} // namespace tightrope::ui

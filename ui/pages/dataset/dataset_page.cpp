#include "ui/pages/dataset/dataset_page.h"

#include "ui/pages/common/data_link_bar.h"
#include "ui/pages/common/run_launcher.h"
#include "ui/pages/dataset/data_tables.h"
#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"
#include "ui/support/notice.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/drawings/image_drawings.h"
#include "ui/views/shown_figure.h"

#include <tightrope/io/data_files.h>
#include <tightrope/structured/synthetic.h>

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace tightrope::ui {

struct DatasetPage::Contents {
    RunData data;
    DataSummary summary;
    Results features;
};

namespace {

QString whereDataComesFrom(const ProjectDataset& dataset) {
    for (const SyntheticKind& kind : syntheticKinds()) {
        if (dataset.synthetic.starts_with(kind.name)) {
            return toQt(kind.description) +
                   "\nEach run generates its own sample from its seed, with a test set as large.";
        }
    }
    return "Training: " + fromPath(dataset.train.path) +
           (dataset.test.path.empty() ? "" : "\nHeld out: " + fromPath(dataset.test.path)) +
           (dataset.schema.encoding.empty() ? "" : "\nEncoding: " + toQt(dataset.schema.encoding));
}

} // namespace

DatasetPage::DatasetPage(Workspace& workspace, ItemId dataset)
    : workspace_(workspace), dataset_(dataset), name_(headingLabel({}, 1.25)),
      summary_(plainLabel()), source_(hintLabel()), again_(new QPushButton("Read again")),
      export_(new QPushButton("Export data")), warnings_(new Notice(Notice::Tone::Warning)),
      images_(new Picture), labels_(new ChartView), features_(new ResultTable),
      launcher_(new RunLauncher(workspace, dataset, "Start")) {
    summary_->setObjectName("summary");
    summary_->setWordWrap(true);
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    again_->setObjectName("readAgain");
    export_->setObjectName("exportData");
    export_->setToolTip(plainToolTip("Writes the data in another format. Generated data takes its "
                                     "size and seed from the training options."));
    export_->setMenu(new QMenu(export_));
    export_->menu()->addAction("&Training data…", this, [this] { exportData(false); });
    exportHeldOut_ =
        export_->menu()->addAction("&Held-out data…", this, [this] { exportData(true); });
    auto* header = new QHBoxLayout;
    header->addWidget(name_, 1);
    header->addWidget(again_);
    header->addWidget(export_);
    auto* centre = new QVBoxLayout;
    centre->addLayout(header);
    centre->addWidget(summary_);
    centre->addWidget(source_);
    centre->addWidget(new DataLinkBar(workspace, dataset));
    centre->addWidget(warnings_);
    centre->addWidget(images_, 3);
    centre->addWidget(labels_, 2);
    centre->addWidget(features_, 2);
    auto* layout = new QHBoxLayout(this);
    layout->addLayout(centre, 1);
    layout->addWidget(launcher_);
    images_->hide();
    setFirstFocus(launcher_);

    RunSpec spec;
    const bool needsSplit = this->dataset().synthetic.empty() && this->dataset().test.path.empty();
    spec.holdout = needsSplit ? 0.25 : 0;
    for (const ProjectRun& run : workspace.document().project().runs) {
        spec.holdout = run.dataset == dataset ? run.record->spec.holdout : spec.holdout;
    }
    proposeSpec(spec);

    connect(again_, &QPushButton::clicked, this, &DatasetPage::refresh);
    connect(&job_, &JobRunner::failed, this, [this](const QString& message) {
        summary_->setText("The data was not read.");
        again_->show();
        features_->setResults({.title = "Features", .hint = message});
    });
    connect(&workspace.document(), &Document::changed, this, [this](const ChangeEvent& event) {
        using enum ChangeEvent::Kind;
        if (event.item == dataset_ && (event.kind == Edited || event.kind == Renamed)) {
            invalidate();
        }
    });
}

const ProjectDataset& DatasetPage::dataset() const {
    return *workspace_.document().project().dataset(dataset_);
}

void DatasetPage::proposeSpec(const RunSpec& spec) {
    launcher_->setSpec(spec);
}

std::optional<Figure> DatasetPage::figure() const {
    return shownFigure(*this, name_->text());
}

void DatasetPage::refresh() {
    name_->setText(toQt(dataset().name));
    source_->setText(whereDataComesFrom(dataset()));
    if (data_.train) {
        return;
    }
    summary_->setText("Reading…");

    again_->hide();
    labels_->hide();
    features_->setResults({.title = "Features"});
    export_->setEnabled(false);
    job_.start(
        "Reading " + name_->text(),
        [dataset = dataset(), datasets = workspace_.session().datasets](const JobContext& job) {
            Contents contents{datasets->load(dataset, {}, job.control)};
            contents.summary = summarise(*contents.data.train, contents.data.test.get());
            contents.features = columnResults(contents.summary);
            return contents;
        },
        [this](const Contents& contents) { showContents(contents); });
}

void DatasetPage::showContents(const Contents& contents) {
    data_ = contents.data;
    const Dataset& train = *data_.train;
    summary_->setText(
        describeData(train.kind, contents.summary) +
        (data_.test ? "; " + countOf(data_.test->size(), "example") + " held out" : ""));
    warnings_->say(train.recipe ? QString() : listWarnings(contents.summary.warnings));
    labels_->setPlot(labelPlot(contents.summary));
    features_->setResults(contents.features);
    const bool images = train.size() > 0 && train.examples.front().gridWidth > 0;
    if (images) {
        images_->setDrawing("The first examples",
                            imageSampleDrawing(train, hasColourImages(dataset().synthetic)));
    }
    images_->setVisible(images);
    labels_->setVisible(!images && !contents.summary.labels.empty());
    export_->setEnabled(true);
    export_->setVisible(train.kind != DataKind::Outputs); // No format holds them.
    exportHeldOut_->setEnabled(data_.test != nullptr);
    launcher_->setData(data_);
}

void DatasetPage::exportData(bool heldOut) {
    const auto write = [this, heldOut](const QString& path) {
        oneOffJob(workspace_, workspace_.widget())
            .start(
                "Exporting the data",
                [datasets = workspace_.session().datasets, dataset = dataset(),
                 spec = launcher_->spec(), heldOut, file = toPath(path)](const JobContext& job) {
                    const RunData data = datasets->load(dataset, spec, job.control);
                    return writeDataset(file, heldOut ? *data.test : *data.train, job.control);
                },
                [&workspace = workspace_, path](const std::vector<std::string>& warnings) {
                    workspace.showStatus("Wrote " + path);
                    workspace.reportWarnings(warnings);
                });
    };
    askForFileToWrite(this, "Export the data", FileKind::Dataset,
                      toQt(dataset().name) + (heldOut ? "-test" : ""), write);
}

} // namespace tightrope::ui

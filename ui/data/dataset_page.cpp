#include "ui/data/dataset_page.h"

#include "ui/charts/chart_view.h"
#include "ui/data/data_link_bar.h"
#include "ui/data/data_tables.h"
#include "ui/data/image_drawings.h"
#include "ui/shell/file_dialogs.h"
#include "ui/theme/labels.h"
#include "ui/training/notice.h"
#include "ui/training/run_launcher.h"
#include "ui/training/shown_figure.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/structured/synthetic.h>

#include <QBoxLayout>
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
           (dataset.test.path.empty() ? "" : "\nHeld out: " + fromPath(dataset.test.path));
}

} // namespace

DatasetPage::DatasetPage(Workspace& workspace, ItemId dataset)
    : workspace_(workspace), dataset_(dataset), name_(headingLabel({}, 1.25)),
      summary_(plainLabel()), source_(hintLabel()), export_(new QPushButton("Export data…")),
      warnings_(new Notice(Notice::Tone::Warning)), images_(new Picture), labels_(new ChartView),
      features_(new ResultTable), launcher_(new RunLauncher(workspace, dataset, "Start")) {
    summary_->setObjectName("summary");
    summary_->setWordWrap(true);
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    export_->setToolTip("Writes the training data in another format.");
    auto* header = new QHBoxLayout;
    header->addWidget(name_, 1);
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
    setFocusProxy(launcher_);

    RunSpec spec;
    const bool needsSplit = this->dataset().synthetic.empty() && this->dataset().test.path.empty();
    spec.holdout = needsSplit ? 0.25 : 0;
    for (const ProjectRun& run : workspace.document().project().runs) {
        spec.holdout = run.dataset == dataset ? run.record->spec.holdout : spec.holdout;
    }
    proposeSpec(spec);

    connect(export_, &QPushButton::clicked, this, &DatasetPage::exportData);
    connect(&loading_, &JobRunner::failed, this, [this](const QString& message) {
        summary_->setText("The data cannot be read.");
        features_->setResults({.title = "Features", .hint = message});
    });
    connect(&workspace.document(), &Document::changed, this, [this](ItemId item) {
        if (item == dataset_) {
            load();
        }
    });
    load();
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

void DatasetPage::load() {
    name_->setText(toQt(dataset().name));
    source_->setText(whereDataComesFrom(dataset()));
    if (data_.train) {
        return;
    }
    summary_->setText("Reading…");

    labels_->hide();
    features_->setResults({.title = "Features"});
    export_->setEnabled(false);
    loading_.start(
        {},
        [dataset = dataset()](const JobContext& job) {
            Contents contents{loadRunData(dataset, {}, job.control)};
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
                            imageSampleDrawing(train, hasColourImages(dataset())));
    }
    images_->setVisible(images);
    labels_->setVisible(!images && !contents.summary.labels.empty());
    export_->setEnabled(true);
    launcher_->setData(data_);
}

void DatasetPage::exportData() {
    askForFileToWrite(this, "Export the data", FileKind::Dataset, toQt(dataset().name),
                      [this](const QString& path) {
                          exporting_.start(
                              "Exporting the data",
                              [data = data_.train, file = toPath(path)](const JobContext&) {
                                  return writeDataset(file, *data);
                              },
                              [this, path](const std::vector<std::string>& warnings) {
                                  workspace_.showStatus("Wrote " + path);
                                  if (!warnings.empty()) {
                                      workspace_.reportWarning(listWarnings(warnings));
                                  }
                              });
                      });
}

ItemId addDataset(Workspace& workspace, const ProjectDataset& dataset, const RunSpec& spec) {
    const ItemId id = workspace.document().add("Add " + toQt(dataset.name), dataset);
    auto* page = static_cast<DatasetPage*>(workspace.showItem(id));
    page->proposeSpec(spec);
    page->setFocus();
    return id;
}

} // namespace tightrope::ui

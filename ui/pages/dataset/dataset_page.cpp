#include "ui/pages/dataset/dataset_page.h"

#include "ui/pages/common/data_link_bar.h"
#include "ui/pages/dataset/data_tables.h"
#include "ui/support/file_dialogs.h"
#include "ui/views/drawings/image_drawings.h"
#include "ui/views/shown_exportable.h"

#include <tightrope/io/data_files.h>
#include <tightrope/structured/synthetic.h>

#include <QMenu>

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
            return Tr::
                tr("%1\nEach run generates its own sample from its seed, with a test set as large.")
                    .arg(toQt(kind.description));
        }
    }
    return Tr::tr("Training: %1%2%3")
        .arg(fromPath(dataset.train.path),
             dataset.test.path.empty() ? ""
                                       : Tr::tr("\nHeld out: %1").arg(fromPath(dataset.test.path)),
             dataset.schema.encoding.empty()
                 ? ""
                 : Tr::tr("\nEncoding: %1").arg(toQt(dataset.schema.encoding)));
}

} // namespace

DatasetPage::DatasetPage(Workspace& workspace, ItemId dataset)
    : workspace_(workspace), dataset_(dataset),
      launcher_(new RunLauncher(workspace, dataset, Tr::tr("Start"))) {
    summary_->setObjectName("summary");
    summary_->setWordWrap(true);
    source_->setForegroundRole(QPalette::PlaceholderText);
    export_->setObjectName("exportData");
    export_->setToolTip(
        plainToolTip(Tr::tr("Writes the data in another format. Generated data takes its "
                            "size and seed from the training options.")));
    export_->setMenu(new QMenu(export_));
    export_->menu()->addAction(Tr::tr("&Training data…"), this, [this] { exportData(false); });
    exportHeldOut_ =
        export_->menu()->addAction(Tr::tr("&Held-out data…"), this, [this] { exportData(true); });
    QBoxLayout* header = across({{name_, 1}, again_, export_});
    QBoxLayout* centre = down({header,
                               summary_,
                               source_,
                               new DataLinkBar(workspace, dataset),
                               warnings_,
                               {images_, 3},
                               {labels_, 2},
                               {features_, 2}});
    setLayout(across({{centre, 1}, launcher_}));
    images_->hide();
    setFirstFocus(launcher_);

    RunSpec spec;
    const bool needsSplit = this->dataset().synthetic.empty() && this->dataset().test.path.empty();
    spec.holdout = needsSplit ? 0.25 : 0;
    for (const ProjectRun& run : workspace.document().project().runs) {
        spec.holdout = run.dataset == dataset ? run.record->spec.holdout : spec.holdout;
    }
    form().setSpec(spec);

    connect(again_, &QPushButton::clicked, this, &DatasetPage::refresh);
    connect(&job_, &JobRunner::failed, this, [this](const QString& message) {
        summary_->setText(Tr::tr("The data was not read."));
        again_->show();
        features_->setResults({.title = Tr::tr("Features"), .hint = message});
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

std::optional<Exportable> DatasetPage::exportable() const {
    return shownExportable(*this, name_->text());
}

void DatasetPage::refresh() {
    name_->setText(toQt(dataset().name));
    source_->setText(whereDataComesFrom(dataset()));
    if (data_.train) {
        return;
    }
    summary_->setText(Tr::tr("Reading…"));

    again_->hide();
    labels_->hide();
    features_->setResults({.title = Tr::tr("Features")});
    export_->setEnabled(false);
    job_.start(
        Tr::tr("Reading %1").arg(name_->text()),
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
        (data_.test ? Tr::tr("; %Ln example(s) held out", "", data_.test->size()) : ""));
    warnings_->say(train.isGenerated() ? QString() : listWarnings(contents.summary.warnings));
    labels_->setPlot(labelPlot(contents.summary));
    features_->setResults(contents.features);
    const bool images = train.size() > 0 && train.examples.front().gridWidth > 0;
    if (images) {
        images_->setDrawing(Tr::tr("The first examples"),
                            imageSampleDrawing(train, hasColourImages(dataset().synthetic)));
    }
    images_->setVisible(images);
    labels_->setVisible(!images && !contents.summary.labels.empty());
    features_->setVisible(!contents.features.rows.empty() || (!images && labels_->isHidden()));
    export_->setEnabled(true);
    export_->setVisible(train.traits().hasLabels()); // No format holds them.
    exportHeldOut_->setEnabled(data_.test != nullptr);
    launcher_->setData(data_);
}

void DatasetPage::exportData(bool heldOut) {
    const auto write = [this, heldOut](const QString& path) {
        writeInBackground(workspace_, path,
                          [datasets = workspace_.session().datasets, dataset = dataset(),
                           spec = form().spec(), heldOut, path](const RunControl& control) {
                              const RunData data = datasets->load(dataset, spec, control);
                              return writeDataset(toPath(path), heldOut ? *data.test : *data.train,
                                                  control);
                          });
    };
    askForFileToWrite(this, Tr::tr("Export the data"), FileKind::Dataset,
                      toQt(dataset().name) + (heldOut ? "-test" : ""), write);
}

} // namespace tightrope::ui

#include "ui/pages/common/data_link_bar.h"

#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"
#include "ui/support/notice.h"

#include <tightrope/experiment/project/project_data.h>

#include <QBoxLayout>
#include <QPushButton>

namespace tightrope::ui {

namespace {

QString brokenLinks(const ProjectDataset& dataset, const RunControl& control) {
    QStringList lines;
    for (const DataReference& reference : {dataset.train, dataset.test}) {
        if (const DataState state = checkData(reference, dataset.schema.encoding, control);
            state != DataState::Present) {
            lines << fromPath(reference.path) + (state == DataState::Missing
                                                     ? " is missing."
                                                     : " has changed since its import.");
        }
    }
    if (!lines.isEmpty()) {
        lines << "Stored curves and bounds still show; training and examples need the data.";
    }
    return lines.join('\n');
}

/// A moved file's partner has usually moved with it.
std::optional<ProjectDataset> relinked(ProjectDataset dataset, const std::filesystem::path& file,
                                       const RunControl& control) {
    if (!relink(dataset, file, control)) {
        return std::nullopt;
    }
    for (const DataReference& reference : {dataset.train, dataset.test}) {
        const DataReference beside{file.parent_path() / reference.path.filename(),
                                   reference.digest};
        if (checkData(reference, dataset.schema.encoding, control) != DataState::Present &&
            checkData(beside, dataset.schema.encoding, control) == DataState::Present) {
            relink(dataset, beside.path, control);
        }
    }
    return dataset;
}

} // namespace

DataLinkBar::DataLinkBar(Workspace& workspace, ItemId dataset)
    : workspace_(workspace), dataset_(dataset), notice_(new Notice(Notice::Tone::Warning)),
      relink_(new QPushButton("Relink…")) {
    notice_->setObjectName("brokenLink");
    relink_->setObjectName("relink");
    relink_->setToolTip("Choose where the file is now. It is recognised by its contents.");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(notice_, 1);
    layout->addWidget(relink_);
    relink_->hide();
    connect(relink_, &QPushButton::clicked, this, [this] {
        askForFileToOpen(this, "Where is the data now?", {FileKind::Dataset},
                         [this](const QString& path) { relinkTo(path); });
    });
    connect(&workspace.document(), &Document::changed, this, [this](const ChangeEvent& event) {
        if (event.item == dataset_ && event.kind == ChangeEvent::Kind::Edited) {
            invalidate();
        }
    });
}

void DataLinkBar::refresh() {
    job_.start(
        {},
        [dataset = *workspace_.document().project().dataset(dataset_)](const JobContext& job) {
            return brokenLinks(dataset, job.control);
        },
        [this](const QString& broken) {
            notice_->say(broken);
            relink_->setVisible(!broken.isEmpty());
        });
}

void DataLinkBar::relinkTo(const QString& path) {
    oneOffJob(workspace_, this)
        .start(
            "Relinking",
            [dataset = *workspace_.document().project().dataset(dataset_), file = toPath(path)](
                const JobContext& job) { return relinked(dataset, file, job.control); },
            [this, path](const std::optional<ProjectDataset>& found) {
                if (!found) {
                    workspace_.reportError(path +
                                           " does not hold the data that was imported. To train "
                                           "on it, open it as a new dataset.");
                    return;
                }
                workspace_.document().edit("Relink data", dataset_, [&](Project& project) {
                    project.dataset(dataset_)->train = found->train;
                    project.dataset(dataset_)->test = found->test;
                });
            });
}

} // namespace tightrope::ui

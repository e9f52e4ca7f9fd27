#include "ui/pages/common/data_link_bar.h"

#include "ui/support/file_dialogs.h"

#include <tightrope/experiment/project/project_data.h>

namespace tightrope::ui {

namespace {

QString brokenLinks(const ProjectDataset& dataset, const RunControl& control) {
    QStringList lines;
    for (const DataReference& reference : {dataset.train, dataset.test}) {
        if (const DataState state = checkData(reference, dataset.schema.encoding, control);
            state != DataState::Present) {
            lines << fromPath(reference.path) + (state == DataState::Missing
                                                     ? Tr::tr(" is missing.")
                                                     : Tr::tr(" has changed since its import."));
        }
    }
    if (!lines.isEmpty()) {
        lines << Tr::tr(
            "Stored curves and bounds still show; training and examples need the data.");
    }
    return lines.join('\n');
}

} // namespace

DataLinkBar::DataLinkBar(Workspace& workspace, ItemId dataset)
    : workspace_(workspace), dataset_(dataset) {
    notice_->setObjectName("brokenLink");
    relink_->setObjectName("relink");
    relink_->setToolTip(Tr::tr("Choose where the file is now. It is recognised by its contents."));
    setLayout(inset(across({{notice_, 1}, relink_})));
    relink_->hide();
    connect(relink_, &QPushButton::clicked, this, [this] {
        askForFileToOpen(this, Tr::tr("Where is the data now?"), {FileKind::Dataset},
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
            Tr::tr("Relinking"),
            [dataset = *workspace_.document().project().dataset(dataset_),
             file = toPath(path)](const JobContext& job) mutable {
                return relinkBoth(dataset, file, job.control) ? std::optional(dataset)
                                                              : std::nullopt;
            },
            [this, path](const std::optional<ProjectDataset>& found) {
                if (!found) {
                    workspace_.reportError(Tr::tr("%1 does not hold the data that was imported. To "
                                                  "train on it, open it as a new dataset.")
                                               .arg(path));
                    return;
                }
                workspace_.document().edit(Tr::tr("Relink data"), dataset_, [&](Project& project) {
                    project.dataset(dataset_)->train = found->train;
                    project.dataset(dataset_)->test = found->test;
                });
            });
}

} // namespace tightrope::ui

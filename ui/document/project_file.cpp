#include "ui/document/project_file.h"

#include "ui/support/labels.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/run_history.h>

#include <QFileInfo>

#include <algorithm>

namespace tightrope::ui {

ProjectFile::ProjectFile(Document& document, QObject* parent)
    : QObject(parent), document_(document) {
    connect(&reader_, &JobRunner::failed, this, [this](const QString& cause) {
        emit failed(Tr::tr("Could not open the project. %1").arg(cause));
    });
    connect(&writer_, &JobRunner::failed, this, [this](const QString& cause) {
        recordsFailed_ = true;
        emit failed(Tr::tr("Could not save. Your work is still here. %1").arg(cause));
        checkOwnership();
        writeNext();
    });
    // A file that cannot even be looked at is no longer the one that was saved.
    connect(&watcher_, &JobRunner::failed, this,
            [this] { setOwnership(Ownership::ChangedElsewhere); });

    recordsTimer_.setSingleShot(true);
    recordsTimer_.setInterval(1000);
    connect(&recordsTimer_, &QTimer::timeout, this, &ProjectFile::writeRecords);
    connect(&document_, &Document::changed, this, [this] {
        if (document_.hasUnsavedRecords() && !recordsTimer_.isActive()) {
            recordsTimer_.start();
        }
    });
    connect(&watchTimer_, &QTimer::timeout, this, &ProjectFile::checkOwnership);
    watchTimer_.start(2000);
}

QString ProjectFile::path() const {
    return store_ ? fromPath(store_->path()) : QString();
}

void ProjectFile::startUntitled(Project project) {
    reader_.cancel();
    adopt(nullptr, std::move(project));
}

void ProjectFile::open(const QString& path) {
    const auto store = storeFor(path);
    reader_.start(
        Tr::tr("Opening %1").arg(QFileInfo(path).fileName()),
        [store](const JobContext& job) {
            Project project = store->load();
            recountReleasedRuns(project, job.control);
            return job.control.shouldStop() ? std::nullopt : std::optional(std::move(project));
        },
        [this, store](std::optional<Project> project) {
            if (project) {
                adopt(store, *std::move(project));
            }
        });
}

void ProjectFile::save(const QString& path, std::function<void()> then, OnConflict onConflict) {
    requests_.push_back({path, std::move(then), onConflict});
    writeNext();
}

void ProjectFile::checkOwnership() {
    if (!store_ || watcher_.busy()) {
        return;
    }
    watcher_.start(
        {},
        [store = store_](const JobContext&) {
            return !store->tryHold()           ? Ownership::HeldElsewhere
                   : store->changedElsewhere() ? Ownership::ChangedElsewhere
                                               : Ownership::Ours;
        },
        [this](Ownership ownership) { setOwnership(ownership); });
}

std::shared_ptr<ProjectStore> ProjectFile::storeFor(const QString& path) const {
    const bool same =
        store_ && (path == this->path() ||
                   (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(this->path())));
    return same ? store_ : std::make_shared<ProjectStore>(toPath(path));
}

void ProjectFile::adopt(std::shared_ptr<ProjectStore> store, Project project) {
    requests_.clear();
    writer_.cancel();
    watcher_.cancel();
    store_ = std::move(store);
    stored_ = project;
    recordsFailed_ = false;
    document_.replace(std::move(project));
    setOwnership(Ownership::Ours);
    emit pathChanged();
    checkOwnership();
}

void ProjectFile::writeNext() {
    if (writer_.busy() || requests_.empty()) {
        return;
    }
    const SaveRequest request = std::move(requests_.front());
    requests_.pop_front();
    const auto store = storeFor(request.path);
    const Project project = document_.project();
    const int step = document_.undoStack().index();
    const QUndoCommand* last = document_.undoStack().command(step - 1);
    writer_.start(
        Tr::tr("Saving %1").arg(QFileInfo(request.path).fileName()),
        [store, project, onConflict = request.onConflict](const JobContext&) {
            onConflict == OnConflict::Overwrite ? store->overwrite(project) : store->save(project);
        },
        [this, store, project, step, last, then = request.then, revision = document_.revision()] {
            watcher_.cancel();
            store_ = store;
            stored_ = project;
            recordsFailed_ = false;
            QUndoStack& undo = document_.undoStack();
            if (revision == document_.revision()) {
                document_.markSaved();
            } else if (undo.index() == step && undo.command(step - 1) == last &&
                       std::ranges::equal(project.models, document_.project().models,
                                          [](const auto& a, const auto& b) {
                                              return a.graph == b.graph &&
                                                     a.positions == b.positions;
                                          })) {
                undo.setClean(); // Only runs have moved on, and they save themselves.
                recordsTimer_.start();
            } else {
                undo.resetClean();
            }
            setOwnership(Ownership::Ours);
            emit pathChanged();
            emit saved();
            writeNext();
            if (then) {
                then();
            }
        });
}

void ProjectFile::writeRecords() {
    if (!store_ || recordsFailed_ || ownership_ != Ownership::Ours ||
        !document_.hasUnsavedRecords()) {
        return;
    }
    if (busy()) {
        recordsTimer_.start();
        return;
    }
    const Project project = withProgressOf(stored_, document_.project());
    writer_.start(
        {}, [store = store_, project](const JobContext&) { return store->trySave(project); },
        [this, project, revision = document_.revision()](bool written) {
            if (written) {
                stored_ = project;
            }
            if (written && revision == document_.revision()) {
                document_.markRecordsSaved();
            } else {
                recordsTimer_.start(); // Another program is reading the file, or there is more.
            }
            writeNext();
        });
}

void ProjectFile::setOwnership(Ownership ownership) {
    if (std::exchange(ownership_, ownership) != ownership) {
        emit ownershipChanged(ownership);
    }
}

} // namespace tightrope::ui

#include "ui/document/recovery.h"

#include "ui/support/labels.h"

#include <tightrope/experiment/project/project_store.h>

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

namespace tightrope::ui {
namespace {

QString ownerLockOf(const QString& file) {
    return file + ".owner";
}

QString originNoteOf(const QString& file) {
    return file + ".origin";
}

} // namespace

/// Shared with the job that writes it, so that the files are removed only after the last write.
class Recovery::Copy {
public:
    Copy()
        : file_(folder() + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".tightrope"),
          owner_(ownerLockOf(file_)) {}
    ~Copy() {
        store_.reset();
        discard({.file = file_});
    }

    void write(const Project& project, const QString& origin) {
        if (!store_) {
            QDir().mkpath(folder());
            owner_.tryLock();
            store_.emplace(toPath(file_));
        }
        store_->overwrite(project);
        QFile note(originNoteOf(file_));
        if (note.open(QIODevice::WriteOnly)) {
            note.write(origin.toUtf8());
        }
    }

private:
    QString file_;
    QLockFile owner_;
    std::optional<ProjectStore> store_;
};

Recovery::Recovery(Document& document, ProjectFile& file, QObject* parent)
    : QObject(parent), document_(document), file_(file) {
    timer_.setSingleShot(true);
    timer_.setInterval(1000);
    connect(&timer_, &QTimer::timeout, this, &Recovery::write);
    connect(&document_, &Document::changed, this, &Recovery::schedule);
    connect(&document_, &Document::modifiedChanged, this, &Recovery::schedule);
    connect(&document_, &Document::aboutToBeReplaced, this, [this] { restored_.reset(); });
    connect(&reader_, &JobRunner::failed, this, [this](const QString& cause) {
        emit failed(Tr::tr("Could not recover the work. %1").arg(cause));
    });
    connect(&writer_, &JobRunner::failed, this, [this](const QString& cause) {
        if (!std::exchange(failureTold_, true)) {
            emit failed(Tr::tr("Could not keep a recovery copy, so save your work yourself. %1")
                            .arg(cause));
        }
    });
}

QString Recovery::folder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

std::vector<AbandonedWork> Recovery::abandoned() {
    std::vector<AbandonedWork> found;
    for (const QFileInfo& entry :
         QDir(folder()).entryInfoList({"*.tightrope"}, QDir::Files, QDir::Time)) {
        QLockFile owner(ownerLockOf(entry.filePath()));
        owner.setStaleLockTime(0); // Only a dead owner frees it, however old it is.
        if (owner.tryLock()) {
            QFile note(originNoteOf(entry.filePath()));
            const QString origin =
                note.open(QIODevice::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString();
            found.push_back({entry.filePath(), origin, entry.lastModified()});
        }
    }
    return found;
}

void Recovery::discard(const AbandonedWork& work) {
    for (const QString& file : {work.file, work.file + "-journal", originNoteOf(work.file)}) {
        QFile::remove(file);
    }
}

void Recovery::restore(const AbandonedWork& work) {
    reader_.start(
        Tr::tr("Recovering"),
        [work](const JobContext&) { return ProjectStore(toPath(work.file)).load(); },
        [this, work](Project project) {
            file_.startUntitled(std::move(project));
            document_.undoStack().resetClean();
            restored_ = work;
        });
}

void Recovery::schedule() {
    if (!document_.isModified()) {
        timer_.stop();
        writer_.cancel();
        copy_.reset();
        if (restored_) {
            discard(*std::exchange(restored_, std::nullopt));
        }
    } else if (!timer_.isActive()) {
        timer_.start();
    }
}

void Recovery::write() {
    if (writer_.busy()) {
        timer_.start();
        return;
    }
    if (!copy_) {
        copy_ = std::make_shared<Copy>();
    }
    writer_.start(
        {},
        [copy = copy_, project = document_.project(), origin = file_.path()](const JobContext&) {
            copy->write(project, origin);
        },
        [this] {
            failureTold_ = false;
            if (restored_) {
                discard(*std::exchange(restored_, std::nullopt));
            }
        });
}

} // namespace tightrope::ui

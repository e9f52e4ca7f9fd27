#pragma once

#include "ui/document/document.h"
#include "ui/jobs/job_runner.h"

#include <QTimer>

#include <deque>

namespace tightrope {
class ProjectStore;
}

namespace tightrope::ui {

/// Ties a document to its file: opens and saves it off the GUI thread, writes runs' progress into
/// it as they go, and watches for other processes.
class ProjectFile : public QObject {
    Q_OBJECT
public:
    /// Whether this window may still save to the file, or another process has taken or changed it.
    enum class Ownership { Ours, HeldElsewhere, ChangedElsewhere };
    enum class OnConflict { Refuse, Overwrite };

    explicit ProjectFile(Document& document, QObject* parent = nullptr);

    /// Empty until the project has been opened from a file or saved to one.
    QString path() const;
    bool busy() const { return reader_.busy() || writer_.busy(); }

    /// Gives the document a project that has no file.
    void startUntitled(Project project = {});
    /// A failure leaves the document as it was.
    void open(const QString& path);
    /// `then` runs only if the save succeeds.
    void save(const QString& path, std::function<void()> then = {},
              OnConflict onConflict = OnConflict::Refuse);
    /// Looks now for another process's hold or changes, as it does every two seconds.
    void checkOwnership();

signals:
    void pathChanged();
    void saved();
    void failed(const QString& message);
    void ownershipChanged(tightrope::ui::ProjectFile::Ownership ownership);

private:
    struct SaveRequest {
        QString path;
        std::function<void()> then;
        OnConflict onConflict;
    };

    std::shared_ptr<ProjectStore> storeFor(const QString& path) const;
    void adopt(std::shared_ptr<ProjectStore> store, Project project);
    void writeNext();
    /// Adds the runs' progress to what the file holds, without the edits that wait for Save. While
    /// another program reads the file, it tries again every second.
    void writeRecords();
    void setOwnership(Ownership ownership);

    Document& document_;
    std::shared_ptr<ProjectStore> store_;
    Project stored_; ///< What the file holds.
    Ownership ownership_ = Ownership::Ours;
    bool recordsFailed_ = false; ///< Progress waits for a Save, so that one failure is told once.
    std::deque<SaveRequest> requests_;
    JobRunner reader_;
    JobRunner writer_;
    JobRunner watcher_;
    QTimer recordsTimer_;
    QTimer watchTimer_;
};

} // namespace tightrope::ui

#pragma once

#include "ui/document/project_file.h"

#include <QDateTime>

namespace tightrope::ui {

/// Unsaved work that a window left behind when it did not close properly.
struct AbandonedWork {
    QString file;
    QString origin; ///< The project that it was a change to; empty if that had no file.
    QDateTime written;
};

/// Keeps a copy of unsaved work in the user's data folder, a second or two behind the document.
/// The copy goes once the work is saved or deliberately discarded.
class Recovery : public QObject {
    Q_OBJECT
public:
    Recovery(Document& document, ProjectFile& file, QObject* parent = nullptr);

    static QString folder();
    /// Copies that no running window owns, newest first.
    static std::vector<AbandonedWork> abandoned();
    static void discard(const AbandonedWork& work);
    /// Makes the work the open project: unsaved and untitled, as its origin may have moved on.
    void restore(const AbandonedWork& work);

signals:
    void failed(const QString& message);

private:
    class Copy;

    void schedule();
    void write();

    Document& document_;
    ProjectFile& file_;
    std::shared_ptr<Copy> copy_;
    std::optional<AbandonedWork> restored_; ///< Kept until it is safe somewhere else.
    bool failureTold_ = false;
    JobRunner reader_;
    JobRunner writer_;
    QTimer timer_;
};

} // namespace tightrope::ui

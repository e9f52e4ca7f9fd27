#pragma once

#include <tightrope/io/formats.h>

#include <QString>

#include <functional>

class QWidget;

/// File dialogs whose filters come from the catalogue of formats. They return at once, and call
/// `chosen` unless the user cancels.
namespace tightrope::ui {

using FileChosen = std::function<void(const QString& path)>;

void askForFileToOpen(QWidget* parent, const QString& title, const std::vector<FileKind>& kinds,
                      const FileChosen& chosen);
void askForFolder(QWidget* parent, const QString& title, const FileChosen& chosen);
void askForProjects(QWidget* parent, const QString& title,
                    const std::function<void(const QStringList& paths)>& chosen);
/// The window that knows which files must not be replaced. Every dialog for a file to write asks
/// the one above its parent.
class FileKeeper {
public:
    /// If not, it tells the user why.
    virtual bool mayWrite(const QString& path, FileKind kind) = 0;

protected:
    ~FileKeeper() = default;
};

/// Each filter reads "Title (*.ext)". A name without an extension gets that of the chosen filter.
void askForFileToWrite(QWidget* parent, const QString& title, const QStringList& filters,
                       const QString& suggestion, const FileChosen& chosen,
                       FileKind kind = FileKind::Unknown);
void askForFileToWrite(QWidget* parent, const QString& title, FileKind kind,
                       const QString& suggestion, const FileChosen& chosen);

} // namespace tightrope::ui

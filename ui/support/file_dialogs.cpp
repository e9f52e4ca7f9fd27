#include "ui/support/file_dialogs.h"

#include "ui/support/labels.h"
#include "ui/support/preferences.h"

#include <QFileDialog>
#include <QMessageBox>

namespace tightrope::ui {
namespace {

QStringList readablePatterns(FileKind kind) {
    if (kind == FileKind::Project) {
        return {'*' + toQt(projectExtension)};
    }
    QStringList patterns;
    for (const Format& format : formats()) {
        for (const std::string_view extension : format.extensions) {
            for (const char* packing : {"", ".gz", ".xz", ".bz2", ".zst"}) {
                if (format.kind == kind) {
                    patterns << '*' + toQt(extension) + packing;
                }
            }
        }
    }
    return kind == FileKind::Evidence ? patterns << "*.evid" : patterns;
}

QString kindInPlural(FileKind kind) {
    return kind == FileKind::Project   ? Tr::tr("Projects")
           : kind == FileKind::Model   ? Tr::tr("Models")
           : kind == FileKind::Dataset ? Tr::tr("Datasets")
                                       : Tr::tr("Evidence");
}

bool namesAFormat(const QString& path, const QStringList& filters) {
    const QString pattern = "*." + QFileInfo(path).suffix();
    return formatByExtension(toPath(path)) != nullptr ||
           filters.join(' ').contains(pattern + ')', Qt::CaseInsensitive) ||
           filters.join(' ').contains(pattern + ' ', Qt::CaseInsensitive);
}

QFileDialog* newFileDialog(QWidget* parent, const QString& title, const FileChosen& chosen) {
    auto* dialog = new QFileDialog(parent, title, recentFolder());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    return dialog;
}

} // namespace

void askForFileToOpen(QWidget* parent, const QString& title, const std::vector<FileKind>& kinds,
                      const FileChosen& chosen) {
    QStringList filters;
    QStringList all;
    for (const FileKind kind : kinds) {
        filters << kindInPlural(kind) + " (" + readablePatterns(kind).join(' ') + ')';
        all << readablePatterns(kind);
    }
    if (kinds.size() > 1) {
        filters.prepend(Tr::tr("All that Tightrope reads (%1)").arg(all.join(' ')));
    }
    QFileDialog* dialog = newFileDialog(parent, title, chosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    dialog->setNameFilters(filters << Tr::tr("Any file (*)"));
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const FileChosen& chosen) {
    QFileDialog* dialog = newFileDialog(parent, title, chosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void askForProjects(QWidget* parent, const QString& title,
                    const std::function<void(const QStringList& paths)>& chosen) {
    QFileDialog* dialog = newFileDialog(parent, title, [](const QString&) {});
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, chosen);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilter(Tr::tr("Projects (*%1)").arg(toQt(projectExtension)));
    dialog->open();
}

void askForFileToWrite(QWidget* parent, const QString& title, FileKind kind,
                       const QString& suggestion, const FileChosen& chosen) {
    QStringList filters;
    if (kind == FileKind::Project) {
        filters << Tr::tr("Tightrope project (*%1)").arg(toQt(projectExtension));
    }
    for (const Format& format : formats()) {
        if (format.kind == kind && kind != FileKind::Project && format.writes()) {
            // toulbar2 knows a file of logarithms only by this extension in capitals.
            filters << toQt(format.title) + " (*" +
                           toQt(format.extensions.front()).replace(".lg", ".LG") + ')';
        }
    }
    askForFileToWrite(parent, title, filters, suggestion, chosen, kind);
}

void askForFileToWrite(QWidget* parent, const QString& title, const QStringList& filters,
                       const QString& suggestion, const FileChosen& chosen, FileKind kind) {
    const auto write = [=](const QString& path) {
        for (QWidget* above = parent; above != nullptr; above = above->parentWidget()) {
            if (auto* keeper = dynamic_cast<FileKeeper*>(above);
                keeper != nullptr && !keeper->mayWrite(path, kind)) {
                return;
            }
        }
        chosen(path);
    };
    QFileDialog* dialog = newFileDialog(parent, title, [](const QString&) {});
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](const QString& typed) {
        // Qt adds no extension to a name with a dot in it, such as "grid10x10.f5".
        const QString whole = typed + '.' + dialog->defaultSuffix();
        if (namesAFormat(typed, filters) || dialog->defaultSuffix().isEmpty() ||
            QFileInfo::exists(typed)) {
            write(typed);
        } else if (!QFileInfo::exists(whole) ||
                   QMessageBox::question(
                       parent, title,
                       Tr::tr("%1 exists. Replace it?").arg(QFileInfo(whole).fileName())) ==
                       QMessageBox::Yes) {
            write(whole);
        }
    });
    static QString lastWritten; // Exports go together, and seldom beside the data.
    if (!lastWritten.isEmpty()) {
        dialog->setDirectory(QFileInfo(lastWritten).path());
    }
    QObject::connect(dialog, &QFileDialog::fileSelected,
                     [](const QString& path) { lastWritten = path; });
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto useExtensionOf = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1).remove(')'));
    };
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useExtensionOf);
    useExtensionOf(filters.value(0));
    const QString extension = '.' + dialog->defaultSuffix();
    dialog->selectFile(suggestion.endsWith(extension) ? suggestion : suggestion + extension);
    dialog->open();
}

} // namespace tightrope::ui

#include "ui/shell/help_window.h"

#include "ui/support/actions.h"
#include "ui/support/controls.h"

#include <tightrope/core/version.h>

#include <QDir>
#include <QMessageBox>
#include <QTabWidget>
#include <QTextBrowser>

namespace tightrope::ui {

void showHelp(QWidget* parent) {
    auto* dialog = parent->findChild<QDialog*>("help");
    if (dialog == nullptr) {
        dialog = new QDialog(parent);
        dialog->setObjectName("help");
        dialog->setWindowTitle(Tr::tr("Tightrope help"));
        dialog->resize(760, 620);
        auto* tabs = new QTabWidget;
        tabs->setAccessibleName(Tr::tr("Help topics"));
        const auto addPage = [tabs](const QString& markdown) {
            auto* page = new QTextBrowser;
            page->document()->setDocumentMargin(16);
            page->setMarkdown(markdown);
            const QString title = page->toPlainText().section('\n', 0, 0);
            page->setAccessibleName(title);
            tabs->addTab(page, title);
        };
        for (const QFileInfo& entry :
             QDir(":/help").entryInfoList({"*.md"}, QDir::Files, QDir::Name)) {
            if (QFile file(entry.filePath()); file.open(QIODevice::ReadOnly)) {
                addPage(QString::fromUtf8(file.readAll()));
            }
        }
        addPage(shortcutsHelp());
        (new QVBoxLayout(dialog))->addWidget(tabs);
    }
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
}

void showAbout(QWidget* parent) {
    QMessageBox::about(parent, Tr::tr("About Tightrope"),
                       Tr::tr("<h3>Tightrope %1</h3><p>Can I trust my LP relaxation, and can I "
                              "prove it?</p><p>Built on Qt and GLPK, and distributed under the GNU "
                              "General Public License, version 3.</p>")
                           .arg(version()));
}

} // namespace tightrope::ui

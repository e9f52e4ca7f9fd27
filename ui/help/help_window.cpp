#include "ui/help/help_window.h"

#include <tightrope/core/version.h>

#include <QBoxLayout>
#include <QDialog>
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
        dialog->setWindowTitle("Tightrope help");
        dialog->resize(760, 620);
        auto* tabs = new QTabWidget;
        tabs->setAccessibleName("Help topics");
        for (const QFileInfo& entry :
             QDir(":/help").entryInfoList({"*.md"}, QDir::Files, QDir::Name)) {
            auto* page = new QTextBrowser;
            page->document()->setDocumentMargin(16);
            page->setSource(QUrl("qrc" + entry.filePath()), QTextDocument::MarkdownResource);
            const QString title = page->toPlainText().section('\n', 0, 0);
            page->setAccessibleName(title);
            tabs->addTab(page, title);
        }
        (new QVBoxLayout(dialog))->addWidget(tabs);
    }
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
}

void showAbout(QWidget* parent) {
    QMessageBox::about(
        parent, "About Tightrope",
        QString("<h3>Tightrope %1</h3><p>Can I trust my LP relaxation, and can I "
                "prove it?</p><p>Built on Qt and GLPK, and distributed under the GNU "
                "General Public License, version 3.</p>")
            .arg(version()));
}

} // namespace tightrope::ui

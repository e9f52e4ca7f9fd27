#pragma once

#include "ui/document/recovery.h"
#include "ui/shell/workspace.h"

#include <tightrope/io/formats.h>

#include <QMainWindow>

class QSplitter;
class QStackedWidget;

namespace tightrope::ui {

class Banner;
class ProjectTree;

/// One window, one project: the tree, the page of the chosen item, and the life of the file.
class MainWindow : public QMainWindow, public Workspace {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    Document& document() override { return document_; }
    QWidget* widget() override { return this; }
    Page* showItem(ItemId item) override;
    Page* currentPage() const override;
    Page* showTool(const QString& title) override;
    ItemId addModel(ProjectModel model) override;
    void openFile(const QString& path) override;
    void reportError(const QString& message) override;
    void reportWarnings(const std::vector<std::string>& warnings) override;
    void showStatus(const QString& message) override;

    ProjectFile& file() { return file_; }
    /// What the banner says now.
    QString messages() const;

    /// These ask the user whatever they need to know.
    void newProject();
    void askToOpen();
    void save(std::function<void()> then = {});
    void saveAs(std::function<void()> then = {});
    /// Offers the newest work that a crash left behind, if there is any.
    void offerRecovery();
    void restoreWindowState();

signals:
    void pageChanged(tightrope::ui::Page* page);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void watchDocument();
    void watchFile();
    void setPage(Page* page);
    void closePages();
    void openAs(FileKind kind, const QString& path);
    void confirmDiscard(const std::function<void()>& then);
    void showStanding(ProjectFile::Standing standing);
    void updateTitle();

    Document document_;
    ProjectFile file_{document_};
    Recovery recovery_{document_, file_};
    QSplitter* splitter_;
    ProjectTree* tree_ = nullptr;
    Banner* banner_;
    QStackedWidget* stack_;
    std::map<ItemId, Page*> pages_;
    std::map<QString, Page*> tools_;
    QString recoveredFrom_;
    bool mayClose_ = false;
};

} // namespace tightrope::ui

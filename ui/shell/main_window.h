#pragma once

#include "ui/shell/banner.h"
#include "ui/shell/page_list.h"
#include "ui/shell/presentation.h"
#include "ui/support/docking_window.h"
#include "ui/support/file_dialogs.h"

#include <QStackedWidget>

namespace tightrope::ui {

class ProjectTree;
class TreeFold;

/// One window, one project: the tree, the page of the chosen item, and the life of the file.
class MainWindow : public DockingWindow, public Workspace, public FileKeeper {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    Session& session() override { return session_; }
    QWidget* widget() override { return this; }
    Page* showItem(ItemId item) override;
    Page* currentPage() const override;
    Page* showTool(Tool tool) override;
    void showRun(ItemId run, RunTab tab) override;
    void trigger(ActionId action) override;
    ItemId addModel(ProjectModel model) override;
    void openFile(const QString& path) override;
    void reportError(const QString& message) override;
    void reportWarnings(const std::vector<std::string>& warnings) override;
    void showStatus(const QString& message) override;
    bool mayWrite(const QString& path, FileKind kind) override;

    ProjectFile& file() { return session_.file; }
    /// Adds one of the window's own commands to a menu, and lets trigger() find it.
    void addCommand(QMenu& menu, ActionId id, std::function<void()> run);
    /// What the banner says now.
    QString messages() const;

    void togglePresentation();

    /// These ask the user whatever they need to know.
    void newProject();
    void askToOpen();
    void save(std::function<void()> then = {});
    void saveAs(std::function<void()> then = {});
    /// Offers the newest work that a crash left behind, if there is any.
    void offerRecovery();

signals:
    void pageChanged(tightrope::ui::Page* page);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void watchDocument();
    void watchFile();
    Page* showPage(PageKey key);
    /// Of the page and the tab that are on show now.
    void present(bool on);
    void closePages(const std::function<bool(PageKey)>& unwanted);
    void closeStalePages();
    void survey(const QStringList& filesOrFolders);
    void openAs(FileKind kind, const QString& path);
    void confirmDiscard(const std::function<void()>& then);
    void showOwnership(ProjectFile::Ownership ownership);
    void updateTitle();
    /// So that the project reopens at the same page, tab and view.
    void notePlace();

    Session session_;
    ProjectTree* tree_ = nullptr;
    TreeFold* treeFold_ = nullptr;
    Banner* banner_ = new Banner;
    QStackedWidget* stack_ = new QStackedWidget;
    std::vector<std::pair<PageKey, Page*>> pages_; ///< The most recently shown is last.
    std::map<ActionId, QAction*> commands_;
    QString recoveredFrom_;
    QString placedProject_; ///< The pages' own file, even while another is replacing it.
    bool mayClose_ = false;
    std::optional<Presentation> presentation_;
};

} // namespace tightrope::ui

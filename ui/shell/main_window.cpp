#include "ui/shell/main_window.h"

#include "ui/jobs/job_indicator.h"
#include "ui/pages/model/model_page.h"
#include "ui/pages/run/run_page.h"
#include "ui/shell/menus.h"
#include "ui/shell/project_tree.h"
#include "ui/shell/tree_fold.h"
#include "ui/support/labels.h"
#include "ui/support/layouts.h"
#include "ui/support/preferences.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>

#include <QCloseEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolTip>

namespace tightrope::ui {

namespace {

constexpr PageKey galleryKey = ItemId{0};
/// A run's page holds its encoded data and solved examples, so only the latest few stay open.
constexpr int mostItemPages = 4;

bool isFolder(const QString& path) {
    return QFileInfo(path).isDir();
}

} // namespace

MainWindow::MainWindow() : DockingWindow("windowDocks") {
    installEnglish();
    watchDocument();
    watchFile();
    tree_ = new ProjectTree(session_.document);
    connect(tree_, &ProjectTree::chosen, this, &MainWindow::showItem);

    treeFold_ = new TreeFold(*addDock(Tr::tr("Project"), tree_, Qt::LeftDockWidgetArea, 180));
    setCentralWidget(widgetOf(across({treeFold_, {down({banner_, {stack_, 1}}), 1}})));
    centralWidget()->layout()->setSpacing(0);
    statusBar()->addPermanentWidget(new JobIndicator);
    statusBar()->setSizeGripEnabled(false);
    addMenus(*this);

    setWindowIcon(namedIcon("tightrope"));
    setAcceptDrops(true);
    resize(1280, 720);
    updateTitle();
    MainWindow::showItem(0);
}

MainWindow::~MainWindow() {
    presentation_.reset();
    // Children outlive members, and may refer to the document until they are gone.
    disconnect(this, &MainWindow::pageChanged, nullptr, nullptr);
    emit session_.document.aboutToBeReplaced();
    delete tree_;
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::watchDocument() {
    connect(&session_.document, &Document::changed, this, [this](const ChangeEvent& event) {
        if (event.kind == ChangeEvent::Kind::AboutToBeRemoved) {
            closePages([&](PageKey key) { return key == PageKey(event.item); });
        }
    });
    connect(&session_.document, &Document::aboutToBeReplaced, this,
            [this] { closePages([](PageKey key) { return key != galleryKey; }); });
    connect(&session_.document, &Document::replaced, this, [this] {
        const Project& project = session_.document.project();
        banner_->dismiss("error");
        banner_->dismiss("warning");
        placedProject_ = session_.file.path();
        const auto [left, tab, view] = lastPlace(placedProject_);
        Page* page = showItem(nameOf(project, left) != nullptr ? left
                              : !project.experiments.empty()   ? project.experiments.back().id
                              : !project.runs.empty()          ? project.runs.back().id
                              : !project.models.empty()        ? project.models.front().id
                              : !project.datasets.empty()      ? project.datasets.front().id
                                                               : 0);
        if (auto* tabs = page->findChild<QTabWidget*>();
            tabs != nullptr && nameOf(project, left) != nullptr) {
            tabs->setCurrentIndex(tab);
        }
        if (auto* model = qobject_cast<ModelPage*>(page)) {
            treeFold_->fold();
            model->restoreView(nameOf(project, left) != nullptr ? view : QVariantMap());
        }
    });
    connect(&session_.document, &Document::modifiedChanged, this, &MainWindow::updateTitle);
    connect(&JobFailures::instance(), &JobFailures::failed, this,
            [this](const QString& title, const QString& message) {
                reportError(title.isEmpty() ? message
                                            : Tr::tr("%1 failed. %2").arg(title, message));
            });
}

void MainWindow::watchFile() {
    connect(&session_.file, &ProjectFile::pathChanged, this, [this] {
        placedProject_ = session_.file.path();
        if (!session_.file.path().isEmpty()) {
            recoveredFrom_.clear();
            noteRecentFile(session_.file.path());
            notePlace();
        }
        updateTitle();
    });
    connect(&session_.file, &ProjectFile::saved, this, [this] {
        banner_->dismiss("error");
        showStatus(Tr::tr("Saved %1").arg(session_.file.path()));
    });
    connect(&session_.file, &ProjectFile::failed, this, &MainWindow::reportError);
    connect(&session_.file, &ProjectFile::ownershipChanged, this, &MainWindow::showOwnership);
    connect(&session_.recovery, &Recovery::failed, this, &MainWindow::reportError);
}

Page* MainWindow::showItem(ItemId item) {
    return showPage(item);
}

Page* MainWindow::showTool(Tool tool) {
    return showPage(tool);
}

void MainWindow::showRun(ItemId run, RunTab tab) {
    if (auto* page = qobject_cast<RunPage*>(showPage(run))) {
        page->showTab(tab);
        page->takeFocus();
    }
}

Page* MainWindow::showPage(PageKey key) {
    const auto open = std::ranges::find(pages_, key, &std::pair<PageKey, Page*>::first);
    Page* page = open != pages_.end() ? open->second : makePage(*this, key);
    if (page == nullptr) {
        return nullptr;
    }
    const bool presenting = presentation_.has_value();
    present(false);
    notePlace();
    if (qobject_cast<ModelPage*>(page) == nullptr) {
        treeFold_->unfold();
    }
    if (std::erase(pages_, std::pair(key, page)) == 0) {
        stack_->addWidget(page);
        if (const auto* tabs = page->findChild<QTabWidget*>()) {
            connect(tabs, &QTabWidget::currentChanged, this, [this, tabs] {
                if (tabs->isVisible()) {
                    notePlace();
                    present(presentation_.has_value());
                }
            });
        }
    }
    pages_.emplace_back(key, page);
    tree_->highlight(std::holds_alternative<ItemId>(key) ? std::get<ItemId>(key) : -1);
    // A hidden page must not hold the window at its own minimum size.
    currentPage()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    page->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    stack_->setCurrentWidget(page);
    notePlace();
    emit pageChanged(page);
    closeStalePages();
    present(presenting);
    return page;
}

void MainWindow::present(bool on) {
    presentation_.reset();
    if (on) {
        const QList<QWidget*> kept = currentPage()->presented();
        presentation_.emplace(*this, (kept.isEmpty() ? QList<QWidget*>{currentPage()} : kept) +
                                         QList<QWidget*>{banner_});
    }
}

void MainWindow::togglePresentation() {
    present(!presentation_);
    if (presentation_) {
        QToolTip::showText(mapToGlobal(QPoint(width() - 200, 0)), Tr::tr("F9 or Escape ends this."),
                           this, {}, 2000);
    }
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    presentation_ && event->key() == Qt::Key_Escape ? present(false)
                                                    : DockingWindow::keyPressEvent(event);
}

void MainWindow::closePages(const std::function<bool(PageKey)>& unwanted) {
    if (unwanted(pages_.back().first)) {
        showPage(galleryKey);
    }
    for (const auto& entry : std::vector(pages_)) {
        if (unwanted(entry.first)) {
            std::erase(pages_, entry);
            delete entry.second;
        }
    }
}

void MainWindow::closeStalePages() {
    std::vector<PageKey> stale;
    for (const auto& [key, page] : pages_) {
        if (std::holds_alternative<ItemId>(key) && key != galleryKey && !page->holdsWork()) {
            stale.push_back(key);
        }
    }
    stale.resize(std::max(0, static_cast<int>(stale.size()) - mostItemPages));
    closePages([&](PageKey key) { return std::ranges::count(stale, key) > 0; });
}

void MainWindow::addCommand(QMenu& menu, ActionId id, std::function<void()> run) {
    commands_[id] = addActionTo(menu, id, this, std::move(run));
}

void MainWindow::trigger(ActionId action) {
    commands_.at(action)->trigger();
}

Page* MainWindow::currentPage() const {
    return static_cast<Page*>(stack_->currentWidget());
}

ItemId MainWindow::addModel(ProjectModel model) {
    const std::string wanted = model.name;
    for (int copy = 2; std::ranges::count(session_.document.project().models, model.name,
                                          &ProjectModel::name) > 0;
         ++copy) {
        model.name = wanted + ' ' + std::to_string(copy);
    }
    const QString text = Tr::tr("Add %1").arg(toQt(model.name));
    const ItemId id = session_.document.add(text, std::move(model));
    if (Page* page = showItem(id)) {
        treeFold_->fold();
        page->takeFocus();
    }
    return id;
}

void MainWindow::openFile(const QString& path) {
    if (isFolder(path)) {
        survey({path});
        return;
    }
    auto* job = new JobRunner(this); // Not a oneOffJob(): opening a project must not cancel it.
    connect(job, &JobRunner::failed, job, &QObject::deleteLater);
    connect(job, &JobRunner::failed, this, &MainWindow::reportError);
    job->start(
        {}, [path](const JobContext&) { return kindOfFile(toPath(path)); },
        [this, job, path](FileKind kind) {
            job->deleteLater();
            openAs(kind, path);
        });
}

void MainWindow::survey(const QStringList& filesOrFolders) {
    banner_->dismiss("error");
    banner_->dismiss("warning");
    openSurvey(*this, filesOrFolders);
}

void MainWindow::openAs(FileKind kind, const QString& path) {
    banner_->dismiss("error");
    banner_->dismiss("warning");
    if (kind == FileKind::Project) {
        confirmDiscard([this, path] { session_.file.open(path); });
        return;
    }
    if (openInPage(*this, kind, path)) {
        noteRecentFile(path);
    } else {
        reportError(
            Tr::tr("%1: this is not a project, a model or a dataset in a known format").arg(path));
    }
}

void MainWindow::reportError(const QString& message) {
    banner_->post("error", Notice::Tone::Problem, message);
}

void MainWindow::reportWarnings(const std::vector<std::string>& warnings) {
    if (!warnings.empty()) {
        banner_->post("warning", Notice::Tone::Warning, listWarnings(warnings));
    }
}

void MainWindow::showStatus(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

bool MainWindow::mayWrite(const QString& path, FileKind kind) {
    try {
        OutputGuard guard;
        guard.readsDataOf(session_.document.project());
        for (const QString& input : session_.filesRead) {
            guard.readsData(toPath(input));
        }
        kind == FileKind::Project ? guard.saves(toPath(path)) : guard.writes(toPath(path));
        banner_->dismiss("error");
        return true;
    } catch (const Error& error) {
        reportError(Tr::tr("Nothing was written. %1").arg(toQt(error.what())));
        return false;
    }
}

QString MainWindow::messages() const {
    return banner_->text();
}

void MainWindow::newProject() {
    confirmDiscard([this] { session_.file.startUntitled(); });
}

void MainWindow::askToOpen() {
    using enum FileKind;
    askForFileToOpen(this, Tr::tr("Open"), {Project, Model, Dataset},
                     [this](const QString& path) { openFile(path); });
}

void MainWindow::save(std::function<void()> then) {
    session_.file.path().isEmpty() ? saveAs(std::move(then))
                                   : session_.file.save(session_.file.path(), std::move(then));
}

void MainWindow::saveAs(std::function<void()> then) {
    const QString known = session_.file.path().isEmpty() ? recoveredFrom_ : session_.file.path();
    askForFileToWrite(
        this, Tr::tr("Save the project"), FileKind::Project,
        known.isEmpty() ? "untitled.tightrope" : known,
        [this, then = std::move(then)](const QString& path) { session_.file.save(path, then); });
}

void MainWindow::confirmDiscard(const std::function<void()>& then) {
    if (!session_.document.isModified()) {
        then();
        return;
    }
    auto* box =
        new QMessageBox(QMessageBox::Question, Tr::tr("Unsaved work"),
                        Tr::tr("Save the changes to this project first?"),
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::Save);
    connect(box, &QMessageBox::finished, this, [this, then](int answer) {
        if (answer == QMessageBox::Save) {
            save(then);
        } else if (answer == QMessageBox::Discard) {
            then();
        }
    });
    box->open();
}

void MainWindow::offerRecovery() {
    const std::vector<AbandonedWork> found = Recovery::abandoned();
    if (found.empty()) {
        return;
    }
    const AbandonedWork& work = found.front();
    const auto recover = [this, work] {
        confirmDiscard([this, work] {
            recoveredFrom_ = work.origin;
            session_.recovery.restore(work);
        });
    };
    const auto discard = [this, work] {
        Recovery::discard(work);
        offerRecovery();
    };
    banner_->post(
        "recovery", Notice::Tone::Plain,
        Tr::tr("Tightrope did not close properly, and kept your unsaved work on %1 from %2.")
            .arg(work.origin.isEmpty() ? Tr::tr("an untitled project") : work.origin,
                 work.written.toString("d MMMM, HH:mm")),
        {{Tr::tr("Recover"), recover}, {Tr::tr("Delete it"), discard}});
}

void MainWindow::showOwnership(ProjectFile::Ownership ownership) {
    const Banner::Choice copy{Tr::tr("Save As…"), [this] { saveAs(); }};
    const Banner::Choice reload{Tr::tr("Reload"), [this] { openFile(session_.file.path()); }};
    if (ownership == ProjectFile::Ownership::HeldElsewhere) {
        banner_->post(
            "ownership", Notice::Tone::Warning,
            Tr::tr("Another process holds this project, so changes here cannot be saved to it."),
            {reload, copy});
    } else if (ownership == ProjectFile::Ownership::ChangedElsewhere) {
        const auto overwrite = [this] {
            session_.file.save(session_.file.path(), {}, ProjectFile::OnConflict::Overwrite);
        };
        banner_->post("ownership", Notice::Tone::Warning,
                      Tr::tr("Another process has changed this project's file."),
                      {reload, {Tr::tr("Overwrite it"), overwrite}, copy});
    } else {
        banner_->dismiss("ownership");
    }
}

void MainWindow::notePlace() {
    const ItemId* item = pages_.empty() ? nullptr : std::get_if<ItemId>(&pages_.back().first);
    if (item != nullptr && *item > 0 && !placedProject_.isEmpty()) {
        const auto* tabs = pages_.back().second->findChild<QTabWidget*>();
        const auto* model = qobject_cast<ModelPage*>(pages_.back().second);
        noteLastPlace(placedProject_, {*item, tabs != nullptr ? tabs->currentIndex() : 0,
                                       model != nullptr ? model->view() : QVariantMap()});
    }
}

void MainWindow::updateTitle() {
    QString name = session_.file.path().isEmpty()
                       ? Tr::tr("Untitled")
                       : QFileInfo(session_.file.path()).completeBaseName();
    setWindowTitle(name.replace("[*]", "[*][*]") + "[*] — Tightrope");
    setWindowModified(session_.document.isModified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    present(false); // The docks' arrangement is about to be saved.
    if (session_.document.isModified() && !mayClose_) {
        event->ignore();
        confirmDiscard([this] {
            mayClose_ = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
        return;
    }
    notePlace();
    treeFold_->unfold();
    preferences().setValue("geometry", saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    if (std::ranges::any_of(paths, isFolder)) {
        survey(paths);
    } else {
        std::ranges::for_each(paths, [this](const QString& path) { openFile(path); });
    }
    event->acceptProposedAction();
}

} // namespace tightrope::ui

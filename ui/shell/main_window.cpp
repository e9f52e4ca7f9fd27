#include "ui/shell/main_window.h"

#include "ui/gallery/gallery_page.h"
#include "ui/jobs/job_indicator.h"
#include "ui/shell/banner.h"
#include "ui/shell/extensions.h"
#include "ui/shell/file_dialogs.h"
#include "ui/shell/menus.h"
#include "ui/shell/preferences.h"
#include "ui/shell/project_tree.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QFileInfo>
#include <QMessageBox>
#include <QMimeData>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace tightrope::ui {

MainWindow::MainWindow()
    : splitter_(new QSplitter), banner_(new Banner), stack_(new QStackedWidget) {
    watchDocument();
    watchFile();
    tree_ = new ProjectTree(document_);
    connect(tree_, &ProjectTree::chosen, this, &MainWindow::showItem);

    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(banner_);
    column->addWidget(stack_, 1);
    splitter_->addWidget(tree_);
    splitter_->addWidget(centre);
    splitter_->setCollapsible(1, false);
    splitter_->setStretchFactor(1, 1);
    splitter_->setSizes({170, 1110});
    setCentralWidget(splitter_);
    statusBar()->addPermanentWidget(new JobIndicator);
    statusBar()->setSizeGripEnabled(false);
    addMenus(*this);

    setWindowIcon(QIcon(":/icons/tightrope.svg"));
    setAcceptDrops(true);
    resize(1280, 720);
    updateTitle();
    MainWindow::showItem(0);
}

MainWindow::~MainWindow() {
    // Children outlive members, and may refer to the document until they are gone.
    disconnect(this, &MainWindow::pageChanged, nullptr, nullptr);
    emit document_.aboutToBeReplaced();
    delete splitter_;
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::watchDocument() {
    // Connected before any page is, so that a page never hears of its own removal.
    connect(&document_, &Document::changed, this, [this] {
        for (const auto& [item, page] : std::map(pages_)) {
            if (item != 0 && nameOf(document_.project(), item) == nullptr) {
                if (page == currentPage()) {
                    showItem(0);
                }
                pages_.erase(item);
                delete page;
            }
        }
    });
    connect(&document_, &Document::aboutToBeReplaced, this, &MainWindow::closePages);
    connect(&document_, &Document::replaced, this, [this] {
        const Project& project = document_.project();
        banner_->dismiss("error");
        banner_->dismiss("warning");
        showItem(!project.experiments.empty() ? project.experiments.back().id
                 : !project.runs.empty()      ? project.runs.back().id
                 : !project.models.empty()    ? project.models.front().id
                 : !project.datasets.empty()  ? project.datasets.front().id
                                              : 0);
    });
    connect(&document_, &Document::modifiedChanged, this, &MainWindow::updateTitle);
    connect(&JobFailures::instance(), &JobFailures::failed, this,
            [this](const QString& title, const QString& message) {
                reportError(title.isEmpty() ? message : title + " failed. " + message);
            });
}

void MainWindow::watchFile() {
    connect(&file_, &ProjectFile::pathChanged, this, [this] {
        if (!file_.path().isEmpty()) {
            recoveredFrom_.clear();
            noteRecentFile(file_.path());
        }
        updateTitle();
    });
    connect(&file_, &ProjectFile::saved, this, [this] {
        banner_->dismiss("error");
        showStatus("Saved " + file_.path());
    });
    connect(&file_, &ProjectFile::failed, this, &MainWindow::reportError);
    connect(&file_, &ProjectFile::standingChanged, this, &MainWindow::showStanding);
    connect(&recovery_, &Recovery::failed, this, &MainWindow::reportError);
}

Page* MainWindow::showItem(ItemId item) {
    if (!pages_.contains(item)) {
        Page* page = item == 0 ? new GalleryPage(*this) : nullptr;
        for (const auto& make : extensions().pages) {
            page = page != nullptr ? page : make(*this, item);
        }
        if (page == nullptr) {
            return nullptr;
        }
        pages_[item] = page;
        stack_->addWidget(page);
    }
    tree_->highlight(item);
    setPage(pages_[item]);
    return pages_[item];
}

Page* MainWindow::showTool(const QString& title) {
    if (!tools_.contains(title)) {
        const auto tool = std::ranges::find(extensions().tools, title, &Tool::title);
        if (tool == extensions().tools.end()) {
            return nullptr;
        }
        Page* page = tool->make(*this);
        tools_[title] = page;
        stack_->addWidget(page);
    }
    tree_->highlight(-1);
    setPage(tools_[title]);
    return tools_[title];
}

void MainWindow::setPage(Page* page) {
    // A hidden page must not hold the window at its own minimum size.
    if (Page* before = currentPage()) {
        before->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    page->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    stack_->setCurrentWidget(page);
    emit pageChanged(page);
}

void MainWindow::closePages() {
    showItem(0);
    for (const auto& [title, page] : std::exchange(tools_, {})) {
        delete page;
    }
    while (pages_.size() > 1) {
        delete pages_.extract(std::prev(pages_.end())).mapped();
    }
}

Page* MainWindow::currentPage() const {
    return static_cast<Page*>(stack_->currentWidget());
}

ItemId MainWindow::addModel(ProjectModel model) {
    const std::string wanted = model.name;
    for (int copy = 2;
         std::ranges::count(document_.project().models, model.name, &ProjectModel::name) > 0;
         ++copy) {
        model.name = wanted + ' ' + std::to_string(copy);
    }
    const QString text = "Add " + toQt(model.name);
    const ItemId id = document_.add(text, std::move(model));
    if (Page* page = showItem(id)) {
        page->takeFocus();
    }
    return id;
}

void MainWindow::openFile(const QString& path) {
    auto* job = new JobRunner(this);
    connect(job, &JobRunner::failed, this, [this, job](const QString& message) {
        job->deleteLater();
        reportError(message);
    });
    job->start(
        {}, [path](const JobContext&) { return kindOfFile(toPath(path)); },
        [this, job, path](FileKind kind) {
            job->deleteLater();
            openAs(kind, path);
        });
}

void MainWindow::openAs(FileKind kind, const QString& path) {
    banner_->dismiss("error");
    banner_->dismiss("warning");
    if (kind == FileKind::Project) {
        confirmDiscard([this, path] { file_.open(path); });
        return;
    }
    const auto opener = std::ranges::find(extensions().openers, kind, &FileOpener::kind);
    if (opener == extensions().openers.end()) {
        reportError(path + ": this is not a project, a model or a dataset in a known format");
        return;
    }
    noteRecentFile(path);
    opener->open(*this, path);
}

void MainWindow::reportError(const QString& message) {
    banner_->post("error", Banner::Tone::Error, message);
}

void MainWindow::reportWarnings(const std::vector<std::string>& warnings) {
    if (!warnings.empty()) {
        banner_->post("warning", Banner::Tone::Warning, listWarnings(warnings));
    }
}

void MainWindow::showStatus(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

QString MainWindow::messages() const {
    return banner_->text();
}

void MainWindow::newProject() {
    confirmDiscard([this] { file_.startUntitled(); });
}

void MainWindow::askToOpen() {
    using enum FileKind;
    askForFileToOpen(this, "Open", {Project, Model, Dataset},
                     [this](const QString& path) { openFile(path); });
}

void MainWindow::save(std::function<void()> then) {
    file_.path().isEmpty() ? saveAs(std::move(then)) : file_.save(file_.path(), std::move(then));
}

void MainWindow::saveAs(std::function<void()> then) {
    const QString known = file_.path().isEmpty() ? recoveredFrom_ : file_.path();
    askForFileToWrite(
        this, "Save the project", FileKind::Project, known.isEmpty() ? "untitled.tightrope" : known,
        [this, then = std::move(then)](const QString& path) { file_.save(path, then); });
}

void MainWindow::confirmDiscard(const std::function<void()>& then) {
    if (!document_.isModified()) {
        then();
        return;
    }
    auto* box = new QMessageBox(
        QMessageBox::Question, "Unsaved work", "Save the changes to this project first?",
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
            recovery_.restore(work);
        });
    };
    const auto discard = [this, work] {
        Recovery::discard(work);
        offerRecovery();
    };
    banner_->post(
        "recovery", Banner::Tone::Question,
        QString("Tightrope did not close properly, and kept your unsaved work on %1 from %2.")
            .arg(work.origin.isEmpty() ? "an untitled project" : work.origin,
                 work.written.toString("d MMMM, HH:mm")),
        {{"Recover", recover}, {"Delete it", discard}});
}

void MainWindow::showStanding(ProjectFile::Standing standing) {
    const Banner::Choice copy{"Save As…", [this] { saveAs(); }};
    const Banner::Choice reload{"Reload", [this] { openFile(file_.path()); }};
    if (standing == ProjectFile::Standing::HeldElsewhere) {
        banner_->post("standing", Banner::Tone::Warning,
                      "Another process holds this project, so changes here cannot be saved to it.",
                      {reload, copy});
    } else if (standing == ProjectFile::Standing::ChangedElsewhere) {
        const auto overwrite = [this] {
            file_.save(file_.path(), {}, ProjectFile::OnConflict::Overwrite);
        };
        banner_->post("standing", Banner::Tone::Warning,
                      "Another process has changed this project's file.",
                      {reload, {"Overwrite it", overwrite}, copy});
    } else {
        banner_->dismiss("standing");
    }
}

void MainWindow::updateTitle() {
    QString name = file_.path().isEmpty() ? "Untitled" : QFileInfo(file_.path()).completeBaseName();
    setWindowTitle(name.replace("[*]", "[*][*]") + "[*] — Tightrope");
    setWindowModified(document_.isModified());
}

void MainWindow::restoreWindowState() {
    restoreGeometry(preferences().value("geometry").toByteArray());
    splitter_->restoreState(preferences().value("tree").toByteArray());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (document_.isModified() && !mayClose_) {
        event->ignore();
        confirmDiscard([this] {
            mayClose_ = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
        return;
    }
    preferences().setValue("geometry", saveGeometry());
    preferences().setValue("tree", splitter_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            openFile(url.toLocalFile());
        }
    }
    event->acceptProposedAction();
}

} // namespace tightrope::ui

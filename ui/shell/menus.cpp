#include "ui/shell/menus.h"

#include "ui/pages/dataset/new_dataset.h"
#include "ui/pages/experiment/merge_shards.h"
#include "ui/pages/model/generator_dialog.h"
#include "ui/shell/help_window.h"
#include "ui/shell/main_window.h"
#include "ui/support/labels.h"
#include "ui/support/preferences.h"
#include "ui/views/export_dialog.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QPointer>

namespace tightrope::ui {
namespace {

void addFileMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu(Tr::tr("&File"));
    QMenu* create = menu->addMenu(Tr::tr("&New"));
    window.addCommand(*create, ActionId::NewModel,
                      [&window] { window.addModel({.name = "Model"}); });
    window.addCommand(*create, ActionId::GenerateModel,
                      [&window] { (new GeneratorDialog(window))->open(); });
    window.addCommand(*create, ActionId::ImportDataset, [&window] { askToImport(window, {}); });
    window.addCommand(*create, ActionId::GenerateDataset, [&window] { askToGenerateData(window); });
    create->addSeparator();
    window.addCommand(*create, ActionId::NewProject, [&window] { window.newProject(); });
    window.addCommand(*menu, ActionId::Open, [&window] { window.askToOpen(); });
    QMenu* recent = menu->addMenu(Tr::tr("Open &Recent"));
    QObject::connect(menu, &QMenu::aboutToShow, recent, [recent, &window] {
        recent->clear();
        for (const QString& path : recentFiles()) {
            recent->addAction(withoutMnemonics(path), &window,
                              [path, &window] { window.openFile(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addSeparator();
    window.addCommand(*menu, ActionId::Save, [&window] { window.save(); });
    window.addCommand(*menu, ActionId::SaveAs, [&window] { window.saveAs(); });
    window.addCommand(*menu, ActionId::ExportView, [&window] {
        if (const auto item = window.currentPage()->exportable()) {
            askToExport(&window, *item);
        } else {
            window.showStatus(
                Tr::tr("This page has no main picture. Right-click a chart to export it."));
        }
    });
    menu->addSeparator();
    window.addCommand(*menu, ActionId::Quit, [&window] { window.close(); });
}

/// Undoes or redoes a step, says so, and shows the item that it changed.
void stepInSight(MainWindow& window, bool undoing) {
    QUndoStack& undo = window.document().undoStack();
    const QString said = undoing ? Tr::tr("Undid: %1").arg(undo.undoText())
                                 : Tr::tr("Redid: %1").arg(undo.redoText());
    ItemId changed = 0;
    const QObject listener;
    QObject::connect(
        &window.document(), &Document::changed, &listener, [&changed](const ChangeEvent& event) {
            using enum ChangeEvent::Kind;
            if (changed == 0 && event.kind != AboutToBeRemoved && event.kind != Removed) {
                changed = event.item;
            }
        });
    undoing ? undo.undo() : undo.redo();
    if (changed != 0) {
        window.showItem(changed);
    }
    window.showStatus(QString(said).replace("&&", "&"));
}

QMenu* addEditMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu(Tr::tr("&Edit"));
    QUndoStack& undo = window.document().undoStack();
    QAction* back =
        dressAction(undo.createUndoAction(menu, actionText(ActionId::Undo)), ActionId::Undo);
    QAction* forth =
        dressAction(undo.createRedoAction(menu, actionText(ActionId::Redo)), ActionId::Redo);
    for (QAction* action : {back, forth}) {
        action->disconnect(&undo);
        QObject::connect(action, &QAction::triggered, &window,
                         [&window, undoing = action == back] { stepInSight(window, undoing); });
        menu->addAction(action);
    }
    menu->addSeparator();
    return menu;
}

void addThreadsMenu(QMenu& tools) {
    QMenu* menu = tools.addMenu(Tr::tr("&Threads"));
    menu->setToolTipsVisible(true);
    auto* group = new QActionGroup(menu);
    const int preferred = std::max(0, preferences().value("threads").toInt());
    JobRunner::setThreads(preferred);
    const int cores = RunControl().threadCount();
    for (int threads = 0; threads < std::max(2, cores); threads += std::max(1, threads / 2)) {
        const QString text = threads == 0 ? Tr::tr("Every core (%1)").arg(cores)
                                          : Tr::tr("%Ln thread(s)", "", threads);
        QAction* action = menu->addAction(text, menu, [threads] {
            preferences().setValue("threads", threads);
            JobRunner::setThreads(threads);
        });
        action->setToolTip(
            Tr::tr("For work that starts from now on. Results do not depend on it."));
        action->setCheckable(true);
        action->setChecked(threads == preferred);
        group->addAction(action);
    }
}

void addWindowMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu(Tr::tr("&Window"));
    window.addCommand(*menu, ActionId::Gallery, [&window] { window.showItem(0); });
    window.addCommand(*menu, ActionId::FullScreen, [&window] {
        window.setWindowState(window.windowState() ^ Qt::WindowFullScreen);
    });
    window.addCommand(*menu, ActionId::Present, [&window] { window.togglePresentation(); });
    menu->addSeparator();
    window.addDockActions(*menu);
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    for (const auto& [text, mode] : {std::pair(Tr::tr("&System Colours"), ThemeMode::System),
                                     std::pair(Tr::tr("&Light"), ThemeMode::Light),
                                     std::pair(Tr::tr("&Dark"), ThemeMode::Dark)}) {
        QAction* action = menu->addAction(text, menu, [mode = mode] { setPreferredTheme(mode); });
        action->setCheckable(true);
        action->setChecked(mode == preferredTheme());
        themes->addAction(action);
    }
}

} // namespace

void addMenus(MainWindow& window) {
    addFileMenu(window);
    QMenu* edit = addEditMenu(window);
    QMenu* tools = window.menuBar()->addMenu(Tr::tr("&Tools"));
    window.addCommand(*tools, ActionId::Survey, [&window] { window.showTool(Tool::Survey); });
    window.addCommand(*tools, ActionId::MergeShards, [&window] { askToMergeShards(window); });
    window.addCommand(*tools, ActionId::BoundCalculator,
                      [&window] { window.showTool(Tool::BoundCalculator); });
    window.addCommand(*tools, ActionId::SlidesTable,
                      [&window] { window.showTool(Tool::SlidesTable); });
    tools->addSeparator();
    addThreadsMenu(*tools);
    addWindowMenu(window);
    QMenu* help = window.menuBar()->addMenu(Tr::tr("&Help"));
    window.addCommand(*help, ActionId::Help, [&window] { showHelp(&window); });
    window.addCommand(*help, ActionId::About, [&window] { showAbout(&window); });

    QObject::connect(&window, &MainWindow::pageChanged, edit,
                     [edit, tools, bar = window.menuBar(),
                      borrowed = QList<QPointer<QAction>>()](const Page* page) mutable {
                         for (QAction* action : std::exchange(borrowed, {})) {
                             edit->removeAction(action);
                             bar->removeAction(action);
                         }
                         for (QAction* action : page->editActions()) {
                             edit->addAction(action);
                             borrowed << action;
                         }
                         for (QMenu* menu : page->menus()) {
                             borrowed << bar->insertMenu(tools->menuAction(), menu);
                         }
                     });
}

} // namespace tightrope::ui

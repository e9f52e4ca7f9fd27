#include "ui/shell/menus.h"

#include "ui/pages/dataset/new_dataset.h"
#include "ui/pages/experiment/merge_shards.h"
#include "ui/pages/model/generator_dialog.h"
#include "ui/shell/help_window.h"
#include "ui/shell/main_window.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/support/preferences.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QPointer>

namespace tightrope::ui {
namespace {

void addFileMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&File");
    QMenu* create = menu->addMenu("&New");
    window.addCommand(*create, ActionId::NewModel,
                      [&window] { window.addModel({.name = "Model"}); });
    window.addCommand(*create, ActionId::GenerateModel,
                      [&window] { (new GeneratorDialog(window))->open(); });
    window.addCommand(*create, ActionId::ImportDataset, [&window] { askToImport(window, {}); });
    window.addCommand(*create, ActionId::GenerateDataset, [&window] { askToGenerateData(window); });
    create->addSeparator();
    window.addCommand(*create, ActionId::NewProject, [&window] { window.newProject(); });
    window.addCommand(*menu, ActionId::Open, [&window] { window.askToOpen(); });
    QMenu* recent = menu->addMenu("Open &Recent");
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
    window.addCommand(*menu, ActionId::ExportFigure, [&window] {
        if (const auto figure = window.currentPage()->figure()) {
            askToExportFigure(&window, *figure);
        } else {
            window.showStatus("This page has no main figure. Right-click a chart to export it.");
        }
    });
    menu->addSeparator();
    window.addCommand(*menu, ActionId::Quit, [&window] { window.close(); });
}

QMenu* addEditMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&Edit");
    QAction* undo =
        window.document().undoStack().createUndoAction(menu, actionText(ActionId::Undo));
    QAction* redo =
        window.document().undoStack().createRedoAction(menu, actionText(ActionId::Redo));
    undo->setShortcuts(actionShortcuts(ActionId::Undo));
    redo->setShortcuts(actionShortcuts(ActionId::Redo));
    menu->addActions({undo, redo});
    menu->addSeparator();
    return menu;
}

void addThreadsMenu(QMenu& tools) {
    QMenu* menu = tools.addMenu("&Threads");
    menu->setObjectName("threads");
    menu->setToolTipsVisible(true);
    auto* group = new QActionGroup(menu);
    const int preferred = std::max(0, preferences().value("threads").toInt());
    JobRunner::setThreads(preferred);
    const int cores = RunControl().threadCount();
    for (int threads = 0; threads < std::max(2, cores); threads += std::max(1, threads / 2)) {
        const QString text =
            threads == 0 ? QString("Every core (%1)").arg(cores) : countOf(threads, "thread");
        QAction* action = menu->addAction(text, menu, [threads] {
            preferences().setValue("threads", threads);
            JobRunner::setThreads(threads);
        });
        action->setToolTip("For work that starts from now on. Results do not depend on it.");
        action->setCheckable(true);
        action->setChecked(threads == preferred);
        group->addAction(action);
    }
}

void addWindowMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&Window");
    window.addCommand(*menu, ActionId::Gallery, [&window] { window.showItem(0); });
    window.addCommand(*menu, ActionId::FullScreen, [&window] {
        window.setWindowState(window.windowState() ^ Qt::WindowFullScreen);
    });
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    for (const auto& [text, mode] :
         {std::pair("&System Colours", ThemeMode::System), std::pair("&Light", ThemeMode::Light),
          std::pair("&Dark", ThemeMode::Dark)}) {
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
    QMenu* tools = window.menuBar()->addMenu("&Tools");
    window.addCommand(*tools, ActionId::MergeShards, [&window] { askToMergeShards(window); });
    window.addCommand(*tools, ActionId::BoundCalculator,
                      [&window] { window.showTool(Tool::BoundCalculator); });
    window.addCommand(*tools, ActionId::SlidesTable,
                      [&window] { window.showTool(Tool::SlidesTable); });
    tools->addSeparator();
    addThreadsMenu(*tools);
    addWindowMenu(window);
    QMenu* help = window.menuBar()->addMenu("&Help");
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

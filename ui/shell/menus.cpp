#include "ui/shell/menus.h"

#include "ui/help/help_window.h"
#include "ui/shell/extensions.h"
#include "ui/shell/main_window.h"
#include "ui/shell/preferences.h"
#include "ui/theme/labels.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QPointer>

namespace tightrope::ui {
namespace {

void addCommands(QMenu& menu, WindowCommand::Place place, MainWindow& window) {
    for (const WindowCommand& command : extensions().commands) {
        if (command.place == place) {
            menu.addAction(command.text, command.shortcut, &window,
                           [&command, &window] { command.run(window); });
        }
    }
}

void addFileMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&File");
    QMenu* create = menu->addMenu("&New");
    addCommands(*create, WindowCommand::Place::New, window);
    create->addSeparator();
    create->addAction("Project", QKeySequence("Ctrl+Shift+N"), &window, &MainWindow::newProject);
    menu->addAction("&Open…", QKeySequence::Open, &window, &MainWindow::askToOpen);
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
    menu->addAction("&Save Project", QKeySequence::Save, &window, [&window] { window.save(); });
    menu->addAction("Save Project &As…", QKeySequence("Ctrl+Shift+S"), &window,
                    [&window] { window.saveAs(); });
    menu->addAction("&Export Figure…", QKeySequence("Ctrl+E"), &window, [&window] {
        if (const auto figure = window.currentPage()->figure()) {
            askToExportFigure(&window, *figure);
        } else {
            window.showStatus("This page has no main figure. Right-click a chart to export it.");
        }
    });
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), &window, &QWidget::close);
}

QMenu* addEditMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&Edit");
    QAction* undo = window.document().undoStack().createUndoAction(menu, "&Undo");
    QAction* redo = window.document().undoStack().createRedoAction(menu, "&Redo");
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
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
    menu->addAction("&Gallery", QKeySequence("Alt+Home"), &window,
                    [&window] { window.showItem(0); });
    menu->addAction("&Full Screen", QKeySequence(Qt::Key_F11), &window, [&window] {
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
    addCommands(*tools, WindowCommand::Place::Tools, window);
    for (const Tool& tool : extensions().tools) {
        tools->addAction('&' + tool.title, &window,
                         [&tool, &window] { window.showTool(tool.title); });
    }
    tools->addSeparator();
    addThreadsMenu(*tools);
    addWindowMenu(window);
    QMenu* help = window.menuBar()->addMenu("&Help");
    help->addAction("&Terms and Shortcuts", QKeySequence::HelpContents, &window,
                    [&window] { showHelp(&window); });
    help->addAction("&About Tightrope", &window, [&window] { showAbout(&window); });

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

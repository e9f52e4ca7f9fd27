#include "tests/ui/driver.h"
#include "ui/pages/common/experiment_dialog.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/pages/gallery/gallery_entries.h"

#include <QAccessible>
#include <QApplication>
#include <QButtonGroup>
#include <QCheckBox>
#include <QTabBar>
#include <QTabWidget>

#include <set>

namespace tightrope::test {
namespace {

bool isControl(const QWidget& widget) {
    constexpr std::array kinds{"QAbstractButton", "QComboBox",  "QAbstractSpinBox", "QSlider",
                               "QLineEdit",       "QTableView", "QListView",        "QTreeView"};
    // The keyboard shows and hides docks through the menus, not through their title bars.
    const bool part = widget.inherits("QDockWidgetTitleButton") ||
                      widget.inherits("QTableCornerButton") || widget.inherits("QTabBar") ||
                      widget.parent()->inherits("QTabBar") || widget.focusProxy() != nullptr;
    const bool usual =
        std::ranges::any_of(kinds, [&](const char* kind) { return widget.inherits(kind); });
    return widget.isVisible() && !part && (usual || (widget.focusPolicy() & Qt::TabFocus) != 0);
}

std::set<const QWidget*> reachedByTab(QWidget& window) {
    std::set<const QWidget*> reached;
    for (auto presses = window.findChildren<QWidget*>().size(); presses > 0; --presses) {
        QTest::keyClick(window.focusWidget() != nullptr ? window.focusWidget() : &window,
                        Qt::Key_Tab);
        reached.insert(window.focusWidget());
    }
    return reached;
}

/// The controls on show that have no name, or that Tab never comes to.
QStringList faultsOf(QWidget& window) {
    const std::set<const QWidget*> reached = reachedByTab(window);
    QStringList faults;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (widget->window() != &window || !isControl(*widget)) {
            continue;
        }
        const QString name = QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        const QString which =
            QStringList{widget->metaObject()->className(), widget->objectName(), name}.join(' ');
        if (name.isEmpty()) {
            faults << which + " has no name";
        }
        // Within a group, the arrow keys lead from one button to the next.
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        const bool grouped =
            button != nullptr && button->group() != nullptr &&
            std::ranges::any_of(button->group()->buttons(),
                                [&](const QWidget* each) { return reached.contains(each); });
        if (widget->isEnabled() && !grouped && !reached.contains(widget)) {
            faults << which + " is out of reach";
        }
    }
    return faults;
}

/// Both while its work is under way and once it is done.
void inspectControls(QWidget& window) {
    QStringList faults = faultsOf(window);
    WAIT_FOR(ui::JobRunner::running().empty());
    faults << faultsOf(window);
    QVERIFY2(faults.isEmpty(), qPrintable(faults.join("; ")));
}

void inspectTabs(QWidget& window, const QString& name) {
    auto& tabs = shown<QTabWidget>(window, name);
    for (int tab = 0; tab < tabs.count(); ++tab) {
        tabs.setCurrentIndex(tab);
        inspectControls(window);
    }
}

} // namespace

/// Every control has a name for screen readers, and Tab comes to it.
class AccessibilityTest : public QObject {
    Q_OBJECT
private slots:
    void galleryAndModelPage() {
        Workbench bench;
        inspectControls(bench.window);
        bench.press("Frustrated triangle");
        for (int panel = 0; panel < bench.named<QTabBar>("Panels").count(); ++panel) {
            bench.named<QTabBar>("Panels").setCurrentIndex(panel);
            bench.session().select(std::vector<Selection>{{}, {{0}, {}}, {{}, {3}}}[panel % 3]);
            inspectControls(bench.window);
        }
    }

    void runDatasetAndExperimentPages() {
        Workbench bench;
        ui::MainWindow& window = bench.window;
        ui::startExample(
            window, "multi-label:3:3",
            {{"run", {.trainer = "max-random", .passes = 2, .examples = 20, .checkpoints = 3}}});
        WAIT_FOR(window.document().project().runs.back().record->finished());
        press(window, "options");
        shown<QCheckBox>(window, "moreOptions").setChecked(true);
        inspectTabs(window, "runTabs");

        press(window, "newExperiment");
        auto& dialog = shown<ui::ExperimentDialog>(window);
        inspectControls(dialog);
        press(dialog, "startExperiment");
        inspectTabs(window, "experimentTabs");

        window.showItem(window.document().project().datasets[0].id);
        inspectControls(window);
    }

    void tools() {
        Workbench bench;
        for (const ui::Tool tool :
             {ui::Tool::BoundCalculator, ui::Tool::SlidesTable, ui::Tool::Survey}) {
            bench.window.showTool(tool);
            QCOMPARE(faultsOf(bench.window), QStringList());
        }
    }

    void theHelpListsEveryShortcut() {
        Workbench bench;
        bench.press("Frustrated triangle");
        const QString help = ui::shortcutsHelp();
        QStringList keys;
        for (const QAction* action : bench.window.findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                const bool local = action->shortcutContext() == Qt::WidgetShortcut;
                QVERIFY2(local || help.contains(' ' + key.toString() + ' '),
                         qPrintable(action->text()));
                QVERIFY2(local || !keys.contains(key.toString()), qPrintable(action->text()));
                keys << (local ? QString() : key.toString());
            }
        }
        QVERIFY(keys.contains("Ctrl+Shift+T") && keys.contains("Ctrl++"));
    }

    void dialogs() {
        Workbench bench;
        const QTemporaryDir folder;
        writeText(folder.filePath("weather.csv"), multiLabelCsv(10));
        bench.window.openFile(folder.filePath("weather.csv"));
        inspectControls(shown<QDialog>(bench.window));
        shown<QDialog>(bench.window).reject();
        for (const char* button : {"New generated model…", "New dataset…", "New generated data…"}) {
            bench.press(button);
            inspectControls(shown<QDialog>(bench.window));
            shown<QDialog>(bench.window).reject();
        }
    }
};

TIGHTROPE_TEST(AccessibilityTest)

} // namespace tightrope::test

#include "accessibility_test.moc"

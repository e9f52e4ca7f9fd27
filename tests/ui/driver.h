#pragma once

#include "tests/support/test.h"
#include "ui/pages/model/model_page.h"
#include "ui/shell/main_window.h"
#include "ui/views/canvas/graph_editor.h"

#include <QTemporaryDir>

/// Drives the window as a user would.
namespace tightrope::test {

/// Generous, for loaded machines and sanitizers; a passing test never waits this long.
inline constexpr int patience = 120'000;

#define WAIT_FOR(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, tightrope::test::patience)

/// Waits for a visible widget that `wanted` accepts. Throws if none appears.
template <class Widget, class Wanted>
Widget& waitForWidget(QWidget& parent, const QString& description, Wanted wanted) {
    Widget* found = nullptr;
    const auto appeared = [&] {
        for (Widget* each : parent.findChildren<Widget*>()) {
            found = found == nullptr && each->isVisible() && wanted(*each) ? each : found;
        }
        return found != nullptr;
    };
    if (!QTest::qWaitFor(appeared, patience)) {
        throw std::runtime_error("no widget appeared: " + description.toStdString());
    }
    return *found;
}

/// The widget with this object name or accessible name; without a name, any of its type.
template <class Widget>
Widget& shown(QWidget& parent, const QString& name = {}) {
    return waitForWidget<Widget>(parent, name, [&](const Widget& each) {
        return name.isEmpty() || each.objectName() == name || each.accessibleName() == name;
    });
}

/// Clicks the button with this object name or text, once it is enabled.
void press(QWidget& parent, const QString& name);
void typeInto(QWidget& field, const QString& text);
void chooseTab(QWidget& parent, const QString& tabs, const QString& title);
/// Chooses an entry of the current page's menus by the start of its text.
void choosePageAction(ui::MainWindow& window, const QString& text);
void openFromGallery(ui::MainWindow& window, const QString& title);
/// Answers the next file dialog, which may run an event loop of its own.
void answerFileDialog(const QString& path, const QString& filterPart = {});
/// Answers the question of encoding once its preview shows `legible`. Returns the first preview.
QString chooseEncoding(QWidget& parent, const QString& encoding, const QString& legible);
void saveProject(ui::MainWindow& window, const QString& path);

void writeText(const QString& path, const QString& text);
QString readText(const QString& path);
/// A table whose last three columns are labels that depend on the features.
QString multiLabelCsv(int examples);

/// A window, and the gestures of someone at its model page. Whatever cannot be found throws.
class Workbench {
public:
    Workbench();

    ui::MainWindow window;

    ui::ModelPage& page() const;
    ui::ModelSession& session() const { return page().session(); }
    const FactorGraph& graph() const { return session().graph(); }
    ui::GraphEditor& canvas() { return named<ui::GraphEditor>("Canvas"); }
    /// The headline and the detail, once the answer to the model as it is has been shown.
    QString verdict() const;
    QString note();

    template <class Widget>
    Widget& named(const QString& name = {}) {
        return shown<Widget>(window, name);
    }
    void press(const QString& button) { test::press(window, button); }
    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void paste(const QString& text);
    /// Picks an entry of a combo box.
    void choose(const QString& box, const QString& entry);

    QPoint nameOf(int variable);
    QPoint stateOf(int variable, int state);
    QPoint squareOf(int factor);
    void click(QPoint point, Qt::KeyboardModifiers modifiers = {});
    static void drag(QWidget& widget, QPoint from, QPoint to);
};

} // namespace tightrope::test

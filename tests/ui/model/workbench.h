#pragma once

#include "tests/support/test.h"
#include "ui/canvas/graph_editor.h"
#include "ui/model/model_page.h"
#include "ui/shell/main_window.h"

#include <QAbstractButton>

/// Generous, for loaded machines and sanitizers.
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60'000)

namespace tightrope::test {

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

    /// The visible widget of a type, by its accessible name if one is given.
    template <class Widget>
    Widget& named(const QString& name = {}) {
        return *find<Widget>(
            [&](const Widget& each) { return name.isEmpty() || each.accessibleName() == name; });
    }
    void press(const QString& buttonText);
    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void showPanel(const QString& title);
    void paste(const QString& text);

    QPoint nameOf(int variable);
    QPoint stateOf(int variable, int state);
    QPoint squareOf(int factor);
    void click(QPoint point, Qt::KeyboardModifiers modifiers = {});
    static void drag(QWidget& widget, QPoint from, QPoint to);

private:
    template <class Widget, class Wanted>
    Widget* find(Wanted wanted) {
        Widget* found = nullptr;
        const auto appeared = [&] {
            for (Widget* each : window.findChildren<Widget*>()) {
                found = each->isVisible() && each->isEnabled() && wanted(*each) ? each : found;
            }
            return found != nullptr;
        };
        if (!QTest::qWaitFor(appeared, 60'000)) {
            throw std::runtime_error(std::string("no such ") +
                                     Widget::staticMetaObject.className());
        }
        return found;
    }
};

} // namespace tightrope::test

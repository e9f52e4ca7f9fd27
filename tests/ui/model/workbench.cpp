#include "tests/ui/model/workbench.h"

#include "ui/shell/preferences.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QTabBar>

namespace tightrope::test {

Workbench::Workbench() {
    ui::preferences().clear();
    window.show();
    if (!QTest::qWaitForWindowActive(&window)) {
        throw std::runtime_error("the window did not open");
    }
}

ui::ModelPage& Workbench::page() const {
    const auto shown = [this] { return qobject_cast<ui::ModelPage*>(window.currentPage()); };
    if (!QTest::qWaitFor([&] { return shown() != nullptr; }, 60'000)) {
        throw std::runtime_error("no model is shown: " + window.messages().toStdString());
    }
    return *shown();
}

QString Workbench::verdict() const {
    const auto settled = [this] {
        return session().currentAnswer() && session().currentAnswer()->finished;
    };
    if (!QTest::qWaitFor(settled, 60'000)) {
        return "no answer: " + session().failure();
    }
    return page().findChild<QLabel*>("verdictHeadline")->text() + ' ' +
           page().findChild<QLabel*>("verdictDetail")->text();
}

QString Workbench::note() {
    return find<QLabel>([](const QLabel& label) { return label.objectName() == "note"; })->text();
}

void Workbench::press(const QString& buttonText) {
    QTest::mouseClick(find<QAbstractButton>([&](const QAbstractButton& button) {
                          return button.text().remove('&') == buttonText;
                      }),
                      Qt::LeftButton);
}

void Workbench::key(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    // A dialog that has closed leaves no window active where there is no window manager.
    window.activateWindow();
    if (QTest::qWaitForWindowActive(&window)) {
        QTest::keyClick(window.focusWidget() != nullptr ? window.focusWidget() : &window, key,
                        modifiers);
    }
}

void Workbench::showPanel(const QString& title) {
    auto& tabs = named<QTabBar>("Panels");
    for (int index = 0; index < tabs.count(); ++index) {
        if (tabs.tabText(index) == title) {
            QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
        }
    }
    QTest::qWait(10);
}

void Workbench::paste(const QString& text) {
    QApplication::clipboard()->setText(text);
    key(Qt::Key_V, Qt::ControlModifier);
}

QPoint Workbench::nameOf(int variable) {
    const QRectF box = canvas().picture().variableBox(variable);
    return QPointF(box.center().x(), box.top() + box.width() / 6).toPoint();
}

QPoint Workbench::stateOf(int variable, int state) {
    return canvas().picture().stateRow(variable, state).center().toPoint();
}

QPoint Workbench::squareOf(int factor) {
    return canvas().picture().factorBox(factor).center().toPoint();
}

void Workbench::click(QPoint point, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(&canvas(), Qt::LeftButton, modifiers, point);
}

void Workbench::drag(QWidget& widget, QPoint from, QPoint to) {
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    for (int step = 1; step <= 5; ++step) {
        const QPointF at = from + (to - from) * step / 5;
        QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton,
                         Qt::LeftButton, {});
        QApplication::sendEvent(&widget, &move);
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

} // namespace tightrope::test

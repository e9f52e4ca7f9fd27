#include "tests/ui/driver.h"

#include "ui/support/preferences.h"

#include <tightrope/core/random.h>

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFile>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>

namespace tightrope::test {

void press(QWidget& parent, const QString& name) {
    auto& button = waitForWidget<QAbstractButton>(parent, name, [&](const QAbstractButton& each) {
        return each.isEnabled() && (each.objectName() == name || each.text().remove('&') == name);
    });
    QTest::mouseClick(&button, Qt::LeftButton);
}

void typeInto(QWidget& field, const QString& text) {
    QWidget* target = field.focusProxy() != nullptr ? field.focusProxy() : &field;
    QTest::keyClick(target, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(target, text);
}

void chooseTab(QWidget& parent, const QString& tabs, const QString& title) {
    QTabBar* bar = shown<QTabWidget>(parent, tabs).tabBar();
    for (int index = 0; index < bar->count(); ++index) {
        if (bar->tabText(index) == title) {
            QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        }
    }
    QCOMPARE(bar->tabText(bar->currentIndex()), title);
    QCoreApplication::processEvents();
}

void choosePageAction(ui::MainWindow& window, const QString& text) {
    QList<QMenu*> menus = window.currentPage()->menus();
    while (!menus.isEmpty()) {
        for (QAction* action : menus.takeFirst()->actions()) {
            if (action->menu() != nullptr) {
                menus << action->menu();
            }
            if (action->text().remove('&').startsWith(text)) {
                action->trigger();
                return;
            }
        }
    }
    throw std::runtime_error("the menus lack " + text.toStdString());
}

void openFromGallery(ui::MainWindow& window, const QString& title) {
    press(*window.showItem(0), title);
}

void answerFileDialog(const QString& path, const QString& filterPart) {
    auto* timer = new QTimer(qApp);
    QObject::connect(timer, &QTimer::timeout, [=] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr) {
            return;
        }
        timer->stop();
        timer->deleteLater();
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        dialog->selectNameFilter(dialog->nameFilters().filter(filterPart).front());
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog*>(dialog)->accept();
    });
    timer->start(10);
}

QString chooseEncoding(QWidget& parent, const QString& encoding, const QString& legible) {
    auto& dialog = shown<QDialog>(parent, "encodingDialog");
    auto& preview = shown<QPlainTextEdit>(dialog);
    [&] { WAIT_FOR(!preview.toPlainText().isEmpty()); }();
    QString before = preview.toPlainText();
    shown<QComboBox>(dialog, "Encoding").setEditText(encoding);
    [&] { WAIT_FOR(preview.toPlainText().contains(legible)); }();
    press(dialog, "Use this encoding");
    return before;
}

void saveProject(ui::MainWindow& window, const QString& path) {
    const QSignalSpy saved(&window.file(), &ui::ProjectFile::saved);
    answerFileDialog(path);
    window.saveAs();
    WAIT_FOR(!saved.isEmpty());
}

void writeText(const QString& path, const QString& text) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly));
    file.write(text.toUtf8());
}

QString readText(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

QString multiLabelCsv(int examples) {
    QString csv = "a,b,c,same,warm,wet,<b>windy</b>\n";
    for (int example = 0; example < examples; ++example) {
        Random random(7, example);
        const double a = random.normal();
        const double b = random.normal();
        const double c = random.normal();
        csv += QString("%1,%2,%3,5").arg(a).arg(b).arg(c);
        for (const double signal : {a, a + b, c - b}) {
            csv += signal + 0.3 * random.normal() > 0 ? ",1" : ",0";
        }
        csv += '\n';
    }
    return csv;
}

Workbench::Workbench() {
    ui::preferences().clear();
    window.show();
    if (!QTest::qWaitForWindowActive(&window)) {
        throw std::runtime_error("the window did not open");
    }
}

ui::ModelPage& Workbench::page() const {
    const auto shown = [this] { return qobject_cast<ui::ModelPage*>(window.currentPage()); };
    if (!QTest::qWaitFor([&] { return shown() != nullptr; }, patience)) {
        throw std::runtime_error("no model is shown: " + window.messages().toStdString());
    }
    return *shown();
}

QString Workbench::verdict() const {
    const auto settled = [this] {
        return session().currentAnswer() && session().currentAnswer()->finished;
    };
    if (!QTest::qWaitFor(settled, patience)) {
        return "no answer: " + session().failure();
    }
    return page().findChild<QLabel*>("verdictHeadline")->text() + ' ' +
           page().findChild<QLabel*>("verdictDetail")->text();
}

QString Workbench::note() {
    return named<QLabel>("note").text();
}

void Workbench::key(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    // A dialog that has closed leaves no window active where there is no window manager.
    window.activateWindow();
    if (QTest::qWaitForWindowActive(&window)) {
        QTest::keyClick(window.focusWidget() != nullptr ? window.focusWidget() : &window, key,
                        modifiers);
    }
}

void Workbench::paste(const QString& text) {
    QApplication::clipboard()->setText(text);
    key(Qt::Key_V, Qt::ControlModifier);
}

void Workbench::choose(const QString& box, const QString& entry) {
    auto& found = named<QComboBox>(box);
    const int index = found.findText(entry);
    if (index < 0) {
        throw std::runtime_error("no such entry: " + entry.toStdString());
    }
    found.setCurrentIndex(index);
    emit found.activated(index);
}

QPoint Workbench::nameOf(int variable) {
    const ui::GraphPicture picture = canvas().picture();
    const QRectF box = picture.variableBox(variable);
    return QPointF(box.center().x(), box.top() + 0.8 * picture.lettering()).toPoint();
}

QPoint Workbench::stateOf(int variable, int state) {
    return canvas().picture().stateBox(variable, state).center().toPoint();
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

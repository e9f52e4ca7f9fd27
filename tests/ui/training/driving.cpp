#include "tests/ui/training/driving.h"

#include <tightrope/core/random.h>

#include <QApplication>
#include <QFile>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>

namespace tightrope::test {

void press(QWidget& parent, const QString& name) {
    auto& button = shown<QPushButton>(parent, name);
    WAIT_FOR(button.isEnabled());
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
}

void openFromGallery(ui::MainWindow& window, const QString& title) {
    for (QPushButton* card : window.showItem(0)->findChildren<QPushButton*>()) {
        if (card->text() == title) {
            QTest::mouseClick(card, Qt::LeftButton);
            return;
        }
    }
    throw std::runtime_error("the gallery lacks " + title.toStdString());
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
        dialog->selectNameFilter(dialog->nameFilters().filter(filterPart).front());
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog*>(dialog)->accept();
    });
    timer->start(10);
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

} // namespace tightrope::test

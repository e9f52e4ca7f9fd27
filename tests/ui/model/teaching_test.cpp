#include "tests/ui/driver.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QSlider>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QTimer>

namespace tightrope::test {

/// A lecturer's whole session, by mouse and keyboard. Each step builds on the one before.
class TeachingTest : public QObject {
    Q_OBJECT

    Workbench bench_;
    const QString loose_ =
        "Not tight. Relaxed 4.500432 > exact 3.455686 > rounded 0.182322. Distance 0.50.";

    void undo() { bench_.key(Qt::Key_Z, Qt::ControlModifier); }

private slots:
    void drawsATriangle() {
        bench_.press("New model");
        const QPoint middle = bench_.canvas().rect().center();
        for (const QPoint offset : {QPoint(0, -90), QPoint(-140, 90), QPoint(140, 90)}) {
            QTest::mouseDClick(&bench_.canvas(), Qt::LeftButton, {}, middle + offset);
        }
        QCOMPARE(bench_.graph().variableCount(), 3);
        for (int variable = 0; variable < 3; ++variable) {
            Workbench::drag(bench_.canvas(), bench_.nameOf(variable),
                            bench_.nameOf((variable + 1) % 3));
        }
        QCOMPARE(bench_.graph().factorCount(), 3);
    }

    void pastesItsTablesAsProbabilities() {
        QTest::keyClick(&bench_.named<QComboBox>("Unit"), Qt::Key_P);
        const QStringList tables{"1\t1.5\n", "1.2\t1\n", "1\t1.1\n"};
        for (int variable = 0; variable < 3; ++variable) {
            bench_.click(bench_.nameOf(variable));
            bench_.paste(tables[variable]);
        }
        Workbench::drag(bench_.canvas(), {5, 25},
                        bench_.canvas().rect().bottomRight() - QPoint(5, 5));
        const int steps = bench_.window.document().undoStack().count();
        bench_.paste("1\t4\n4\t1\n");
        QCOMPARE(bench_.window.document().undoStack().count(), steps + 1);

        QCOMPARE(bench_.verdict(), loose_);
        QCOMPARE(bench_.canvas().picture().shading.marginals, std::vector(6, 0.5));
        bench_.press("Exact");
        QCOMPARE(bench_.canvas().picture().shading.marginals,
                 (std::vector<double>{0, 1, 1, 0, 0, 1}));
        bench_.press("Relaxed");
    }

    void dragsTheCouplingDownUntilItSnaps() {
        chooseTab(bench_.window, "Panels", "Sweep");
        auto& slider = bench_.named<QSlider>("First scale slider");
        Workbench::drag(slider, slider.rect().center(), {slider.width() / 10, slider.height() / 2});
        QVERIFY(slider.value() > 0 && slider.value() < 24);
        QVERIFY2(bench_.verdict().startsWith("Tight."), qPrintable(bench_.verdict()));
        QCOMPARE(bench_.canvas().picture().shading.marginals,
                 (std::vector<double>{0, 1, 1, 0, 0, 1}));
        undo();
        QCOMPARE(bench_.verdict(), loose_);
        QCOMPARE(slider.value(), 100);
    }

    void clampsAVariable() {
        bench_.click(bench_.stateOf(0, 0));
        QVERIFY2(bench_.verdict().startsWith("Tight. Relaxed 3.050220 = exact 3.050220"),
                 qPrintable(bench_.verdict()));
        undo();
        QCOMPARE(bench_.verdict(), loose_);
    }

    void asksWhyAndTightens() {
        bench_.press("Why?");
        WAIT_FOR(bench_.canvas().picture().shading.highlighted.size() == 1);
        QCOMPARE(bench_.canvas().picture().shading.highlighted[0].variables.size(), 3);
        QVERIFY(bench_.named<QListWidget>().item(0)->text().contains("frustrated"));
        bench_.press("Tighten");
        WAIT_FOR(bench_.session().model().clusters.size() == 1);
        QVERIFY2(bench_.verdict().startsWith("Tight. Relaxed 3.455686"),
                 qPrintable(bench_.verdict()));
        QVERIFY(bench_.verdict().endsWith("was 4.500432."));
    }

    void replaysASpinGlass() {
        bench_.key(Qt::Key_G, Qt::ControlModifier);
        QTest::keyClick(&bench_.named<QComboBox>("Kind"), Qt::Key_Return);
        WAIT_FOR(bench_.graph().variableCount() == 100);
        QVERIFY(bench_.verdict().startsWith("Not tight."));
        chooseTab(bench_.window, "Panels", "Replay");
        bench_.press("Play");
        const auto caption = [this] { return bench_.canvas().picture().shading.caption; };
        const QString first = caption();
        QVERIFY(first.startsWith("Replay"));
        WAIT_FOR(caption() != first);
        QTest::keyClick(&bench_.named<QSlider>("Position"), Qt::Key_End);
        QVERIFY2(caption().endsWith("optimal"), qPrintable(caption()));
        bench_.press("Back");
        QVERIFY(!caption().endsWith("optimal"));
    }

    void exportsASlide() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("slide.svg");
        QTimer typist;
        connect(&typist, &QTimer::timeout, this, [&] {
            if (auto* dialog = bench_.window.findChild<QFileDialog*>();
                dialog != nullptr && dialog->isVisible()) {
                auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
                name->setText(path);
                QTest::keyClick(name, Qt::Key_Return);
            }
        });
        typist.start(20);
        bench_.key(Qt::Key_E, Qt::ControlModifier);
        bench_.press("Export…");
        WAIT_FOR(QFile::exists(path));
        QVERIFY(QSvgRenderer(path).isValid());
        QFile file(path);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray svg = file.readAll();
        QVERIFY(svg.count("<circle") + svg.count("<ellipse") >= 100);
    }
};

TIGHTROPE_TEST(TeachingTest)

} // namespace tightrope::test

#include "teaching_test.moc"

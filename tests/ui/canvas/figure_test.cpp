#include "tests/support/scratch.h"
#include "tests/ui/canvas/picture_checks.h"
#include "tests/ui/driver.h"
#include "ui/support/labels.h"
#include "ui/views/export_dialog.h"

#include <tightrope/io/model_files.h>

#include <QDialog>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QThread>

#include <atomic>

namespace tightrope::test {

class FigureTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    QString errors_;

    QString path(const char* name) const { return ui::toQt(scratch_.path(name)); }

    int runWindow(const QStringList& arguments) {
        QProcess process;
        process.start(ui::fromPath(builtFile("bin/tightrope-gui")), arguments);
        process.waitForFinished(patience);
        errors_ = process.readAllStandardError();
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

private slots:
    void theCommandLineWritesTheFigure() {
        writeModel(scratch_.path("timetable.cfn"), timetable());
        const QString model = path("timetable.cfn");
        QCOMPARE(runWindow({model, "--export", path("a.svg"), "--caption", "Week <1>"}), 0);
        const QString svg = readText(path("a.svg"));
        for (const char* words : {">Economics<", "Not tight.", "exact", "Week &lt;1&gt;"}) {
            QVERIFY2(svg.contains(words), words);
        }
        QCOMPARE(runWindow({model, "--export", path("a.pdf")}), 0);
        QVERIFY(readText(path("a.pdf")).startsWith("%PDF"));
        QCOMPARE(runWindow({model, "--export", path("a.png")}), 0);
        QCOMPARE(qRound(QImage(path("a.png")).dotsPerMeterX() * 0.0254), 288);
    }

    void theCommandLineRefusesAndReplacesNothing() {
        const QString content = "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4";
        writeText(path("pair.uai"), content);
        QVERIFY(QFile::link(path("pair.uai"), path("link.svg")));
        QCOMPARE(runWindow({path("pair.uai"), "--export", path("link.svg")}), 2);
        QCOMPARE(readText(path("pair.uai")), content);
        QCOMPARE(runWindow({path("pair.uai"), "--export", path("b.gif")}), 2);
        QCOMPARE(runWindow({"--export", path("b.svg")}), 2);
        writeText(path("bad.uai"), "MARKOV\n2\n2 x");
        QCOMPARE(runWindow({path("bad.uai"), "--export", path("b.svg")}), 2);
        QVERIFY2(errors_.contains("bad.uai:3:"), qPrintable(errors_));
        QVERIFY(!QFile::exists(path("b.svg")));

        Workbench bench;
        bench.press("Frustrated triangle");
        openFromGallery(bench.window, "Matching");
        saveProject(bench.window, path("two.tightrope"));
        bench.window.newProject();
        QCOMPARE(runWindow({path("two.tightrope"), "--export", path("b.svg")}), 2);
        QVERIFY2(errors_.contains("'Matching'"), qPrintable(errors_));
        QCOMPARE(runWindow({path("two.tightrope"), "--model=Matching", "--export", path("b.svg")}),
                 0);
        QVERIFY(readText(path("b.svg")).contains("A to 1"));
        QVERIFY(QFile::copy(path("two.tightrope"), path("project.png")));
        QCOMPARE(runWindow({path("pair.uai"), "--export", path("project.png")}), 2);
    }

    void theDialogPreviewsWhatItWrites() {
        Workbench bench;
        bench.press("Frustrated triangle");
        bench.verdict();
        bench.key(Qt::Key_E, Qt::ControlModifier);
        auto& dialog = bench.named<QDialog>("exportDialog");
        press(dialog, "Scores");
        shown<QLineEdit>(dialog, "Caption").setText("Three rivals");
        shown<QDoubleSpinBox>(dialog, "Width").setValue(12.7);
        auto& preview = shown<QLabel>(dialog, "Preview");
        WAIT_FOR(preview.pixmap().deviceIndependentSize().width() == 5 * 96);
        answerFileDialog(path("triangle.svg"));
        press(dialog, "Export…");
        WAIT_FOR(QFile::exists(path("triangle.svg")));
        const QString svg = readText(path("triangle.svg"));
        QVERIFY(svg.contains("width=\"127mm\"") && svg.contains("Three rivals"));
        QVERIFY(svg.contains("Not tight.") && svg.contains("frustrated"));
        QVERIFY(!svg.contains("4.500432"));
    }

    void paintingIsOffTheWindowsThread() {
        Workbench bench;
        const auto painters = std::make_shared<std::array<std::atomic<int>, 2>>();
        ui::askToExport(&bench.window,
                        {"figure", {50, 50}, [painters](QPainter&) {
                             ++(*painters)[QThread::currentThread() == qApp->thread()];
                         }});
        WAIT_FOR((*painters)[0] == 1);
        answerFileDialog(path("blank.png"));
        bench.press("Export…");
        WAIT_FOR(QFile::exists(path("blank.png")));
        QCOMPARE((*painters)[1].load(), 0);
    }

    void viewsSideBySideNeedNoClipping() {
        Workbench bench;
        bench.window.addModel({.graph = std::make_shared<const FactorGraph>(timetable())});
        bench.verdict();
        WAIT_FOR(bench.session().isLaidOut());
        bench.press("All");
        bench.canvas().zoomBy(2);
        const ui::Exportable figure = ui::annotated(*bench.page().exportable(), "A caption");
        const std::vector<DrawnText> texts = textDrawnBy(figure.paint);
        QCOMPARE(collisionIn(texts), "");
        for (const DrawnText& each : texts) {
            QVERIFY2(QRectF({}, figure.size).contains(each.box), qPrintable(each.text));
        }
    }
};

TIGHTROPE_TEST(FigureTest)

} // namespace tightrope::test

#include "figure_test.moc"

#include "tests/ui/driver.h"
#include "ui/pages/common/experiment_dialog.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/report/tables.h>

#include <QMenu>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

class PublishingWindowTest : public QObject {
    Q_OBJECT
    QTemporaryDir folder_;

    void importTable(MainWindow& window) {
        writeText(folder_.filePath("weather.csv"), multiLabelCsv(60));
        window.openFile(folder_.filePath("weather.csv"));
        auto& import = shown<ImportDialog>(window);
        typeInto(shown<QLineEdit>(import, "labelCount"), "-3");
        press(import, "import");
    }

    /// What the entry of the page's Export menu writes.
    QString exported(MainWindow& window, const QString& entry, const QString& name) {
        const QString path = folder_.filePath(name);
        answerFileDialog(path, '*' + name.mid(name.indexOf('.')));
        for (QAction* action : window.currentPage()->findChild<QMenu*>("exports")->actions()) {
            if (action->text().remove('&').startsWith(entry)) {
                action->trigger();
            }
        }
        [&] { WAIT_FOR(QFile::exists(path)); }();
        return readText(path);
    }

    static void waitForRuns(MainWindow& window, int count) {
        WAIT_FOR(shown<QLabel>(window, "state").text() ==
                 QString("%1 of %1 runs finished").arg(count));
    }

private slots:
    void aRunIsTunedAndWrittenOut() {
        Workbench bench;
        importTable(bench.window);
        typeInto(*bench.named<QComboBox>("tune").lineEdit(), "lambda=0.1,1,10");
        WAIT_FOR(!bench.window.findChild<QLineEdit*>("lambda")->isVisible());
        bench.press("startRun");
        const Results& trials = bench.named<ResultTable>("trials").results();
        WAIT_FOR(bench.named<QLabel>("state").text().startsWith("Converged") && trials.bestRow);
        const RunRecord& record = *bench.window.document().project().runs[0].record;
        QCOMPARE(trials.rows.size(), 3U);
        QCOMPARE(trials.rows[*trials.bestRow][0].number, record.spec.lambda);
        const Plot& plot = bench.named<ChartView>("trialsChart").plot();
        QCOMPARE(plot.series[0].x, (std::vector{0.1, 1.0, 10.0}));
        QCOMPARE(plot.references[0].value, *record.spec.lambda);

        QCOMPARE(exported(bench.window, "Latest weights", "weights.csv").count('\n'),
                 1 + std::ssize(*record.checkpoints.back().weights));
        QVERIFY(exported(bench.window, "Report", "run.html").contains("--tune lambda=0.1,1,10"));
    }

    void anExperimentIsExtendedComparedAndCopied() {
        Workbench bench;
        MainWindow& window = bench.window;
        const Project& project = window.document().project();
        importTable(window);
        bench.press("newExperiment");
        typeInto(bench.named<QLineEdit>("sweptValues1"), "0.1, 1");
        bench.named<QSpinBox>("Seeds").setValue(1);
        bench.named<QSpinBox>("Folds").setValue(3);
        bench.press("startExperiment");
        waitForRuns(window, 6);

        bench.press("Extend…");
        WAIT_FOR(bench.named<QLabel>("runCount").text().startsWith("Add values"));
        QVERIFY(!bench.named<QPushButton>("startExperiment").isEnabled());
        typeInto(bench.named<QLineEdit>("sweptValues1"), "1, 100");
        auto& second = bench.named<QComboBox>("sweptOption2");
        second.setCurrentIndex(second.findData("structure"));
        typeInto(bench.named<QLineEdit>("sweptValues2"), "none");
        WAIT_FOR(bench.named<QLabel>("runCount").text() == "Adds 12 runs to the 6");
        bench.press("startExperiment");
        waitForRuns(window, 18);

        chooseTab(window, "experimentTabs", "Comparison");
        auto& table = bench.named<ResultTable>("comparison");
        WAIT_FOR(table.results().rows.size() == 6 && !table.results().notes[0].startsWith("Some"));
        bench.choose("compareBy", "Micro F1, held out");
        WAIT_FOR(
            bench.named<QLabel>("advice").text().startsWith("The highest mean held-out micro"));
        const ExperimentResults results = experimentResults(project, project.experiments[0].id);
        const TextTable expected = comparisonTable(results, compareSettings(results, "micro_f1"),
                                                   project.experiments[0].name);
        QCOMPARE(table.results().bestRow, expected.boldRow);
        QCOMPARE(exported(window, "Comparison", "table.csv").toStdString(), csvOf(expected));
        table.sortByColumn(0, Qt::DescendingOrder);
        QVERIFY(exported(window, "Comparison", "table.md").split('\n')[4].contains("100"));
        QCOMPARE(exported(window, "Comparison", "table.tex").count("\\textbf{best}"), 1);
        QVERIFY(exported(window, "Report", "sweep.html").contains("by its held-out micro F1"));

        window.document().undoStack().undo();
        waitForRuns(window, 6);
        WAIT_FOR(table.results().rows.size() == 2);

        bench.press("Copy…");
        QCOMPARE(bench.named<QLineEdit>("sweptValues1").text(), "0.1, 1");
        bench.named<QSpinBox>("Folds").setValue(2);
        bench.press("startExperiment");
        waitForRuns(window, 4);
        QCOMPARE(project.experiments[1].name, "Sweep of lambda (copy)");
    }
};

TIGHTROPE_TEST(PublishingWindowTest)
#include "publishing_window_test.moc"

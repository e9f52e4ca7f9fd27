#include "tests/ui/driver.h"
#include "ui/pages/common/experiment_dialog.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/sweep/results.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

/// From a table to an exported sweep, with a crash on the way.
class ResearchTest : public QObject {
    Q_OBJECT

    void startTheSweep(MainWindow& window) {
        writeText(folder_.filePath("weather.csv"), multiLabelCsv(80));
        window.openFile(folder_.filePath("weather.csv"));
        auto& import = shown<ImportDialog>(window);
        typeInto(shown<QLineEdit>(import, "labelCount"), "-3");
        press(import, "import");
        press(window, "newExperiment");
        auto& dialog = shown<ExperimentDialog>(window);
        typeInto(shown<QLineEdit>(dialog, "sweptValues1"), "0.1, x");
        QVERIFY(!shown<QPushButton>(dialog, "startExperiment").isEnabled());
        typeInto(shown<QLineEdit>(dialog, "sweptValues1"), "0.1, 1");
        auto& second = shown<QComboBox>(dialog, "sweptOption2");
        second.setCurrentIndex(second.findData("examples"));
        typeInto(shown<QLineEdit>(dialog, "sweptValues2"), "20 60");
        typeInto(shown<QSpinBox>(dialog, "Seeds"), "5");
        QTest::keyClick(&shown<QCheckBox>(dialog, "shuffledControl"), Qt::Key_Space);
        press(dialog, "startExperiment");
        WAIT_FOR(window.document().project().runs.size() == 40);
    }

    static void readTheAdvice(MainWindow& window) {
        const Project& project = window.document().project();
        const ExperimentResults results = experimentResults(project, project.experiments[0].id);
        const ResultGroup& best =
            *std::ranges::min_element(results.groups, {}, [](const auto& group) {
                return std::pair(group.control, group.spreads[0].mean);
            });
        QCOMPARE(results.columns[0].name, "test.hamming");
        WAIT_FOR(
            shown<QLabel>(window, "advice")
                .text()
                .startsWith(
                    QString("The lowest mean held-out error is %1, with lambda %2, examples %3.")
                        .arg(formatPercent(best.spreads[0].mean), toQt(best.values[0]),
                             toQt(best.values[1]))));
    }

    static void readTheBounds(MainWindow& window) {
        chooseTab(window, "experimentTabs", "Bounds");
        const Results& bounds = shown<ResultTable>(window, "bounds").results();
        const auto explained = [&] {
            return std::ranges::count_if(bounds.rows, [](const std::vector<Cell>& row) {
                return row[0].text == "Training-loss bound" && row[5].text == "5 of 5" &&
                       row.back().text.contains("the largest term") &&
                       row.back().text.contains("Diagnostic");
            });
        };
        WAIT_FOR(explained() == 8);
    }

    void exportResults(MainWindow& window) {
        const QList<QAction*> exports =
            window.currentPage()->findChild<QMenu*>("exports")->actions();
        answerFileDialog(folder_.filePath("spread.csv"));
        exports[2]->trigger();
        WAIT_FOR(QFile::exists(folder_.filePath("spread.csv")));
        QCOMPARE(readText(folder_.filePath("spread.csv")).count(",test.hamming,5,"), 8);
        answerFileDialog(folder_.filePath("spread.pdf"), "PDF");
        exports[4]->trigger();
        press(window, "Export…");
        WAIT_FOR(readText(folder_.filePath("spread.pdf")).startsWith("%PDF"));
        QVERIFY(shown<QLineEdit>(window, "command").text().startsWith("tightrope "));
    }

    void openTheWorstExampleOfASpike(MainWindow& window) {
        chooseTab(window, "experimentTabs", "Plots");
        auto& chart = shown<ChartView>(window, "plot1");
        QCOMPARE(chart.plot().series.size(), 4);
        const Series spike = *std::ranges::max_element(
            chart.plot().series, {}, [](const Series& series) { return series.y[0]; });
        QVERIFY(spike.name.contains("shuffled"));
        chart.grab();
        QTest::mouseClick(&chart, Qt::LeftButton, {},
                          chart.positionOf(spike.x[0], spike.y[0]).toPoint());
        chooseTab(window, "runTabs", "Examples");
        press(window, "openExample");
        WAIT_FOR(window.document().project().models.size() == 1);
        answerFileDialog(folder_.filePath("worst.uai"));
        choosePageAction(window, "Export Model");
        WAIT_FOR(readText(folder_.filePath("worst.uai")).startsWith("MARKOV\n3\n"));
    }

    QTemporaryDir folder_;

private slots:
    void theWholeJob() {
        Project uninterrupted;
        {
            MainWindow window;
            window.show();
            // Every save is one transaction, so a kill leaves the project as some earlier moment
            // had it.
            std::optional<Project> midway;
            const QObject watcher;
            connect(&window.document(), &Document::changed, &watcher, [&] {
                const Project& project = window.document().project();
                if (!midway && !project.runs.empty() && unfinishedRuns(project).size() <= 25) {
                    midway = project;
                }
            });
            startTheSweep(window);
            WAIT_FOR(unfinishedRuns(window.document().project()).empty());
            uninterrupted = window.document().project();
            ProjectStore(folder_.filePath("killed.tightrope").toStdString()).save(*midway);
        }
        MainWindow window;
        window.show();
        window.openFile(folder_.filePath("killed.tightrope"));
        QCOMPARE(shown<QLabel>(window, "state").text(), "15 of 40 runs finished");
        QCOMPARE(shown<QPushButton>(window, "startOrPause").text(), "Resume");
        press(window, "startOrPause");
        WAIT_FOR(shown<QLabel>(window, "state").text() == "40 of 40 runs finished");
        for (const ProjectRun& run : window.document().project().runs) {
            QCOMPARE(*run.record->checkpoints.back().weights,
                     *uninterrupted.run(run.id)->record->checkpoints.back().weights);
        }
        readTheAdvice(window);
        readTheBounds(window);
        exportResults(window);
        openTheWorstExampleOfASpike(window);
    }
};

TIGHTROPE_TEST(ResearchTest)
#include "research_test.moc"

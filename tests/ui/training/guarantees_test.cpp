#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/pages/common/file_field.h"
#include "ui/pages/gallery/gallery_entries.h"
#include "ui/support/labels.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/sweep/experiment.h>

#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QTextBrowser>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

/// The window calls a bound a guarantee only where the engine's rules do.
class WindowGuaranteesTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    /// Its training and test files, of 60 rows each. The test file's rows are written `copies`
    /// times.
    ItemId addData(Workbench& bench, int copies = 1) const {
        const QStringList rows = multiLabelCsv(120).trimmed().split('\n');
        const auto file = [&](const char* name, int first, int times) {
            const QString part = rows.mid(first, 60).join('\n') + '\n';
            return scratch_.write(name, (rows[0] + '\n' + part.repeated(times)).toStdString());
        };
        const ItemId id = bench.window.document().add(
            "Add",
            importData(file("train.csv", 1, 1), file("test.csv", 61, copies), {.labels = "-3"})
                .entry);
        bench.window.showItem(id);
        return id;
    }

    static void trainRun(Workbench& bench, ItemId dataset, const RunSpec& spec = {}) {
        startNewRun(bench.window, dataset, spec);
        WAIT_FOR(bench.named<QLabel>("state").text().startsWith("Co"));
    }

    /// Chooses the held-out bound's row in the Bounds tab.
    static std::vector<Cell> heldOut(Workbench& bench) {
        chooseTab(bench.window, "runTabs", "Bounds");
        auto& table = bench.named<ResultTable>("bounds");
        const auto& rows = table.results().rows;
        const auto found =
            std::ranges::find(rows, "Held-out bound", [](const auto& row) { return row[0].text; });
        table.chooseRow(static_cast<int>(found - rows.begin()));
        return *found;
    }

private slots:
    void repeatedRowsCountOnce() {
        Workbench bench;
        trainRun(bench, addData(bench));
        const double once = *heldOut(bench)[1].number;
        trainRun(bench, addData(bench, 20));
        VERIFY_NEAR(*heldOut(bench)[1].number, once, 1e-9);
        QVERIFY(bench.named<QTextBrowser>().toPlainText().contains("Examples:"));
    }

    void aBinaryPairwiseBoundIsVacuousFromAHalf() {
        Workbench bench;
        trainRun(bench, generatedDataset(bench.window, "multi-label:3:2"), {.examples = 6});
        QCOMPARE(bench.named<ChartGrid>("curves").charts()[2]->plot().vacuousFrom, 0.5);
        const std::vector<Cell> row = heldOut(bench);
        QVERIFY(*row[1].number > 0.5 && *row[1].number < 1);
        QVERIFY(row[2].text.startsWith("vacuous") && *row[3].number > 6);
        QVERIFY(bench.named<QTextBrowser>().toPlainText().contains("never exceeds 0.5"));
    }

    void aSweepUsesUpItsTestData() {
        Workbench bench;
        const ItemId dataset = addData(bench);
        trainRun(bench, dataset, {.lambda = 1});
        const std::vector<Cell> alone = heldOut(bench);
        QCOMPARE(alone[2].text, "guarantee");
        const QString advice = bench.named<QLabel>("advice").text();
        const double promised = advice.section(' ', -3, -3).chopped(1).toDouble() / 100;
        QVERIFY2(advice.startsWith("Guaranteed with 95%") && promised >= *alone[1].number &&
                     promised < 1.01 * *alone[1].number,
                 qPrintable(advice));

        const Project& project = bench.window.document().project();
        const auto sweep = [&] {
            const std::size_t runs = project.runs.size() + 2;
            bench.window.showItem(dataset);
            bench.press("newExperiment");
            typeInto(bench.named<QLineEdit>("sweptValues1"), "0.1, 1");
            bench.named<QSpinBox>("Seeds").setValue(1);
            bench.press("startExperiment");
            WAIT_FOR(project.runs.size() == runs && unfinishedRuns(project).empty());
            bench.window.showItem(project.runs.back().id);
        };
        sweep();
        QCOMPARE(heldOut(bench)[2].text, "guarantee");
        QVERIFY(*heldOut(bench)[1].number > *alone[1].number); // It pays for the two runs.

        trainRun(bench, dataset, {.lambda = 1});
        QVERIFY(heldOut(bench)[2].text.endsWith("diagnostic"));
        QVERIFY(bench.named<QLabel>("advice").text().startsWith("Nothing is guaranteed"));
        sweep();
        QVERIFY(heldOut(bench)[2].text.endsWith("diagnostic"));

        bench.window.showRun(project.runs.front().id, RunTab::Predict);
        bench.named<FileField>("New data").setPath(toQt(scratch_.path("test.csv")));
        bench.press("certify");
        WAIT_FOR(bench.named<QLabel>("certified").text().contains("diagnostic"));
    }

    void aRunShowsItsOwnOptions() {
        Workbench bench;
        trainRun(bench, addData(bench), {.lambda = 0.5});
        const ItemId first = bench.window.document().project().runs[0].id;
        bench.press("options");
        WAIT_FOR(JobRunner::running().empty());
        typeInto(bench.named<QLineEdit>("lambda"), "0.25");
        bench.press("startRun");
        WAIT_FOR(bench.named<QLabel>("state").text().contains("lambda 0.25"));
        bench.window.showItem(first);
        QCOMPARE(bench.named<QLineEdit>("lambda").text(), "0.5");
        QVERIFY(bench.named<QLabel>("state").text().contains("lambda 0.5"));

        auto& dock = shown<QDockWidget>(*bench.window.currentPage());
        dock.setFloating(true);
        bench.window.showItem(0);
        QVERIFY(!dock.isVisible());
        bench.window.showItem(first);
        WAIT_FOR(dock.isVisible() && dock.isFloating());
        dock.close();
        QVERIFY(!bench.named<QAbstractButton>("options").isChecked());
    }
};

TIGHTROPE_TEST(WindowGuaranteesTest)
#include "guarantees_test.moc"

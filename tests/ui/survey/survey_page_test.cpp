#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QCheckBox>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QSpinBox>

namespace tightrope::test {

class SurveyPageTest : public QObject {
    Q_OBJECT

    /// Eighteen chains, then a file that is cut short, then a triangle.
    static QString folderIn(const Scratch& scratch) {
        scratch.write("models/x <b>broken.uai", "MARKOV\n2\n2");
        writeModel(scratch.path("models/y-triangle.uai"), frustratedTriangle());
        for (std::uint64_t seed = 0; seed < 18; ++seed) {
            writeModel(scratch.path("models/chain-" + std::to_string(seed) + ".uai"),
                       generateModel("chain", {.seed = seed}).graph);
        }
        return scratch.path("models").c_str();
    }

    static void drop(Workbench& bench, const QString& folder) {
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(folder)});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent release({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&bench.window, &enter);
        QCoreApplication::sendEvent(&bench.window, &release);
    }

    static QString headline(Workbench& bench) {
        return bench.named<QLabel>("surveyHeadline").text();
    }

private slots:
    void aDroppedFolderGivesATableWhoseRowsOpen() {
        const Scratch scratch;
        Workbench bench;
        drop(bench, folderIn(scratch));
        WAIT_FOR(headline(bench).startsWith("Tight: 18 of 20 models"));
        // klinv(0.075, ln(20) / 20) is 0.29620, and klinv(0.1, ln(20) / 20) is 0.33342.
        const QString guarantees = bench.named<QLabel>("surveyGuarantees").text();
        QVERIFY2(guarantees.contains("at most 0.2963") && guarantees.contains("at least 66.6%"),
                 qPrintable(guarantees));

        auto& table = bench.named<ui::ResultTable>();
        const auto cell = [&](int row, int column) {
            return table.model()->index(row, column).data().toString();
        };
        constexpr int distance = 5;
        table.sortByColumn(distance, Qt::DescendingOrder);
        QCOMPARE(cell(0, 0), "x <b>broken.uai");
        QVERIFY(cell(0, 1) == "error" && cell(0, 7).startsWith("line 2: "));
        QCOMPARE(cell(1, 1), "not tight");

        const auto openSecondRow = [&] {
            table.setCurrentIndex(table.model()->index(1, 0));
            QTest::keyClick(&table, Qt::Key_Return);
            WAIT_FOR(!table.isVisible());
            QVERIFY(bench.verdict().contains("exact 2.500000"));
            bench.window.showTool(ui::Tool::Survey);
        };
        const std::size_t before = bench.window.document().project().models.size();
        openSecondRow();
        openSecondRow();
        QCOMPARE(bench.window.document().project().models.size(), before + 1);
    }

    void aPointFindsItsRowAndAnOptionSurveysAgain() {
        const Scratch scratch;
        Workbench bench;
        bench.window.openFile(folderIn(scratch));
        WAIT_FOR(headline(bench).startsWith("Tight: 18 of 20 models"));
        auto& gaps = waitForWidget<ui::ChartView>(bench.window, "gaps", [](const auto& chart) {
            return chart.plot().title.startsWith("Gap");
        });
        gaps.grab();
        QTest::mouseClick(&gaps, Qt::LeftButton, {}, gaps.positionOf(0.5, 0.8).toPoint());
        QCOMPARE(bench.named<ui::ResultTable>().chosenRow(), 19);

        bench.press("Tighten");
        WAIT_FOR(headline(bench).startsWith("Tight: 19 of 20 models"));
    }

    void noGuaranteeShowsUntilEveryModelCounts() {
        const Scratch scratch;
        const QString folder = folderIn(scratch);
        writeModel(scratch.path("models/z-hard.uai"),
                   generateModel("clique", {.size = 90, .field = 0}).graph);
        Workbench bench;
        bench.window.showTool(ui::Tool::Survey);
        bench.named<QSpinBox>("Seconds for each model").setValue(3600);
        drop(bench, folder);
        WAIT_FOR(headline(bench) == "18 tight so far, after 20 of 21 models.");
        QVERIFY(!bench.window.findChild<QLabel*>("surveyGuarantees")->isVisible());
        bench.press("Stop");
        WAIT_FOR(headline(bench).startsWith("Tight: 18 of 21 models"));
        QCOMPARE(bench.named<ui::ResultTable>().results().rows.at(20).back().text, "stopped early");
    }
};

TIGHTROPE_TEST(SurveyPageTest)

} // namespace tightrope::test

#include "survey_page_test.moc"

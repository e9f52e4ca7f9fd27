#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/pages/common/file_field.h"
#include "ui/pages/gallery/gallery_entries.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project_data.h>

#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

class CertificateTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    static void trainOn(Workbench& bench, ItemId dataset, const RunSpec& spec) {
        startNewRun(bench.window, dataset, spec);
        const Project& project = bench.window.document().project();
        WAIT_FOR(project.runs.back().record->finished());
    }

    static void prepareToCertifyCliques(Workbench& bench, int fresh) {
        trainOn(bench, generatedDataset(bench.window, "planted-clique"),
                {.examples = 100, .checkpoints = 1});
        chooseTab(bench.window, "runTabs", "Predict");
        bench.named<QSpinBox>("Fresh examples").setValue(fresh);
    }

    static QStringList boundsListed(Workbench& bench) {
        chooseTab(bench.window, "runTabs", "Bounds");
        const auto& table = bench.named<ResultTable>("bounds");
        QStringList listed;
        if (QTest::qWaitFor([&] { return !table.results().rows.empty(); }, patience)) {
            for (const std::vector<Cell>& row : table.results().rows) {
                listed << row[0].text + ": " + row[2].text;
            }
        }
        return listed;
    }

private slots:
    void theCurveFallsUntilItsTarget() {
        Workbench bench;
        prepareToCertifyCliques(bench, 5000);
        bench.named<QDoubleSpinBox>("stopAt").setValue(0.03);
        bench.press("certify");
        WAIT_FOR(bench.named<QLabel>("certified").text().contains("target was reached"));
        const Plot& plot = bench.named<ChartView>("anytimeCurve").plot();
        const std::vector<double>& bounds = plot.series.at(0).y;
        QVERIFY(bounds.back() <= 0.03 && bounds.at(bounds.size() - 2) > 0.03);
        QCOMPARE(plot.references.at(0).value, 0.03);
        QVERIFY(!bench.named<QLabel>("certified").text().contains("Held-out bound"));
    }

    void theCurveShowsWhileItGrowsAndStopKeepsIt() {
        Workbench bench;
        prepareToCertifyCliques(bench, 40'000);
        bench.press("certify");
        const auto& chart = bench.named<ChartView>("anytimeCurve");
        WAIT_FOR(!chart.plot().series.empty() && chart.plot().series[0].x.back() > 200);
        QCOMPARE(bench.named<QLabel>("certified").text(), "Certifying…");
        bench.press("stopCertifying");
        WAIT_FOR(bench.named<QLabel>("certified").text().startsWith("Stopped after"));
        const Series& curve = chart.plot().series.at(0);
        QVERIFY(curve.x.back() < 40'000 && curve.y.back() < 0.1);
    }

    void aRunWithNothingHeldOutOffersToSetSomeAside() {
        Workbench bench;
        const std::string file = scratch_.write("rows.csv", multiLabelCsv(150).toStdString());
        trainOn(bench,
                bench.window.document().add("Add", importData(file, {}, {.labels = "-3"}).entry),
                {.lambda = 0.5});
        QCOMPARE(bench.named<QPushButton>("setAside").text(), "Set 30 aside and train again");
        bench.press("setAside");
        const Project& project = bench.window.document().project();
        WAIT_FOR(project.runs.size() == 2 && project.runs[1].record->finished());
        QCOMPARE(project.runs[1].record->facts.at("test_examples"), 30.0);
        QCOMPARE(project.runs[1].record->spec.lambda, 0.5);
        WAIT_FOR(bench.named<QLabel>("advice").text().contains("the error is at most"));
        QVERIFY(!bench.named<ResultTable>("bounds").isHidden());
        QVERIFY(!bench.window.currentPage()->findChild<QPushButton*>("setAside")->isVisible());
    }

    void aChainsPageSaysThatItIsTight() {
        Workbench bench;
        const std::string file = scratch_.write("a.conll", "Ann B-per\nmet O\nAnn B-per\n");
        const ItemId dataset = bench.window.document().add("Add", importData(file).entry);
        for (const std::string structure : {"skip-chain", "chain"}) {
            trainOn(bench, dataset, {.structure = structure, .checkpoints = 1});
            QCOMPARE(boundsListed(bench).filter("Training-loss").isEmpty(), structure == "chain");
            QCOMPARE(bench.named<QLabel>("advice").text().contains("is a chain"),
                     structure == "chain");
        }
        chooseTab(bench.window, "runTabs", "Predict");
        bench.named<FileField>("New data").setPath(toQt(scratch_.write("b.conll", "Bo\nsat\n")));
        bench.press("certify");
        WAIT_FOR(bench.named<QLabel>("certified").text().startsWith("The model is a chain"));
        QVERIFY(bench.named<ChartView>("anytimeCurve").plot().series.empty());
    }

    void otherNoiseKeepsOnlyTheNewBounds() {
        Workbench bench;
        trainOn(bench, generatedDataset(bench.window, "sets:5:2"),
                {.trainer = "max-all", .noise = "laplace", .examples = 1000, .checkpoints = 1});
        const QStringList listed = boundsListed(bench);
        for (const char* row : {"Sampled-noise bound: guarantee", "All-outputs bound: diagnostic",
                                "Sharper all-outputs bound: guarantee", "Error bound: guarantee"}) {
            QVERIFY2(listed.contains(row), qPrintable(listed.join('\n')));
        }
    }
};

TIGHTROPE_TEST(CertificateTest)
#include "certificate_test.moc"

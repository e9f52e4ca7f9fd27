#include "tests/ui/driver.h"
#include "ui/pages/gallery/gallery_entries.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/drawings/output_drawings.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/model/layout/layout.h>

#include <QCheckBox>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

class RandomOutputsTest : public QObject {
    Q_OBJECT

private slots:
    void wrongAndNewElementsAreMarked() {
        const std::vector<Element> before{{0, 1}, {0, 2}};
        const auto marked = markedElements({{0, 1}, {1, 2}}, {{1, 0}, {1, 2}}, &before);
        QVERIFY(marked[0].wrong && !marked[0].fresh);
        QVERIFY(!marked[1].wrong && marked[1].fresh);
        QVERIFY(!markedElements(before, {})[0].wrong);
    }

    void aTreeIsLaidOutInRowsUnderItsRoot() {
        const Layout expected{{0.75, 0.5}, {0.25, 5.0 / 6}, {0.5, 1.0 / 6}, {0.25, 0.5}};
        QVERIFY(treeLayout(4, {{2, 3}, {2, 0}, {3, 1}}) == expected);
    }

    void everyPictureFollowsTheRun_data() {
        QTest::addColumn<QString>("space");
        for (const char* space : {"trees", "dags", "sets", "multi-label"}) {
            QTest::newRow(space) << space;
        }
    }

    void everyPictureFollowsTheRun() {
        QFETCH(QString, space);
        MainWindow window;
        window.show();
        startExample(
            window, space.toStdString(),
            {{"run", {.trainer = "max-random", .passes = 4, .proposals = "5", .examples = 20}}});
        WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("Completed"));
        const Plot& losses = shown<ChartGrid>(window, "curves").charts()[1]->plot();
        QCOMPARE(losses.series[0].name, "Error under noise");
        QVERIFY(losses.series[0].hasRange());

        chooseTab(window, "runTabs", "Outputs");
        auto& truth = shown<Picture>(window, "truth");
        WAIT_FOR(truth.accessibleName() == "Truth");
        const QImage first = truth.grab().toImage();
        QTest::keyClick(&shown<QSpinBox>(window, "Example"), Qt::Key_Up);
        WAIT_FOR(truth.grab().toImage() != first);

        chooseTab(window, "runTabs", "Proposals");
        QCOMPARE(shown<QSpinBox>(window, "Example").value(), 2);
        auto& members = shown<ChartView>(window, "proposals");
        WAIT_FOR(!members.plot().series.empty());
        QCOMPARE(members.plot().series[0].x.size(), 5);
        QTest::keyClick(&shown<QSlider>(window, "Local changes made"), Qt::Key_End);
        const std::vector<double>& climb = members.plot().series[2].x;
        QVERIFY(std::ranges::is_sorted(climb));
        QVERIFY(std::ranges::count(members.plot().series[0].x, climb.back()) > 0);

        chooseTab(window, "runTabs", "Perturbation");
        QTest::keyClick(&shown<QSlider>(window, "alpha"), Qt::Key_End);
        WAIT_FOR(shown<Picture>(window, "frequencies").accessibleName().endsWith("alpha = 1000"));

        chooseTab(window, "runTabs", "Against |T|");
        auto& accuracy = shown<ChartView>(window, "accuracyAgainstProposals");
        WAIT_FOR(!accuracy.plot().series.empty() && accuracy.plot().series[0].x.size() == 7);
    }

    void theSlidesTableFillsIn() {
        MainWindow window;
        window.show();
        openFromGallery(window, "The slides' table");
        const auto& rows = shown<ResultTable>(window, "slidesTable").results().rows;
        WAIT_FOR(rows.size() == 9 && rows[0][4].text.contains("±"));
        QCOMPARE(rows[0][5].text, "61%");
        VERIFY_NEAR(*rows[0][4].number, 0.61, 0.15);
        typeInto(shown<QSpinBox>(window, "Repetitions"), "2\r");
        QTest::keyClick(&shown<QCheckBox>(window, "withoutH"), Qt::Key_Space);
        WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("2 of 2"));
        QVERIFY(rows[0][4].number && !rows[0][5].number);
    }

    void bothPapersShareOneChart() {
        MainWindow window;
        window.show();
        openFromGallery(window, "Three ways to train");
        const std::vector<ProjectRun>& runs = window.document().project().runs;
        WAIT_FOR(std::ranges::all_of(runs,
                                     [](const ProjectRun& run) { return run.record->finished(); }));
        QCOMPARE(runs[0].record->spec.inference, "relaxed");
        QCOMPARE(runs[1].record->spec.inference, "exact");
        QCOMPARE(runs[2].record->spec.trainer, "max-random");
        const Plot& errors = shown<ChartGrid>(window, "overlays").charts()[0]->plot();
        QCOMPARE(errors.title, "Error, held out");
        const auto drawnToTheEnd = [&](const Series& curve, const ProjectRun& run) {
            return curve.x.back() == run.record->checkpoints.back().figures.at("passes");
        };
        WAIT_FOR(errors.series.size() == 3 &&
                 std::ranges::equal(errors.series, runs, drawnToTheEnd));
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const Series& curve = errors.series[index];
            QCOMPARE(curve.name.toStdString(), runs[index].name);
            QCOMPARE(curve.y.back(),
                     runs[index].record->checkpoints.back().figures.at("test.hamming"));
            QVERIFY(curve.y.back() < curve.y.front());
        }
    }
};

TIGHTROPE_TEST(RandomOutputsTest)
#include "random_outputs_test.moc"

#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/pages/model/model_files.h"
#include "ui/pages/model/verdict.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/canvas/polytope_view.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/tables/result_table.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/io/model_files.h>

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QDropEvent>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QSlider>
#include <QSpinBox>
#include <QSvgRenderer>

namespace tightrope::test {

class ModelPageTest : public QObject {
    Q_OBJECT
private slots:
    void buildsByKeyboardAndUndoesEverything() {
        Workbench bench;
        bench.key(Qt::Key_N, Qt::ControlModifier);
        chooseTab(bench.window, "Panels", "Variables");
        const QAbstractItemModelTester tester(
            bench.page().findChild<QTableView*>("Variables")->model());
        bench.canvas().setFocus();
        for (int count = 0; count < 3; ++count) {
            bench.key(Qt::Key_V);
        }
        for (const auto& [key, modifiers] : std::vector<std::pair<Qt::Key, Qt::KeyboardModifiers>>{
                 {Qt::Key_A, Qt::ControlModifier},
                 {Qt::Key_F, {}},
                 {Qt::Key_D, Qt::ControlModifier},
                 {Qt::Key_C, Qt::ControlModifier},
                 {Qt::Key_V, Qt::ControlModifier},
                 {Qt::Key_1, {}}}) {
            bench.key(key, modifiers);
        }
        QCOMPARE(bench.graph().variableCount(), 9);
        QCOMPARE(bench.graph().scope(2).size(), 3);
        QCOMPARE(bench.graph().clampedState(8), 1);
        QVERIFY(bench.verdict().contains("exact 3.000000"));

        bench.key(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(bench.window.focusWidget(), "x4\r");
        QCOMPARE(bench.session().selection().variables, std::vector{4});
        bench.key(Qt::Key_Delete);
        QCOMPARE(bench.graph().scope(1).size(), 2); // Its rule goes on over the other two.
        const FactorGraph built = bench.graph();
        QUndoStack& undo = bench.window.document().undoStack();
        while (undo.canUndo()) {
            bench.key(Qt::Key_Z, Qt::ControlModifier);
        }
        QVERIFY(bench.window.document().project().models.empty());
        undo.setIndex(undo.count());
        QVERIFY(*bench.window.document().project().models[0].graph == built);
    }

    void editsTablesStatesAndEvidence() {
        Workbench bench;
        bench.press("Frustrated triangle");
        bench.verdict();
        bench.click(bench.squareOf(3));
        auto& table = bench.named<ui::ScoreTable>();
        const QAbstractItemModelTester tester(table.model());
        QVERIFY(
            table.model()->index(0, 1).data(Qt::ToolTipRole).toString().endsWith("marginal 0.5"));
        table.setFocus();
        table.setCurrentIndex(table.model()->index(0, 1));
        bench.key(Qt::Key_7);
        bench.key(Qt::Key_Return);
        WAIT_FOR(bench.graph().scores(3)[1] == 7);

        const FactorGraph before = bench.graph();
        bench.paste("1 2 3");
        QVERIFY(bench.window.messages().contains("the table has 4 entries, but the text has 3"));
        QVERIFY(bench.graph() == before);

        bench.click(bench.stateOf(1, 1), Qt::ShiftModifier);
        QVERIFY(!bench.graph().isAllowed(1, 1));
        const Point was = (*bench.session().model().positions)[2];
        Workbench::drag(bench.canvas(), bench.nameOf(2), bench.nameOf(2) + QPoint(120, 0));
        QVERIFY((*bench.session().model().positions)[2].x > was.x + 0.3);

        bench.click(bench.nameOf(0));
        bench.click(bench.nameOf(2), Qt::ControlModifier);
        bench.named<QSpinBox>("States").setValue(1000);
        QVERIFY(bench.named<QMessageBox>().text().contains("table entries"));
        bench.press("Cancel");
        QCOMPARE(bench.graph().maxStates(), 2);
        bench.named<QSpinBox>("States").setValue(3);
        QCOMPARE(bench.graph().scores(5).size(), 9);
    }

    void panelsShowTheTriangle() {
        Workbench bench;
        bench.press("Frustrated triangle");
        const auto caption = [&] { return bench.canvas().picture().shading.caption; };
        chooseTab(bench.window, "Panels", "Rounding");
        WAIT_FOR(bench.note().contains("distance 0.67"));
        bench.press("Back");
        QCOMPARE(caption(), "Rounding (largest) · 2 of 3 decided · 1 ≠ exact");
        bench.named<QComboBox>("Rounding scheme").setCurrentText("independent");
        WAIT_FOR(bench.note().startsWith("Best of 200 draws"));
        QCOMPARE(bench.named<ui::ChartView>().plot().series[0].kind, ui::Series::Kind::Bars);

        chooseTab(bench.window, "Panels", "K best");
        QVERIFY(caption().startsWith("Relaxed"));
        WAIT_FOR(bench.note().startsWith("The model allows 8 assignments"));
        bench.named<ui::ResultTable>("Best assignments").selectRow(1);
        QVERIFY2(caption().startsWith("Assignment 2 · score 3.36"), qPrintable(caption()));

        chooseTab(bench.window, "Panels", "Polytope");
        WAIT_FOR(bench.note().contains("4.500432, fractional"));
        auto& polytopes = bench.named<ui::PolytopeView>();
        Workbench::drag(polytopes, polytopes.rect().center(), polytopes.rect().bottomLeft());
        QVERIFY(polytopes.relaxedOptimum()->integral && caption().startsWith("Polytope"));

        chooseTab(bench.window, "Panels", "Sweep");
        bench.named<QComboBox>("Second factors to scale").setCurrentIndex(2);
        auto& map = bench.named<ui::ChartView>();
        WAIT_FOR(map.plot().raster && map.plot().raster->image.pixelColor(30, 0).alpha() > 0);
        map.repaint();
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.positionOf(0.15, 1.7).toPoint());
        WAIT_FOR(bench.verdict().startsWith("Tight."));

        chooseTab(bench.window, "Panels", "Solvers");
        bench.press("Compare all");
        WAIT_FOR(bench.named<ui::ResultTable>("Comparison of solvers").model()->rowCount() ==
                 std::ssize(relaxedSolvers()) + std::ssize(exactSolvers()));
        bench.named<QComboBox>("Exact solver").setCurrentText("none");
        QVERIFY(bench.verdict().startsWith("Not compared."));
    }

    void aDragSettlesOnTheColdAnswer() {
        Workbench bench;
        bench.press("Three-state grid");
        chooseTab(bench.window, "Panels", "Sweep");
        auto& slider = bench.named<QSlider>("First scale slider");
        WAIT_FOR(slider.value() == 100 && ui::JobRunner::running().empty());
        QStringList solvers;
        const QObject watcher;
        connect(&bench.session(), &ui::ModelSession::answerChanged, &watcher, [&] {
            if (const auto answer = bench.session().currentAnswer()) {
                solvers << ui::toQt(answer->analysis.relaxed->solver);
            }
        });
        slider.setValue(110);
        WAIT_FOR(!bench.session().solveJob().busy());
        const RelaxedResult cold = solveRelaxed(compile(bench.graph()));
        QCOMPARE(solvers.first(), "glpk");
        QCOMPARE(solvers.last(), ui::toQt(cold.solver));
        QCOMPARE(bench.session().currentAnswer()->analysis.relaxed->marginals, cold.marginals);
    }

    void sideBySideViewsShareZoomAndSelection() {
        Workbench bench;
        bench.press("Independent set");
        bench.press("All");
        auto& exact = bench.named<ui::GraphEditor>("Exact answer");
        exact.zoomBy(1.3);
        QCOMPARE(bench.canvas().picture().viewport.scale, exact.picture().viewport.scale);
        bench.click(bench.nameOf(0));
        QCOMPARE(exact.picture().selection.variables, std::vector{0});
    }

    void docksFloatHideAndKeepTheirPlaces() {
        Workbench bench;
        const auto dock = [&](int index) {
            return bench.page().findChildren<QDockWidget*>()[index];
        };
        bench.press("Matching");
        dock(0)->close();
        QDockWidget* inspector = dock(1);
        inspector->setFloating(true);
        openFromGallery(bench.window, "Independent set");
        QVERIFY(!inspector->isVisible());
        WAIT_FOR(!dock(0)->isVisible() && dock(1)->isVisible() && dock(1)->isFloating());
        choosePageAction(bench.window, "Why");
        QVERIFY(dock(0)->isVisible());
        choosePageAction(bench.window, "Put Docks Back");
        QVERIFY(dock(1)->isVisible() && !dock(1)->isFloating());
    }

    void whatIsUnprovenSaysSo() {
        ui::Answer answer{.problem = std::make_shared<const Problem>(compile({})),
                          .finished = true};
        answer.analysis.relaxed = {.status = Status::Optimal, .value = 9, .upperBound = 9};
        answer.analysis.exact = {.status = Status::Stopped, .value = 5, .upperBound = 9};
        answer.analysis.distanceBounds = {0.209, 0.401};
        const ui::Verdict verdict = ui::verdictOn(answer, {5, 9});
        QCOMPARE(verdict.headline, "Unproven.");
        QCOMPARE(verdict.detail, "Relaxed 9.000000. Exact 5.000000 to 9.000000 (unproven). "
                                 "Distance 0.20 to 0.41 (proven range).");
        answer.analysis.exact->stopReason = StopReason::TimeLimit;
        QVERIFY(ui::verdictOn(answer, {5, 9}).detail.contains("(unproven at the time limit)"));
        QCOMPARE(ui::formatMarginal(1e-5), "0+");
        QCOMPARE(ui::formatMarginal(0), "0");
    }

    void opensExportsAndKeepsNamesAsText() {
        Workbench bench;
        const Scratch scratch;
        const auto path = [&](const char* name) { return ui::toQt(scratch.path(name)); };
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(
            ui::toQt(scratch.write("pair.uai", "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4")))});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&bench.window, &enter);
        QCoreApplication::sendEvent(&bench.window, &drop);
        QVERIFY(bench.verdict().contains("exact 1.386294"));
        bench.window.openFile(ui::toQt(scratch.write("other.evid", "1 0 0")));
        WAIT_FOR(bench.verdict().contains("exact 0.693147"));

        bench.click(bench.nameOf(1));
        auto& name = bench.named<QLineEdit>("Name");
        name.selectAll();
        QTest::keyClicks(&name, "=<b>&\r");
        QCOMPARE(bench.graph().variableName(1), "=<b>&");
        ui::exportTo(*bench.page().exportable(), path("a.svg"));
        QVERIFY(QSvgRenderer(path("a.svg")).isValid());
        ui::exportTo(*bench.page().exportable(), path("a.png"));
        QVERIFY(!QImage(path("a.png")).allGray());
        ui::exportTo(*bench.page().exportable(), path("a.pdf"));
        QVERIFY(QFile(path("a.pdf")).size() > 2000);
        QVERIFY(bench.page().exportable()->csv().contains("'=<b>&,1,1"));

        ui::exportModel(bench.session(), path("out.LG"));
        WAIT_FOR(QFile::exists(path("out.LG")));
        VERIFY_NEAR(solveExact(compile(readModel(scratch.path("out.LG")).graph)).value, std::log(2),
                    1e-9);
    }
};

TIGHTROPE_TEST(ModelPageTest)

} // namespace tightrope::test

#include "model_page_test.moc"

#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/shell/project_tree.h"
#include "ui/support/labels.h"
#include "ui/views/tables/result_table.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/io/model_files.h>

#include <QDockWidget>
#include <QListWidget>
#include <QTextBrowser>

namespace tightrope::test {

/// The picture has room, and nothing is lost on leaving it.
class RoomTest : public QObject {
    Q_OBJECT

    /// Four layers of a hundred, each variable under one parent.
    static std::string layeredNetwork(const std::string& table) {
        std::string states;
        std::string scopes;
        std::string tables;
        for (int variable = 0; variable < 400; ++variable) {
            states += "2 ";
            scopes += (variable < 100 ? "1 " : "2 " + std::to_string(variable - 100) + ' ') +
                      std::to_string(variable) + ' ';
            tables += variable < 100 ? "2 0.5 0.5 " : "4 " + table + ' ';
        }
        return "MARKOV 400 " + states + "400 " + scopes + tables;
    }

private slots:
    void thePictureGetsMostOfTheWindow() {
        Workbench bench;
        const auto& tree = bench.named<ui::ProjectTree>();
        openFromGallery(bench.window, "School timetable");
        bench.verdict();
        QCOMPARE(bench.window.size(), QSize(1280, 720));
        QTRY_VERIFY(bench.canvas().width() * bench.canvas().height() > 0.53 * 1280 * 720);
        bench.window.showItem(0);
        QVERIFY(tree.isVisible());

        openFromGallery(bench.window, "Matching");
        QVERIFY(!tree.isVisible());
        bench.press("treeFold");
        openFromGallery(bench.window, "Independent set");
        QVERIFY(tree.isVisible());
    }

    void workGoesOnBehindOtherPages_data() {
        QTest::addColumn<QString>("panel");
        QTest::addColumn<QString>("job");
        QTest::newRow("sweep") << "Sweep" << "Sweeping";
        QTest::newRow("best") << "K best" << "Finding the best assignments";
    }

    void workGoesOnBehindOtherPages() {
        QFETCH(const QString, panel);
        QFETCH(const QString, job);
        const auto isRunning = [&] {
            return std::ranges::count(ui::JobRunner::running(), job, &ui::JobRunner::title) > 0;
        };
        Workbench bench;
        openFromGallery(bench.window, "Independent set");
        bench.verdict();
        const ItemId model = bench.session().model().id;
        const QPointer page = &bench.page();
        choosePageAction(bench.window, panel);
        for (const QDeadlineTimer deadline(patience); !isRunning() && !deadline.hasExpired();) {
            QCoreApplication::processEvents();
        }
        bench.window.showItem(0);
        QVERIFY(isRunning());
        WAIT_FOR(!isRunning());
        for (int other = 0; other < 6; ++other) {
            bench.window.addModel({.name = "other"});
        }
        QVERIFY(page != nullptr);
        bench.window.showItem(model);
        QCoreApplication::processEvents();
        QVERIFY(!isRunning());
        if (panel == "K best") {
            QCOMPARE(bench.named<ui::ResultTable>().model()->rowCount(), 10);
        }
    }

    void zoomCentreAndSelectionAreRestored() {
        const Scratch scratch;
        const QString path = ui::toQt(scratch.path("left.tightrope"));
        Workbench bench;
        bench.window.openFile(ui::toQt(scratch.write("net.uai", layeredNetwork("1 0 0 1"))));
        WAIT_FOR(bench.session().isLaidOut());
        saveProject(bench.window, path);
        bench.canvas().reveal(7);
        bench.canvas().zoomBy(1.5);
        const Selection selected{{7, 107}, {107}};
        bench.session().select(selected);
        const ui::Viewport left = bench.canvas().picture().viewport;
        bench.window.newProject();
        bench.window.openFile(path);
        WAIT_FOR(bench.session().isLaidOut());
        QCOMPARE(bench.canvas().picture().viewport.scale, left.scale);
        QCOMPARE(bench.canvas().picture().viewport.centre, left.centre);
        QVERIFY(bench.session().selection() == selected);
    }

    void aChildsStatesRunAcrossTheTop() {
        const Scratch scratch;
        Workbench bench;
        bench.window.openFile(ui::toQt(scratch.write(
            "lawn.bif", "network lawn {}\n"
                        "variable Sky { type discrete [3] { sun, cloud, rain }; }\n"
                        "variable Lawn { type discrete [2] { dry, wet }; }\n"
                        "probability (Sky) { table 0.5, 0.3, 0.2; }\n"
                        "probability (Lawn | Sky) { (sun) 0.9, 0.1; (cloud) 0.7, 0.3; "
                        "(rain) 0.2, 0.8; }\n")));
        bench.verdict();
        WAIT_FOR(bench.session().isLaidOut());
        bench.session().select({{1}, {}});
        auto& table = bench.named<ui::ScoreTable>();
        QAbstractItemModel& cells = *table.model();
        QCOMPARE(cells.headerData(1, Qt::Horizontal), "wet");
        QCOMPARE(cells.headerData(2, Qt::Vertical), "rain");
        QCOMPARE(cells.index(1, 0).data(), "0.7");
        cells.setData(cells.index(1, 0), "0.95");
        QCOMPARE(cells.index(1, 0).data(), "0.95");
        QCOMPARE(cells.index(0, 1).data(), "0.1");
        emit table.pasted("0.6\t0.4\n0.75\t0.25\n0.15\t0.85");
        QCOMPARE(cells.index(0, 1).data(), "0.4");
        QCOMPARE(cells.index(2, 0).data(), "0.15");
    }

    void theInspectorShrinksBack() {
        const Scratch scratch;
        Workbench bench;
        bench.window.openFile(ui::toQt(scratch.write(
            "long.uai", "MARKOV 5 2 2 2 2 1 1 5 0 1 2 3 4 16 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7")));
        bench.verdict();
        WAIT_FOR(bench.session().isLaidOut());
        bench.session().editGraph("Rename", [](FactorGraph& graph) {
            for (int variable = 0; variable < 4; ++variable) {
                renameVariable(graph, variable, "Temperature" + std::to_string(variable));
            }
        });
        const QDockWidget& inspector = *bench.page().findChildren<QDockWidget*>()[1];
        const int usual = inspector.width();
        bench.session().select({{}, {0}});
        QTRY_VERIFY(inspector.width() > usual);
        bench.session().select({});
        QTRY_COMPARE(inspector.width(), usual);
    }

    void whyGivesAnInequalityForSoftRules() {
        const Scratch scratch;
        Workbench bench;
        bench.window.openFile(ui::toQt(scratch.write("soft.wcsp", "soft 3 2 3 100\n2 2 2\n"
                                                                  "2 0 1 -1 salldiff var 1\n"
                                                                  "2 1 2 -1 salldiff var 1\n"
                                                                  "2 0 2 -1 salldiff var 1\n")));
        QVERIFY(bench.verdict().startsWith("Not tight"));
        choosePageAction(bench.window, "Why");
        const auto& list = bench.named<QListWidget>("What holds the fractions up");
        QTRY_VERIFY(list.count() > 1);
        QVERIFY2(list.item(0)->text().contains("Each factor on x0, x1, x2 mixes"),
                 qPrintable(list.item(0)->text()));
        QVERIFY(bench.named<QTextBrowser>().toPlainText().contains("add up to 2 or less"));
    }

    void aNetworkOfDotsShowsItsDirection() {
        const Scratch scratch;
        Layout layers;
        for (int layer = 0; layer < 4; ++layer) {
            for (int column = 0; column < 100; ++column) {
                layers.push_back({2.5 * column + 0.3 * layer, 30.0 * layer});
            }
        }
        const auto inkOf = [&](const std::string& table, bool directed) {
            ui::GraphView view;
            view.resize(800, 500);
            view.setModel(std::make_shared<const FactorGraph>(
                              readModel(scratch.write("net.uai", layeredNetwork(table))).graph),
                          layers);
            const QImage image = view.grab().toImage();
            int ink = 0;
            for (int y = 0; y < image.height(); ++y) {
                for (int x = 0; x < image.width(); ++x) {
                    ink += std::abs(qGray(image.pixel(x, y)) - qGray(image.pixel(3, 3)));
                }
            }
            return view.picture().detail == ui::GraphPicture::Detail::HeatMap &&
                           view.picture().scene.isDirected() == directed
                       ? ink
                       : 0;
        };
        const int plain = inkOf("9 1 2 8", false);
        QVERIFY(plain > 0);
        QVERIFY(inkOf("0.9 0.1 0.2 0.8", true) > 1.1 * plain);
    }
};

TIGHTROPE_TEST(RoomTest)

} // namespace tightrope::test

#include "room_test.moc"

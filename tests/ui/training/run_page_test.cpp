#include "tests/support/test.h"
#include "tests/ui/driver.h"
#include "ui/pages/common/file_field.h"
#include "ui/pages/gallery/gallery_entries.h"
#include "ui/support/preferences.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/charts/picture.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project_data.h>

#include <QLabel>
#include <QMenuBar>
#include <QProgressBar>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

/// From a curve to its examples, in front of a class, with nothing lost.
class RunPageTest : public QObject {
    Q_OBJECT

    static ItemId trained(Workbench& bench, ItemId dataset, const RunSpec& spec) {
        startNewRun(bench.window, dataset, spec);
        [&] { WAIT_FOR(bench.named<QLabel>("state").text().startsWith("Co")); }();
        return bench.window.document().project().runs.back().id;
    }

    ItemId trainedTagger(Workbench& bench) const {
        writeText(folder_.filePath("tags.conll"),
                  "Oslo PLACE\nsleeps O\n\nin O\nBergen PLACE\n\nAnna NAME\nsleeps O\n");
        writeText(folder_.filePath("new.conll"), "Anna ?\nin ?\nOslo ?\n\nBergen ?\nsleeps ?\n");
        const std::string file = folder_.filePath("tags.conll").toStdString();
        return trained(bench, bench.window.document().add("Add", importData(file).entry), {});
    }

    static void pressWindowKey(Workbench& bench, Qt::Key key) {
        QWidget* focused = bench.window.focusWidget();
        QTest::keyClick(focused != nullptr ? focused : &bench.window, key);
        QCoreApplication::processEvents();
    }

    static QList<QWidget*> visibleWidgets(const QWidget& window) {
        QList<QWidget*> widgets = window.findChildren<QWidget*>();
        widgets.removeIf([](const QWidget* widget) {
            return !widget->isVisible() || widget->isWindow() || widget->inherits("QScrollBar") ||
                   qobject_cast<QMenuBar*>(widget->parent()) != nullptr ||
                   widget->objectName().startsWith("qt_scrollarea");
        });
        return widgets;
    }

    QTemporaryDir folder_;

private slots:
    void aPointOnACurveLeadsToTheExamplesBehindIt() {
        Workbench bench;
        const ItemId run = trained(bench, generatedDataset(bench.window, "multi-label:4:3"),
                                   {.scale = "standard", .passes = 5, .examples = 700});
        ChartView* chart = bench.named<ChartGrid>("curves").charts()[0];
        const Series training = chart->plot().series[0];
        QCOMPARE(training.name, "Training");
        QVERIFY(training.isSampled(0) && !training.isSampled(training.x.size() - 1));

        const RunRecord& record = *bench.window.document().project().run(run)->record;
        chart->grab();
        // The last point was measured on every example, so the list must add up to it.
        QTest::mouseClick(chart, Qt::LeftButton, {},
                          chart->positionOf(training.x.back(), training.y.back()).toPoint());
        WAIT_FOR(bench.named<QLabel>("examplesTitle").text().startsWith("All 700 training"));
        auto& table = bench.named<ResultTable>("examples");
        double sum = 0;
        double worst = 0;
        for (const std::vector<Cell>& row : table.results().rows) {
            sum += *row[3].number;
            worst = std::max(worst, *row[3].number);
        }
        VERIFY_NEAR(sum / 700, record.checkpoints.back().figures.at("train.hamming"), 1e-9);
        QCOMPARE(table.results().rows[*table.chosenRow()][3].number, worst);
        WAIT_FOR(bench.named<QLabel>("mistakes")
                     .text()
                     .contains(QString("%1 of 4 labels are wrong.").arg(4 * worst)));
        const QString drawn = folder_.filePath("example.svg");
        QVERIFY(exportTo(bench.named<GraphView>().exportable("Example"), drawn, {}));
        QCOMPARE(readText(drawn).count("✗"), qRound(4 * worst));

        // The promise and the figure under it are one number.
        const QString promised =
            bench.named<QLabel>("advice").text().section("differ by at most ", 1);
        const QString figure =
            bench.named<QLabel>("verdict").text().section("Held-out bound = ", 1);
        QVERIFY(figure.section(',', 0, 0).toDouble() > 0);
        QCOMPARE(promised.section('%', 0, 0).toDouble(),
                 100 * figure.section(',', 0, 0).toDouble());
    }

    void oneKeyLeavesThePictureAndItsVerdict() {
        Workbench bench;
        trained(bench, generatedDataset(bench.window, "multi-label:3:2"), {.examples = 20});
        WAIT_FOR(JobRunner::running().empty() &&
                 !bench.window.findChild<QProgressBar*>()->isVisible());
        auto& advice = bench.named<QLabel>("advice");
        auto& curves = bench.named<ChartGrid>("curves");
        const int letters = advice.fontMetrics().height();
        const QList<QWidget*> before = visibleWidgets(bench.window);

        pressWindowKey(bench, Qt::Key_F9);
        QVERIFY(advice.isVisible() && advice.fontMetrics().height() > 1.3 * letters);
        QVERIFY(curves.charts()[5]->isVisible() &&
                curves.charts()[5]->fontMetrics().height() > 1.3 * letters);
        QVERIFY(curves.width() > 0.95 * bench.window.width());
        QCOMPARE(bench.window.menuBar()->height(), 0);
        for (const QWidget* widget : visibleWidgets(bench.window)) {
            QVERIFY2(!widget->inherits("QAbstractButton") && !widget->inherits("QTabBar") &&
                         !widget->inherits("QTreeView") && !widget->inherits("QSlider"),
                     widget->metaObject()->className());
        }
        pressWindowKey(bench, Qt::Key_F9);
        QCOMPARE(visibleWidgets(bench.window), before);
        QCOMPARE(advice.fontMetrics().height(), letters);
        QCOMPARE(curves.charts()[5]->fontMetrics().height(), letters);

        curves.charts()[2]->setFocus();
        pressWindowKey(bench, Qt::Key_F9);
        QVERIFY(curves.charts()[2]->isVisible() && !curves.charts()[1]->isVisible());
        bench.window.showItem(bench.window.document().project().datasets[0].id);
        QVERIFY(!bench.window.currentPage()->findChild<QPushButton*>("startRun")->isVisible());
        pressWindowKey(bench, Qt::Key_Escape);
        QVERIFY(bench.window.currentPage()->findChild<QPushButton*>("startRun")->isVisible());
        QVERIFY(bench.window.findChild<QTreeWidget*>()->isVisible());
    }

    void aPresentedExampleFillsTheWindow() {
        Workbench bench;
        trainedTagger(bench);
        chooseTab(bench.window, "runTabs", "Examples");
        WAIT_FOR(!bench.named<QLabel>("mistakes").text().isEmpty());
        const Picture& sentence = bench.named<Picture>();
        const int width = sentence.width();
        pressWindowKey(bench, Qt::Key_F9);
        WAIT_FOR(sentence.width() > 0.95 * bench.window.width());
        pressWindowKey(bench, Qt::Key_F9);
        WAIT_FOR(sentence.width() == width);
    }

    void resultsArriveOnAHiddenPageAndAreSaved() {
        const QString project = folder_.filePath("tags.tightrope");
        QString table;
        QString certificate;
        {
            Workbench bench;
            const ItemId run = trainedTagger(bench);
            saveProject(bench.window, project);
            const auto results = [&] {
                return bench.window.document().project().run(run)->results;
            };
            for (const char* button : {"predict", "certify"}) {
                const std::size_t earlier = results().size();
                bench.window.showRun(run, RunTab::Predict);
                bench.named<FileField>("New data").setPath(folder_.filePath("new.conll"));
                bench.press(button);
                bench.window.showItem(0);
                WAIT_FOR(results().size() > earlier);
            }
            WAIT_FOR(!bench.window.document().isModified()); // Without Save.
            bench.window.showItem(run);
            table = toCsv(bench.named<ResultTable>("predictions").results());
            certificate = bench.named<QTextBrowser>().toPlainText();
            QVERIFY(table.contains("NAME, O, PLACE") && certificate.startsWith("Error bound"));
        }
        const QVariant places = preferences().value("shown");
        Workbench bench; // It starts without preferences, which a user's next window would have.
        preferences().setValue("shown", places);
        bench.window.openFile(project); // It opens at the same tab.
        WAIT_FOR(toCsv(bench.named<ResultTable>("predictions").results()) == table);
        QCOMPARE(bench.named<QTextBrowser>().toPlainText(), certificate);
        QVERIFY(bench.named<QLabel>("certified").text().contains("new.conll"));

        QVERIFY(QFile::rename(folder_.filePath("new.conll"), folder_.filePath("moved.conll")));
        writeText(folder_.filePath("new.conll"), "Oslo ?\nin ?\nAnna ?\n\nBergen ?\nsleeps ?\n");
        bench.press("savePredictions");
        QVERIFY(bench.named<QLabel>("problem").text().contains("has changed"));
        writeText(folder_.filePath("new.conll"), readText(folder_.filePath("moved.conll")));
        answerFileDialog(folder_.filePath("labelled"), "own format");
        bench.press("savePredictions");
        WAIT_FOR(readText(folder_.filePath("labelled.conll")).contains("NAME"));
        QVERIFY(readText(folder_.filePath("labelled.conll")).startsWith("Anna"));
    }

    void deleteTakesAllThatIsSelectedInOneStep() {
        Workbench bench;
        for (const char* name : {"first", "second", "third"}) {
            bench.window.addModel({.name = name});
        }
        bench.press("treeFold");
        auto& tree = bench.named<QTreeWidget>();
        const auto click = [&](const QString& name, Qt::KeyboardModifiers held) {
            const QRect row = tree.visualItemRect(tree.findItems(name, Qt::MatchRecursive).at(0));
            QTest::mouseClick(tree.viewport(), Qt::LeftButton, held, row.center());
        };
        click("first", {});
        click("third", Qt::ControlModifier);
        tree.actions().back()->trigger();
        const std::vector<ProjectModel>& models = bench.window.document().project().models;
        QCOMPARE(models.size(), 1U);
        QCOMPARE(models[0].name, "second");
        bench.window.document().undoStack().undo();
        QCOMPARE(models.size(), 3U);
    }

    void longNamesWrap() {
        Workbench bench;
        const ItemId run =
            trained(bench, generatedDataset(bench.window, "multi-label:3:2"), {.examples = 6});
        const QString name =
            QString("the second attempt with more examples ").repeated(3).trimmed();
        bench.window.document().rename(run, name);
        auto& tree = bench.named<QTreeWidget>();
        const int line = tree.fontMetrics().height();
        WAIT_FOR(tree.visualItemRect(tree.currentItem()).height() > 3 * line);
        QVERIFY(tree.columnWidth(0) <= tree.viewport()->width());
        const QLabel& heading = waitForWidget<QLabel>(
            bench.window, name, [&](const QLabel& label) { return label.text() == name; });
        WAIT_FOR(heading.height() >= heading.heightForWidth(heading.width()) &&
                 heading.height() > 2 * line);
        QCOMPARE(bench.window.width(), 1280);
    }
};

TIGHTROPE_TEST(RunPageTest)
#include "run_page_test.moc"

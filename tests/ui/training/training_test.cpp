#include "tests/ui/driver.h"
#include "ui/document/trainings.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/pages/gallery/gallery_entries.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/train.h>

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSlider>
#include <QTabWidget>
#include <QTextBrowser>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

class TrainingTest : public QObject {
    Q_OBJECT

    static const RunRecord& lastRecord(MainWindow& window) {
        return *window.document().project().runs.back().record;
    }

    static const Series& curve(MainWindow& window, int chart, const QString& name) {
        for (const Series& series :
             shown<ChartGrid>(window, "curves").charts()[chart]->plot().series) {
            if (series.name.startsWith(name)) {
                return series;
            }
        }
        throw std::runtime_error("no curve is named " + name.toStdString());
    }

    /// Picks the label columns by hand, as a plain table needs.
    static void importTable(MainWindow& window, const QString& path) {
        window.openFile(path);
        auto& dialog = shown<ImportDialog>(window);
        WAIT_FOR(shown<QLabel>(dialog, "problem").text().contains("Which columns"));
        QVERIFY(!shown<QPushButton>(dialog, "import").isEnabled());
        auto& columns = shown<QListWidget>(dialog, "columns");
        for (const int row : {4, 5, 6}) {
            QTest::mouseClick(columns.viewport(), Qt::LeftButton, Qt::ControlModifier,
                              columns.visualItemRect(columns.item(row)).center());
        }
        press(dialog, "Label");
        WAIT_FOR(shown<QLabel>(dialog, "summary").text().contains("4 features, 3 labels"));
        QVERIFY(shown<QLabel>(dialog, "warning").text().contains("same"));
        press(dialog, "import");
        WAIT_FOR(shown<QPushButton>(window, "newExperiment").isEnabled());
    }

private slots:
    void importTrainSaveAndReopen() {
        const QTemporaryDir folder;
        writeText(folder.filePath("weather.csv"), multiLabelCsv(120));
        std::vector<double> hinge;
        {
            MainWindow window;
            window.show();
            importTable(window, folder.filePath("weather.csv"));
            typeInto(shown<QLineEdit>(window, "lambda"), "-1");
            QVERIFY(shown<QLabel>(window, "problem").text().contains("Regularisation"));
            QVERIFY(!shown<QPushButton>(window, "startRun").isEnabled());
            typeInto(shown<QLineEdit>(window, "lambda"), "0.1");
            press(window, "startRun");
            WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("Converged"));
            QCOMPARE(figure(lastRecord(window).facts, "test_examples"), 30.0);
            hinge = curve(window, 5, "Hinge").y;
            QCOMPARE(hinge.size(), lastRecord(window).checkpoints.size());
            QVERIFY(hinge.back() < 0.6 * hinge.front());
            QVERIFY(curve(window, 2, "Training-loss bound").name.contains("diagnostic"));
            QVERIFY(shown<QLabel>(window, "verdict").text().contains("vacuous"));
            saveProject(window, folder.filePath("weather.tightrope"));
        }
        MainWindow window;
        window.show();
        window.openFile(folder.filePath("weather.tightrope"));
        QCOMPARE(curve(window, 5, "Hinge").y, hinge);
    }

    void pausingAndResumingEndsAtTheSameWeights() {
        MainWindow window;
        window.show();
        const ProjectDataset dataset{.name = "clique", .synthetic = "planted-clique"};
        const RunSpec spec{.trainer = "subgradient", .passes = 40, .examples = 200};
        Trainings& trainings = window.trainings();
        const ItemId run = trainings.addRun(window.document().add("Add", dataset), spec);
        window.showItem(run);
        auto& button = shown<QPushButton>(window, "startOrPause");
        QCOMPARE(button.text(), "Start");
        press(window, "startOrPause");
        QCOMPARE(button.text(), "Pause");
        press(window, "startOrPause");
        WAIT_FOR(!trainings.isActive(run));
        if (!lastRecord(window).finished()) {
            press(window, "startOrPause");
        }
        WAIT_FOR(lastRecord(window).finished());
        const RunRecord whole = train({.spec = spec}, loadRunData(dataset, spec));
        QCOMPARE(*lastRecord(window).checkpoints.back().weights, *whole.checkpoints.back().weights);
    }

    void deletingARunOrItsProjectStopsIt() {
        MainWindow window;
        window.show();
        openFromGallery(window, "Tight is not right");
        QVERIFY(!JobRunner::running().empty());
        window.document().remove(window.document().project().datasets.front().id);
        QVERIFY(JobRunner::running().empty());
        openFromGallery(window, "Planted clique");
        window.document().replace({});
        QVERIFY(JobRunner::running().empty());
    }

    void thePlantedCliquesBoundFallsFromVacuous() {
        MainWindow window;
        window.show();
        openFromGallery(window, "Planted clique");
        WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("Co"));
        const Series bound = curve(window, 2, "Training-loss bound");
        VERIFY_NEAR(bound.y.front(), 1.75, 0.08);
        VERIFY_NEAR(bound.y.back(), 0.475, 0.045);

        ChartView* chart = shown<ChartGrid>(window, "curves").charts()[2];
        chart->grab();
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->positionOf(0, 0.5).toPoint());
        QCOMPARE(shown<QSlider>(window, "Checkpoint").value(), 0);
        chooseTab(window, "runTabs", "Examples");
        auto& examples = shown<ResultTable>(window, "examples");
        WAIT_FOR(examples.chosenRow().has_value());
        const QAbstractItemModelTester tester(examples.model());
        QCOMPARE(examples.results().rows[*examples.chosenRow()][2].number, 0.5);
        examples.sortByColumn(4, Qt::DescendingOrder);
        press(window, "openExample");
        WAIT_FOR(window.document().project().models.size() == 1);
        QCOMPARE(window.document().project().models[0].graph->variableCount(), 8);
        QCOMPARE(window.document().project().models[0].truth.size(), 8);

        window.showItem(window.document().project().runs[0].id);
        chooseTab(window, "runTabs", "Bounds");
        auto& bounds = shown<ResultTable>(window, "bounds");
        const auto& rows = bounds.results().rows;
        bounds.chooseRow(
            static_cast<int>(std::ranges::find(rows, "Training-loss bound",
                                               [](const auto& row) { return row[0].text; }) -
                             rows.begin()));
        QVERIFY(shown<QTextBrowser>(window).toPlainText().contains("vacuous"));
        QTest::keyClick(&shown<QSlider>(window, "Checkpoint"), Qt::Key_End);
        QVERIFY(shown<QTextBrowser>(window).toPlainText().contains(", guarantee"));
        chooseTab(window, "runTabs", "Weights");
        WAIT_FOR(shown<ResultTable>(window, "weights").results().rows.size() == 3);
    }

    void aDrawnGraphTrainsWithGuarantees() {
        MainWindow window;
        window.show();
        FactorGraph graph;
        for (int variable = 0; variable < 3; ++variable) {
            graph.addVariable(2);
        }
        for (int variable = 0; variable < 3; ++variable) {
            graph.addFactor({variable, (variable + 1) % 3}, {0, 1, 1, 0});
        }
        window.addModel({.name = "ring", .graph = std::make_shared<FactorGraph>(graph)});
        choosePageAction(window, "Train on this graph");
        WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("Co"));
        chooseTab(window, "runTabs", "Bounds");
        QVERIFY2(!shown<QLabel>(window, "verdict").text().contains("diagnostic"),
                 qPrintable(shown<QTextBrowser>(window).toPlainText()));
        QVERIFY(shown<QLabel>(window, "verdict").text().contains("guarantee"));

        chooseTab(window, "runTabs", "Predict");
        press(window, "certify");
        WAIT_FOR(shown<QLabel>(window, "certified").text().startsWith("On 1,000 examples"));
    }

    void aBadOptionIsNamedAndHidesNoField() {
        MainWindow window;
        window.show();
        window.showItem(generatedDataset(window, "multi-label"));
        WAIT_FOR(JobRunner::running().empty());
        typeInto(shown<QLineEdit>(window, "lambda"), "much");
        QVERIFY(shown<QLabel>(window, "problem").text().startsWith("Regularisation must be"));
        QVERIFY(!shown<QPushButton>(window, "startRun").isEnabled());
        WAIT_FOR(JobRunner::running().empty());
        for (const QLineEdit* field : window.currentPage()->findChildren<QLineEdit*>()) {
            QVERIFY(!field->isVisible() || field->height() >= field->minimumSizeHint().height());
        }
    }

    void runsShareTheirDataAndOnlyAFewPagesStayOpen() {
        const QTemporaryDir folder;
        writeText(folder.filePath("weather.csv"), multiLabelCsv(40));
        MainWindow window;
        window.show();
        importTable(window, folder.filePath("weather.csv"));
        const ProjectDataset dataset = window.document().project().datasets[0];
        DatasetCache& cache = *window.session().datasets;
        const std::weak_ptr<const Dataset> onItsPage = cache.load(dataset, {}, {}).train;
        QCOMPARE(cache.load(dataset, {.seed = 5}, {}).train, onItsPage.lock());

        for (int count = 0; count < 20; ++count) {
            window.showItem(window.trainings().addRun(dataset.id, {}));
        }
        QCOMPARE(window.findChildren<Page*>().size(), 5); // Four runs and the gallery.
        WAIT_FOR(onItsPage.expired());
        window.showItem(window.document().project().runs.front().id);
        QVERIFY(shown<QLabel>(window, "state").text().startsWith("Not started"));
    }

    void theCalculatorGivesAKnownValue() {
        MainWindow window;
        window.show();
        QWidget& page = *window.showTool(Tool::BoundCalculator);
        QVERIFY(shown<QTextBrowser>(page).toPlainText().startsWith("Training-loss bound = 0.4648"));
        typeInto(shown<QLineEdit>(page, "examples"), "many");
        QVERIFY(shown<QLabel>(page, "problem").text().contains("needs a number"));
        QVERIFY(shown<QTextBrowser>(page).toPlainText().isEmpty());
    }
};

TIGHTROPE_TEST(TrainingTest)
#include "training_test.moc"

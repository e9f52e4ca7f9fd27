#include "tests/cli/measures/made_data.h"
#include "tests/ui/driver.h"
#include "ui/pages/common/file_field.h"
#include "ui/support/controls.h"
#include "ui/support/numbers.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/project_data.h>

#include <QDockWidget>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

/// From a tagger's scores to its mistakes, and on to new text.
class ErrorAnalysisTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    std::string written(const QString& name, const std::string& text) const {
        writeText(folder_.filePath(name), QString::fromStdString(text));
        return folder_.filePath(name).toStdString();
    }

    static const RunRecord& recordOf(Workbench& bench) {
        return *bench.window.document().project().runs.back().record;
    }

    void trainTagger(Workbench& bench) const {
        const ImportedData data = importData(written("tags.conll", madeSentences(60, 3).text),
                                             written("more.conll", madeSentences(50, 4).text));
        startNewRun(bench.window, bench.window.document().add("Add", data.entry),
                    {.checkpoints = 8});
        WAIT_FOR(recordOf(bench).facts.has({Reference::Independent, FigureId::Hamming}));
    }

    static void clickCell(ResultTable& table, int row, int column) {
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(row, column)).center());
    }

private slots:
    void errorsAreSetAgainstHonestBaselines() {
        Workbench bench;
        trainTagger(bench);
        const Plot& error = bench.named<ChartGrid>("curves").charts()[0]->plot();
        WAIT_FOR(error.references.size() == 2);
        QCOMPARE(error.references[0].label, "majority label");
        QCOMPARE(error.references[1].value, recordOf(bench).facts.at("independent.hamming"));
        chooseTab(bench.window, "runTabs", "Scores");
        const Results& measures = bench.named<ResultTable>("measures").results();
        WAIT_FOR(measures.rows.size() == 10);
        QCOMPARE(measures.rows[7][1].number,
                 recordOf(bench).checkpoints.back().figures.at("test.entity_f1"));
        QCOMPARE(measures.rows[7][2].number, 0.0);
        QCOMPARE(measures.rows[7][3].number, recordOf(bench).facts.at("independent.entity_f1"));
    }

    void aCountLeadsToItsExamples() {
        Workbench bench;
        trainTagger(bench);
        chooseTab(bench.window, "runTabs", "Errors");
        auto& labels = bench.named<ResultTable>("troubledLabels");
        WAIT_FOR(labels.topRow() && labels.isEnabled());
        const std::vector<Cell> worst = labels.results().rows[*labels.topRow()];
        for (const std::vector<Cell>& row : labels.results().rows) {
            QVERIFY(row[1].number <= worst[1].number);
        }
        clickCell(labels, 0, 1);
        auto& title = bench.named<QLabel>("examplesTitle");
        WAIT_FOR(title.text().contains("where " + worst[0].text + " is wrong"));
        const Results& examples = bench.named<ResultTable>("examples").results();
        QCOMPARE(static_cast<double>(examples.rows.size()), worst[1].number);
        QVERIFY(bench.named<ResultTable>("examples").selectionModel()->isRowSelected(0));

        chooseTab(bench.window, "runTabs", "Errors");
        auto& confusion = bench.named<ResultTable>("confusion");
        const auto& rows = confusion.results().rows;
        const auto rowOf = [&](const char* tag) {
            return static_cast<int>(
                std::ranges::find(rows, tag, [](const auto& row) { return row[0].text; }) -
                rows.begin());
        };
        const double missed = *rows[rowOf("B-place")][1 + rowOf("O")].number;
        clickCell(confusion, rowOf("B-place"), 1 + rowOf("O"));
        WAIT_FOR(title.text().contains("the truth is B-place and the answer O"));
        QVERIFY(!examples.rows.empty() && static_cast<double>(examples.rows.size()) <= missed);
        const nlohmann::json truth = madeSentences(50, 4).truth;
        for (const std::vector<Cell>& row : examples.rows) {
            QVERIFY(row[3].number > 0);
            QVERIFY(truth[row[1].text.toInt() - 1].dump().find("B-place") != std::string::npos);
        }
        bench.press("showAllExamples");
        WAIT_FOR(examples.rows.size() == 50);
        bench.named<QLineEdit>("Search the examples").setText("i-PERSON");
        WAIT_FOR(std::ssize(examples.rows) == std::ranges::count_if(truth, [](const auto& tags) {
                     return tags.dump().find("I-person") != std::string::npos;
                 }));

        chooseTab(bench.window, "runTabs", "Weights");
        bench.named<QLineEdit>("Search the weights").setText("word=o1 B-place");
        const Results& weights = bench.named<ResultTable>("weights").results();
        WAIT_FOR(weights.rows.size() == 1 && weights.rows[0][0].text == "B-place: word=o1");
    }

    void aCheckpointWithoutWeightsStillShowsItsOwnExamples() {
        Workbench bench;
        trainTagger(bench);
        auto thinned = std::make_shared<RunRecord>(recordOf(bench));
        thinned->checkpoints[2].weights = nullptr;
        const Figures& figures = thinned->checkpoints[2].figures;
        const ItemId run = bench.window.document().project().runs.back().id;
        bench.window.document().record(
            run, [&](Project& project) { project.run(run)->record = thinned; });
        emit bench.window.trainings().changed();
        emit bench.named<ChartGrid>("curves").activated(0, 1, figures.at("passes"));
        WAIT_FOR(
            bench.named<QLabel>("examplesTitle")
                .text()
                .endsWith("pass " + formatFigure(figures.at("passes")) + ", highest error first"));
        double sum = 0;
        for (const std::vector<Cell>& row : bench.named<ResultTable>("examples").results().rows) {
            sum += *row[3].number;
        }
        VERIFY_NEAR(sum / 50, figures.at("test.hamming"), 1e-9);
    }

    void aTypedSentenceIsTaggedAndOpensAsAModel() {
        Workbench bench;
        trainTagger(bench);
        chooseTab(bench.window, "runTabs", "Predict");
        bench.named<FileField>("New data").setPath(folder_.filePath("more.conll"));
        bench.press("predict");
        const double f1 = recordOf(bench).checkpoints.back().figures.at("test.entity_f1");
        WAIT_FOR(
            bench.named<QLabel>("predicted").text().contains("entity F1 " + formatPercent(f1)));
        const auto kept = bench.window.document().project().runs.back().results;

        bench.named<QCheckBox>("keepLabels").setChecked(true);
        bench.named<QCheckBox>("withScores").setChecked(true);
        bench.named<QSpinBox>("Best labellings").setValue(2);
        bench.named<QLineEdit>("A sentence").setText("O1 O2/I-place O3");
        QTest::keyClick(&bench.named<QLineEdit>("A sentence"), Qt::Key_Return);
        const Results& answers = bench.named<ResultTable>("predictions").results();
        WAIT_FOR(answers.rows.size() == 1);
        QCOMPARE(answers.rows[0].back().text, "B-place, I-place, O");
        QVERIFY(bench.window.document().project().runs.back().results == kept);
        chooseTab(bench.window, "answerTabs", "Margins");
        QCOMPARE(bench.named<ResultTable>("margins").results().rows[2][3].text, "certain");
        chooseTab(bench.window, "answerTabs", "Best");
        QCOMPARE(bench.named<ResultTable>("bestLabellings").results().rows.size(), 2U);
        bench.press("openPrediction");
        WAIT_FOR(!bench.window.document().project().models.empty());
        const FactorGraph& graph = *bench.window.document().project().models[0].graph;
        QCOMPARE(graph.stateName(1, graph.clampedState(1).value()), "I-place");
    }

    void theOptionsDockCanBePutBack() {
        Workbench bench;
        trainTagger(bench);
        bench.press("options");
        auto* dock = bench.window.currentPage()->findChild<QDockWidget*>();
        dock->setFloating(true);
        choosePageAction(bench.window, "Put Docks Back");
        QVERIFY(!dock->isFloating() && dock->isVisible());
    }
};

TIGHTROPE_TEST(ErrorAnalysisTest)
#include "error_analysis_test.moc"

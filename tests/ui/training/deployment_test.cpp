#include "tests/support/command_line.h"
#include "tests/ui/driver.h"
#include "ui/pages/common/file_field.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/core/random.h>

#include <QDir>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTextBrowser>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

/// From a file of graphs to predictions in batch.
class DeploymentTest : public QObject {
    Q_OBJECT

    /// Rings of 4 to 8 nodes. Neighbours mostly share a label, which each node's feature only hints
    /// at.
    static QStringList rings(int seed, int count, bool labelled) {
        const std::array<std::string, 3> names{"road", "house", "=tree"};
        QStringList lines;
        for (int example = 0; example < count; ++example) {
            Random random(seed, example);
            const int size = 4 + random.below(5);
            const int usual = random.below(3);
            nlohmann::json graph;
            for (int node = 0; node < size; ++node) {
                const int label = random.chance(0.95) ? usual : random.below(3);
                const int seen = random.chance(0.6) ? label : random.below(3);
                graph["nodes"].push_back(
                    {{"features", {{"looks " + names[seen], random.uniform(0.8, 1.2)}}}});
                if (labelled) {
                    graph["nodes"].back()["label"] = names[label];
                }
                graph["edges"].push_back(
                    {{"from", node}, {"to", (node + 1) % size}, {"features", {{"near", 1}}}});
            }
            lines.append(QString::fromStdString(graph.dump()));
        }
        return lines;
    }

    void importAfterFixingOneRow(MainWindow& window) {
        const QString path = folder_.filePath("data/rings.jsonl");
        const QStringList good = rings(1, 120, true);
        QStringList bad = good;
        bad[16].replace("\"to\":1", "\"to\":99");
        writeText(path, bad.join('\n'));
        window.openFile(path);
        auto& dialog = shown<ImportDialog>(window);
        QVERIFY(shown<QLabel>(dialog, "problem").text().contains("rings.jsonl:17: "));
        QVERIFY(!shown<QPushButton>(dialog, "import").isEnabled());
        writeText(path, good.join('\n'));
        press(dialog, "Read again");
        WAIT_FOR(shown<QLabel>(dialog, "summary").text().contains("120 graphs"));
        press(dialog, "import");
    }

    static void trainBesideABaseline(MainWindow& window) {
        press(window, "startRun");
        WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("Co"));
        chooseTab(window, "runTabs", "Compare");
        auto* menu = window.currentPage()->findChild<QMenu*>("baselines");
        const auto offered = [menu] {
            emit menu->aboutToShow();
            return menu->actions().front()->text() == "without edges";
        };
        WAIT_FOR(offered());
        menu->actions().front()->trigger();
        const auto& rows = shown<ResultTable>(window, "comparison").results().rows;
        WAIT_FOR(rows.size() == 2 && rows[1][1].text.startsWith("Co"));
        QVERIFY(*rows[0][3].number < *rows[1][3].number);
        QCOMPARE(shown<ChartGrid>(window, "overlays").charts()[0]->plot().series.size(), 2);
    }

    static void readTheErrors(MainWindow& window) {
        chooseTab(window, "runTabs", "Errors");
        WAIT_FOR(shown<QLabel>(window, "errorCauses").text().contains("The model causes"));
        const Results& confusion = shown<ResultTable>(window, "confusion").results();
        chooseTab(window, "runTabs", "Scores");
        const Results& labels = shown<ResultTable>(window, "labelScores").results();
        QCOMPARE(labels.rows.size(), 3);
        for (std::size_t label = 0; label < 3; ++label) {
            const double support = *labels.rows[label][4].number;
            VERIFY_NEAR(*labels.rows[label][2].number,
                        *confusion.rows[label][label + 1].number / support, 1e-12);
            QVERIFY(*labels.rows[label][3].number > 0.6);
        }
        QVERIFY(toCsv(labels).contains("'=tree,"));
    }

    void certifyAndPredict(MainWindow& window) {
        writeText(folder_.filePath("new.jsonl"), rings(2, 80, false).join('\n'));
        chooseTab(window, "runTabs", "Predict");
        typeInto(shown<FileField>(window, "New data"), folder_.filePath("new.jsonl"));
        press(window, "certify");
        WAIT_FOR(shown<QLabel>(window, "certified").text().startsWith("On 80 examples"));
        chooseTab(window, "The certificate", "Held-out bound");
        QVERIFY(shown<QTextBrowser>(window).toPlainText().contains(", guarantee"));
        press(window, "predict");
        WAIT_FOR(shown<ResultTable>(window, "predictions").results().rows.size() == 80);
        answerFileDialog(folder_.filePath("labelled.csv"));
        press(window, "savePredictions");
        WAIT_FOR(readText(folder_.filePath("labelled.csv")).contains("house"));
    }

    void relinkAfterMoving(MainWindow& window) {
        QVERIFY(QDir(folder_.path()).rename("rings.tightrope", "elsewhere/rings.tightrope"));
        window.openFile(folder_.filePath("elsewhere/rings.tightrope"));
        auto& broken = shown<QLabel>(window, "brokenLink");
        QVERIFY(broken.text().contains("is missing"));
        QVERIFY(!shown<ChartGrid>(window, "curves").charts()[0]->plot().series[0].y.empty());
        answerFileDialog(folder_.filePath("new.jsonl"));
        press(window, "relink");
        WAIT_FOR(window.messages().contains("does not hold the data"));
        answerFileDialog(folder_.filePath("data/rings.jsonl"));
        press(window, "relink");
        WAIT_FOR(!broken.isVisible());
        chooseTab(window, "runTabs", "Examples");
        WAIT_FOR(shown<ResultTable>(window, "examples").results().rows.size() == 30);
        window.save();
        WAIT_FOR(!window.document().isModified());
    }

    QTemporaryDir folder_;

private slots:
    void namedValuesArePredictedByName() {
        QString text = "@relation 'soil: -C -2'\n@attribute rain real\n@attribute level "
                       "{low,mid,high}\n@attribute wet {0,1}\n@data\n";
        for (int row = 0; row < 120; ++row) {
            text += QString("%1,%2,%3\n")
                        .arg(row % 3 * 10 + 0.01 * row)
                        .arg(std::array{"low", "mid", "high"}[row % 3])
                        .arg(row % 3 / 2);
        }
        writeText(folder_.filePath("soil.arff"), text);
        writeText(folder_.filePath("fields.csv"), "rain\n10.5\n20.5\n");
        MainWindow window;
        window.show();
        window.openFile(folder_.filePath("soil.arff"));
        auto& dialog = shown<ImportDialog>(window);
        WAIT_FOR(shown<QLabel>(dialog, "summary").text().contains("120"));
        press(dialog, "import");
        press(window, "startRun");
        WAIT_FOR(shown<QLabel>(window, "state").text().startsWith("Co"));
        chooseTab(window, "runTabs", "Scores");
        const auto& scores = shown<ResultTable>(window, "labelScores").results().rows;
        WAIT_FOR(scores.size() == 4);
        QCOMPARE(scores[2][0].text, "level=mid");
        QCOMPARE(scores[2][3].number, 1.0);
        chooseTab(window, "runTabs", "Predict");
        typeInto(shown<FileField>(window, "New data"), folder_.filePath("fields.csv"));
        press(window, "predict");
        const auto& answers = shown<ResultTable>(window, "predictions").results().rows;
        WAIT_FOR(answers.size() == 2);
        QCOMPARE(answers[0].back().text, "level=mid");
        QCOMPARE(answers[1].back().text, "level=high, wet");
    }

    void theWholeJob() {
        QVERIFY(QDir(folder_.path()).mkdir("data") && QDir(folder_.path()).mkdir("elsewhere"));
        {
            MainWindow window;
            window.show();
            importAfterFixingOneRow(window);
            trainBesideABaseline(window);
            readTheErrors(window);
            certifyAndPredict(window);
            saveProject(window, folder_.filePath("rings.tightrope"));
        }
        MainWindow window;
        window.show();
        relinkAfterMoving(window);
        const CommandResult batch =
            runTightrope({"predict", folder_.filePath("elsewhere/rings.tightrope").toStdString(),
                          folder_.filePath("new.jsonl").toStdString()});
        QVERIFY2(batch.status == 0, batch.err.c_str());
        QCOMPARE(std::ranges::count(batch.out, '\n'), 80);
        QVERIFY(batch.out.find("house") != std::string::npos);
    }
};

TIGHTROPE_TEST(DeploymentTest)
#include "deployment_test.moc"

#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/pages/common/file_field.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/pages/run/predictions/prediction_tables.h"
#include "ui/support/labels.h"
#include "ui/views/charts/chart_grid.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/structured/synthetic.h>

#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QSpinBox>

using namespace tightrope;
using namespace tightrope::test;
using namespace tightrope::ui;

/// Data as people have it, from the import to the saved predictions.
class PeoplesFilesTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    QString written(std::string_view name, std::string_view bytes) const {
        return toQt(scratch_.write(name, bytes));
    }

    static const ProjectDataset& imported(Workbench& bench) {
        bench.press("import");
        bench.named<QPushButton>("startRun");
        return bench.window.document().project().datasets.back();
    }

    static void trainAndOpenPredict(Workbench& bench) {
        bench.press("startRun");
        WAIT_FOR(bench.named<QLabel>("state").text().startsWith("Co"));
        chooseTab(bench.window, "runTabs", "Predict");
    }

    static void giveRole(Workbench& bench, int column, const QString& role) {
        auto& columns = bench.named<QListWidget>("columns");
        WAIT_FOR(JobRunner::running().empty());
        columns.clearSelection();
        columns.item(column)->setSelected(true);
        bench.press(role);
        WAIT_FOR(JobRunner::running().empty());
    }

private slots:
    void theProjectRemembersTheEncodingOfItsData() {
        const QString project = toQt(scratch_.path("legacy.tightrope"));
        const std::string rows = "1,1\n-1,0\n2,1\n-2,0\n3,1\n-3,0\n";
        {
            Workbench bench;
            bench.window.openFile(written("legacy.csv", "\xf0\xee\xf1\xf2,\xec\xe8\xf0\n" + rows));
            chooseEncoding(bench.window, "windows-1251", "рост,мир");
            giveRole(bench, 1, "Label");
            QCOMPARE(imported(bench).schema.labelNames, std::vector<std::string>{"мир"});
            saveProject(bench.window, project);
        }
        Workbench bench;
        bench.window.openFile(project);
        trainAndOpenPredict(bench);
        bench.named<FileField>("New data").setPath(written("new.csv", "\xf0\xee\xf1\xf2\n5\n"));
        bench.press("predict");
        const auto& predictions = bench.named<ResultTable>("predictions").results().rows;
        WAIT_FOR(predictions.size() == 1);
        QCOMPARE(predictions[0].back().text, "мир");
    }

    void testDataAndNewDataAskForTheirOwnEncoding() {
        Workbench bench;
        written("size-test.csv", "gr\xf6\xdf"
                                 "e,big\n4,1\n-4,0\n");
        bench.window.openFile(written("size-train.csv", "größe,big\n1,1\n-1,0\n2,1\n-2,0\n"));
        chooseEncoding(bench.window, "windows-1252", "größe");
        giveRole(bench, 1, "Label");
        imported(bench);
        trainAndOpenPredict(bench);
        QVERIFY(bench.named<QLabel>("verdict").text().startsWith("Held out: mean error 0.0%"));

        bench.named<FileField>("New data")
            .setPath(written("dos.csv", "gr\x94\xe1"
                                        "e\n5\n"));
        bench.press("Encoding…");
        chooseEncoding(bench.window, "CP850", "größe");
        bench.press("predict");
        WAIT_FOR(bench.named<ResultTable>("predictions").results().rows.size() == 1);
    }

    void predictionsLineUpWithTheirRows() {
        Workbench bench;
        bench.window.openFile(
            written("plain.csv", "é,b,y\n1,0,1\n-1,1,0\n2,1,1\n-2,0,0\n3,1,1\n-3,0,0\n"));
        giveRole(bench, 2, "Label");
        imported(bench);
        trainAndOpenPredict(bench);
        bench.named<FileField>("New data")
            .setPath(written("gap.csv", "\xe9,b\n9,0\n,\n-9,0\n9,1\n"));
        bench.press("predict");
        chooseEncoding(bench.window, "windows-1252", "é,b");
        const auto& rows = bench.named<ResultTable>("predictions").results().rows;
        WAIT_FOR(!rows.empty());
        QCOMPARE(rows.back()[0].text, "4");
        QCOMPARE(rows.back()[1].text, "5");
        QCOMPARE(rows.back().back().text, "y");
        QCOMPARE(rows[rows.size() - 2].back().text, "(none)");
    }

    void aStoppedPredictionIsMarked() {
        const RunData data = generateData("multi-label:3:2", {.examples = 10});
        const RunRecord record = train({.spec = {.passes = 2}}, data);
        ScoredPredictions predictions = predict(record, *data.test);
        const auto tableOf = [&] {
            const std::string bytes = SavedPredictions::of({}, *data.test, predictions).encode();
            return predictionResults(SavedPredictions::decode(bytes), nullptr);
        };
        QCOMPARE(toCsv(tableOf()).count("quick"), 0);
        predictions.examples[7].finished = false;
        const Results table = tableOf();
        QCOMPARE(table.columns[2].title, "Answer");
        QCOMPARE(toCsv(table).count("quick"), 1);
        QCOMPARE(table.rows[7][2].text, "quick");
    }

    void aConllFilesColumnsCanBeChosen() {
        Workbench bench;
        bench.window.openFile(written("numbered.conll", "1 Birch NNP a NP\n2 grows VBZ b VP\n\n"
                                                        "1 Oslo NNP a NP\n2 sleeps VBZ c VP\n"));
        QVERIFY(bench.named<QLabel>("problem").text().contains("“Word column”"));
        bench.named<QSpinBox>("Word column").setValue(2);
        bench.named<QSpinBox>("Label column").setValue(5);
        typeInto(bench.named<QLineEdit>("ignoredColumns"), "4");
        const DataSchema& schema = imported(bench).schema;
        QCOMPARE(schema.labelNames, (std::vector<std::string>{"NP", "VP"}));
        QCOMPARE(schema.wordColumn, 2);
        QCOMPARE(schema.featureColumns, std::vector{3});
    }

    void aSkipChainTakesDocumentsAndAFileOfCosts() {
        Workbench bench;
        const std::string document = "-DOCSTART- O\n\nAda B-name\nsang O\n\nto O\nAda B-name\n\n";
        bench.window.openFile(written("news.conll", document + document));
        bench.named<QCheckBox>("documents").setChecked(true);
        QVERIFY(imported(bench).schema.documents);
        bench.choose("structure", "skip-chain");
        answerFileDialog(written("costs.csv", "B-name,O,5\n"));
        bench.choose("costs", "From a file…");
        WAIT_FOR(bench.named<QComboBox>("costs").currentText() == "B-name>O:5");
        bench.press("startRun");
        const Project& project = bench.window.document().project();
        WAIT_FOR(!project.runs.empty() && project.runs.back().record->finished());
        const RunRecord& record = *project.runs.back().record;
        QCOMPARE(record.spec.costs, "B-name>O:5");
        QCOMPARE(record.spec.constraints, "bio");
        QCOMPARE(record.facts.at("examples_with_skips"), 1.0); // The other document is held out.
    }

    void oneColumnListsTheLabelsAndAnIdentifierCanBeKept() {
        std::string table = "row,height,tags\n";
        for (int row = 1; row <= 12; ++row) {
            table += std::to_string(row) + (row % 2 == 0 ? ",1.5,\"fern,moss\"\n" : ",0.2,oak\n");
        }
        Workbench bench;
        bench.window.openFile(written("plants.csv", table));
        giveRole(bench, 2, "Label");
        QVERIFY(bench.named<QLabel>("summary").text().endsWith("1 feature, 3 labels"));
        QVERIFY2(bench.named<QLabel>("warning").text().contains("“Keep”"),
                 qPrintable(bench.named<QLabel>("warning").text()));
        giveRole(bench, 0, "Feature");
        QVERIFY(bench.named<QLabel>("summary").text().endsWith("2 features, 3 labels"));
        QCOMPARE(imported(bench).schema.table.listColumn, "tags");
    }

    void noOutputReplacesAnInputOrAProject() {
        Workbench bench;
        const QString data = written("kept.csv", multiLabelCsv(20).toStdString());
        const QString fresh = written("fresh.csv", multiLabelCsv(5).toStdString());
        const QString model = written("kept.uai", "MARKOV 1 2 1 1 0 2 1 2");
        const QString project = toQt(scratch_.path("kept.tightrope"));
        const QString link = toQt(scratch_.path("link.csv"));
        bench.window.openFile(data);
        typeInto(bench.named<QLineEdit>("labelCount"), "-3");
        const ItemId dataset = imported(bench).id;
        trainAndOpenPredict(bench);
        bench.named<FileField>("New data").setPath(fresh);
        bench.press("predict");
        WAIT_FOR(bench.named<QPushButton>("savePredictions").isEnabled());
        saveProject(bench.window, project);
        QVERIFY(QFile::link(project, link));

        const auto refused = [&](const std::function<void()>& write, const QString& target) {
            const QString before = readText(target);
            bench.window.reportError({});
            answerFileDialog(target);
            write();
            WAIT_FOR(bench.window.messages().contains("would replace it"));
            WAIT_FOR(JobRunner::running().empty());
            QCOMPARE(readText(target), before);
        };
        for (const QString& target : {data, fresh, project, link}) {
            refused([&] { bench.press("savePredictions"); }, target);
            refused([&] { bench.window.trigger(ActionId::ExportView); }, target);
        }
        refused([&] { bench.window.saveAs(); }, fresh);
        bench.window.showItem(dataset);
        refused([&] { bench.named<QPushButton>("exportData").menu()->actions()[0]->trigger(); },
                data);
        bench.window.openFile(model);
        bench.verdict();
        refused([&] { choosePageAction(bench.window, "Export Model"); }, model);
    }

    void releasedProjectsShowPredictResumeAndSave_data() {
        QTest::addColumn<QString>("name");
        for (const std::string folder : {"projects", "samples"}) {
            std::filesystem::copy(sourceFile("tests/data/" + folder), scratch_.path(folder));
        }
        for (const QString& name :
             QDir(toQt(scratch_.path("projects"))).entryList({"*.tightrope"})) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void releasedProjectsShowPredictResumeAndSave() {
        QFETCH(QString, name);
        const std::string path = scratch_.path("projects/" + name.toStdString());
        Workbench bench;
        bench.window.openFile(toQt(path));
        const Project& project = bench.window.document().project();
        WAIT_FOR(!project.runs.empty());
        for (const ProjectRun& run : std::vector(project.runs)) {
            const ProjectDataset dataset = *project.dataset(run.dataset);
            bench.window.showRun(run.id, RunTab::Curves);
            if (name.startsWith("version-")) {
                // It samples every stored field with made-up values, so it cannot train or predict.
                QVERIFY(!bench.named<QLabel>("verdict").text().isEmpty());
                continue;
            }
            if (!run.record->finished()) {
                bench.press("startOrPause");
                WAIT_FOR(!bench.window.trainings().isActive(run.id));
                QCOMPARE(bench.window.trainings().failure(run.id), "");
                QVERIFY(project.run(run.id)->record->finished());
            }
            WAIT_FOR(!bench.named<ChartGrid>("curves").charts()[0]->plot().series.empty());
            bench.window.showRun(run.id, RunTab::Predict);
            if (bench.window.currentPage()->findChild<QPushButton*>("predict") != nullptr) {
                bench.named<FileField>("New data").setPath(fromPath(dataset.train.path));
                bench.press("predict");
                WAIT_FOR(!bench.named<ResultTable>("predictions").results().rows.empty());
            }
        }
        bench.window.save();
        WAIT_FOR(!bench.window.file().busy() && !bench.window.document().isModified());
        QVERIFY(ProjectStore(path).load() == project);
    }
};

TIGHTROPE_TEST(PeoplesFilesTest)
#include "peoples_files_test.moc"

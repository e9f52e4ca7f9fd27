#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/project/database.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/lp/linear_program.h>

#include <QDir>
#include <QMessageBox>

namespace tightrope::test {
namespace {

bool savedTo(Workbench& bench, const std::string& path) {
    bench.window.file().save(ui::toQt(path));
    return QTest::qWaitFor([&] { return !bench.window.file().busy(); }, patience) &&
           !bench.window.document().isModified();
}

void recordDigest(ui::Document& document, ItemId run, const std::string& digest) {
    document.record(run, [&](Project& project) {
        auto record = std::make_shared<RunRecord>();
        record->dataDigest = digest;
        project.run(run)->record = record;
    });
}

} // namespace

class ProjectLifeTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:

    void savesAndReopensAModelWithItsTightening() {
        const std::string path = scratch_.path("lecture.tightrope");
        Project written;
        {
            Workbench bench;
            bench.press("Frustrated triangle");
            bench.press("Tighten");
            WAIT_FOR(!bench.session().model().clusters.empty());
            QVERIFY(bench.window.isWindowModified());
            QVERIFY(savedTo(bench, path));
            written = bench.window.document().project();
        }
        Workbench bench;
        bench.window.openFile(ui::toQt(path));
        QVERIFY(bench.verdict().startsWith("Tight."));
        QVERIFY(bench.window.document().project() == written);
        QVERIFY(!bench.window.isWindowModified());
    }

    void badFilesAndFailedSavesLeaveTheProjectAsItWas() {
        Workbench bench;
        bench.press("Matching");
        QVERIFY(savedTo(bench, scratch_.path("kept.tightrope")));
        const Project before = bench.window.document().project();
        bench.window.openFile(
            ui::toQt(scratch_.write("bad.uai", "MARKOV\n1\n2\n1\n1 0\n2\n1 <b>\n")));
        WAIT_FOR(bench.window.messages().contains("bad.uai:7:"));
        bench.window.openFile(ui::toQt(scratch_.write("bad.tightrope", "not a database")));
        WAIT_FOR(bench.window.messages().contains("bad.tightrope"));
        bench.window.openFile(ui::toQt(scratch_.path("absent.uai")));
        WAIT_FOR(bench.window.messages().contains("absent.uai"));
        QVERIFY(bench.window.document().project() == before);

        bench.key(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(!savedTo(bench, scratch_.write("file", "") + "/inside.tightrope"));
        QVERIFY(bench.window.messages().startsWith("Could not save."));
        QVERIFY(bench.window.file().path().endsWith("kept.tightrope"));
        QVERIFY(ProjectStore(scratch_.path("kept.tightrope")).load() == before);
    }

    void aGlpkFailureEndsItsJobAndNothingElse() {
        Workbench bench;
        // GLPK aborts the process on a repeated entry, unless it is guarded.
        LpData repeatedEntry{.totals = {1}};
        repeatedEntry.addEntry(0, 1);
        repeatedEntry.addEntry(0, 1);
        repeatedEntry.endColumn(1);
        ui::oneOffJob(bench.window, &bench.window)
            .start(
                "Solving",
                [=](const ui::JobContext&) { const LinearProgram program(repeatedEntry); }, [] {});
        WAIT_FOR(bench.window.messages().startsWith("Solving failed. GLPK failed: "));
        bench.press("Frustrated triangle");
        bench.session().setSolvers({.relaxed = "glpk"});
        QVERIFY(bench.verdict().contains("4.500432"));
    }

    void asksBeforeDiscarding() {
        Workbench bench;
        bench.press("Matching");
        QVERIFY(!bench.window.close());
        bench.press("Cancel");
        QVERIFY(bench.window.isVisible());
        bench.window.newProject();
        QCOMPARE(bench.window.document().project().models.size(), 1);
        bench.named<QMessageBox>().button(QMessageBox::Discard)->click();
        QVERIFY(bench.window.document().project().models.empty());
        QVERIFY(bench.window.close());
    }

    void noticesAnotherHolderAndItsChanges() {
        const std::string path = scratch_.path("shared.tightrope");
        Project theirs;
        theirs.add(ProjectModel{.name = "first"});
        auto other = std::make_unique<ProjectStore>(path);
        other->save(theirs);

        Workbench bench;
        bench.window.openFile(ui::toQt(path));
        WAIT_FOR(bench.window.messages().contains("holds this project"));
        theirs.add(ProjectModel{.name = "second"});
        other->save(theirs);
        other.reset();
        WAIT_FOR((bench.window.file().checkOwnership(),
                  bench.window.messages().contains("has changed")));
        bench.press("Reload");
        WAIT_FOR(bench.window.document().project() == theirs);
    }

    void recoversWhatACrashLeftBehind() {
        const QDir folder(ui::Recovery::folder());
        const QString left = folder.filePath("left.tightrope");
        Project unsaved;
        {
            Workbench bench;
            bench.press("Matching");
            unsaved = bench.window.document().project();
            WAIT_FOR(!QDir(folder.path()).entryList({"*.origin"}).isEmpty());
            QVERIFY(ui::Recovery::abandoned().empty());
            // A copy has no living owner, as after a crash.
            QVERIFY(QFile::copy(
                folder.filePath(QDir(folder.path()).entryList({"*.tightrope"}).at(0)), left));
        }
        WAIT_FOR(QDir(folder.path()).entryList({"*.tightrope"}).size() == 1);
        Workbench bench;
        bench.window.offerRecovery();
        bench.press("Recover");
        WAIT_FOR(bench.window.document().project() == unsaved);
        QVERIFY(bench.window.isWindowModified());
        QVERIFY(savedTo(bench, scratch_.path("recovered.tightrope")));
        WAIT_FOR(QDir(folder.path()).entryList({"*.tightrope"}).isEmpty());
    }

    void changesSayWhatHappenedToWhichItem() {
        using enum ui::ChangeEvent::Kind;
        ui::Document document;
        std::vector<std::tuple<ui::ChangeEvent::Kind, ItemId, bool>> heard;
        connect(&document, &ui::Document::changed, this, [&](const ui::ChangeEvent& event) {
            heard.emplace_back(event.kind, event.item,
                               nameOf(document.project(), event.item) != nullptr);
        });
        const ItemId data = document.add("Add", ProjectDataset{.synthetic = "planted-clique"});
        const ItemId run = document.add("Add", ProjectRun{.dataset = data});
        document.rename(run, "renamed");
        recordDigest(document, run, "abc");
        document.remove(data);
        document.undoStack().undo();
        const decltype(heard) expected{{Added, data, true},
                                       {Added, run, true},
                                       {Renamed, run, true},
                                       {Recorded, run, true},
                                       {AboutToBeRemoved, data, true},
                                       {AboutToBeRemoved, run, true},
                                       {Removed, data, false},
                                       {Removed, run, false},
                                       {Added, data, true},
                                       {Added, run, true}};
        QVERIFY(heard == expected);
    }

    void undoForgetsWhatItCannotAfford() {
        ui::Document document(nullptr, 20'000);
        const auto withScore = [](double score) {
            auto graph = std::make_shared<FactorGraph>();
            graph->addFactor(std::array{graph->addVariable(1000)}, std::vector(1000, score));
            return graph;
        };
        const ItemId model = document.add("Add", ProjectModel{.graph = withScore(0)});
        for (int step = 1; step <= 5; ++step) {
            document.edit("Edit", model,
                          [&](Project& project) { project.model(model)->graph = withScore(step); });
        }
        const auto score = [&] { return document.project().model(model)->graph->scores(0)[0]; };
        QUndoStack& undo = document.undoStack();
        undo.undo();
        undo.undo();
        WAIT_FOR(!undo.canUndo());
        QCOMPARE(score(), 3.0);
        QVERIFY(document.isModified());
        undo.setIndex(undo.count());
        QCOMPARE(score(), 5.0);
    }

    void progressWaitsForAReaderOfTheFile() {
        ui::Document document;
        ui::ProjectFile file(document);
        const QSignalSpy failures(&file, &ui::ProjectFile::failed);
        const std::string path = scratch_.path("read.tightrope");
        const ItemId data = document.add("Add", ProjectDataset{.synthetic = "planted-clique"});
        const ItemId run = document.add("Add", ProjectRun{.dataset = data});
        file.save(ui::toQt(path));
        WAIT_FOR(!file.busy());
        {
            Database reader(path, path, Database::Purpose::Reading);
            reader.execute("BEGIN; SELECT count(*) FROM sqlite_master");
            recordDigest(document, run, "abc");
            WAIT_FOR(file.busy());
            WAIT_FOR(!file.busy());
            QVERIFY(document.hasUnsavedRecords());
        }
        WAIT_FOR(!document.hasUnsavedRecords());
        QVERIFY(failures.isEmpty());
        QCOMPARE(ProjectStore(path).load().run(run)->record->dataDigest, "abc");
    }

    void aProjectThatCannotBeOpenedSaysWhy() {
        Workbench bench;
        const std::string folders = QString(200, 'a').append('/').repeated(3).toStdString();
        const std::string path = scratch_.write(folders + "far.tightrope", "");
        std::filesystem::copy(sourceFile("tests/data/projects/paused-1.tightrope"), path,
                              std::filesystem::copy_options::overwrite_existing);
        bench.window.openFile(ui::toQt(path));
        WAIT_FOR(bench.window.messages().startsWith("Could not open the project."));
        QVERIFY2(bench.window.messages().contains("shorter"), qPrintable(bench.window.messages()));
    }

    void progressReachesTheFileButEditsWaitForSave() {
        ui::Document document;
        ui::ProjectFile file(document);
        const std::string path = scratch_.path("training.tightrope");
        file.save(ui::toQt(path));
        WAIT_FOR(!file.busy());
        document.add("Add", ProjectModel{.name = "draft"});
        const ItemId data =
            document.add("Add", ProjectDataset{.name = "data", .synthetic = "planted-clique"});
        const ItemId run = document.add("Add", ProjectRun{.name = "run", .dataset = data});
        document.rename(run, "renamed");
        recordDigest(document, run, "abc");
        WAIT_FOR(!document.hasUnsavedRecords());
        const Project stored = ProjectStore(path).load();
        QVERIFY(stored.models.empty());
        QCOMPARE(stored.run(run)->record->dataDigest, "abc");

        document.undoStack().undo();
        QCOMPARE(document.project().run(run)->name, "run");
        QCOMPARE(document.project().run(run)->record->dataDigest, "abc");
        document.remove(data);
        QVERIFY(document.project().runs.empty());
        document.undoStack().undo();
        QCOMPARE(document.project().run(run)->record->dataDigest, "abc");
    }
};

TIGHTROPE_TEST(ProjectLifeTest)

} // namespace tightrope::test

#include "project_life_test.moc"

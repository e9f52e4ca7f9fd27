#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/project_edits.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/run_results.h>
#include <tightrope/experiment/run/train.h>

using namespace tightrope;
using namespace tightrope::test;

class RunResultsTest : public QObject {
    Q_OBJECT

    static Project trainedOn(const std::string& synthetic, const RunSpec& spec) {
        Project project;
        const ItemId dataset = project.add(ProjectDataset{.name = "data", .synthetic = synthetic});
        const RunRecord record = train({.spec = spec}, loadRunData(project.datasets[0], spec));
        project.add(ProjectRun{.dataset = dataset, .record = std::make_shared<RunRecord>(record)});
        return project;
    }

private slots:
    void predictionsGiveTheSameFileAfterBeingStored() {
        for (const auto& [synthetic, trainer] : {std::pair("multi-label:3:2", "bcfw"),
                                                 {"planted-clique", "bcfw"},
                                                 {"trees", "max-random"}}) {
            const Project project =
                trainedOn(synthetic, {.trainer = trainer, .passes = 2, .examples = 10});
            const ProjectRun& run = project.runs[0];
            const NewData wanted{project.datasets[0].source(), 7, 3};
            const LoadedData loaded = loadNewData(project, run, wanted);
            const ScoredPredictions made = predict(*run.record, loaded.data);
            const SavedPredictions saved = SavedPredictions::decode(
                SavedPredictions::of(originOf(*run.record, wanted, loaded), loaded.data, made)
                    .encode());
            const LoadedData again = loadAgain(project, run, saved.origin);
            QCOMPARE(formatPredictions(again, withAnswers(*run.record, again.data, saved.examples)),
                     formatPredictions(loaded, made));
        }
    }

    void answersThatDoNotFitAreRefused() {
        const Project project = trainedOn("multi-label:3:2", {.passes = 2, .examples = 10});
        const RunRecord& record = *project.runs[0].record;
        const Dataset data =
            loadNewData(project, project.runs[0], {project.datasets[0].source(), 1}).data;
        for (const Assignment& labels :
             {Assignment{0, 1}, Assignment{0, 1, 2}, Assignment{0, -1, 0}}) {
            QVERIFY_THROWS_EXCEPTION(Error, withAnswers(record, data, {{.labels = labels}}));
        }
        QVERIFY_THROWS_EXCEPTION(Error, withAnswers(record, data, {}));
        const std::string bytes = SavedPredictions::of({}, data, predict(record, data)).encode();
        QVERIFY_THROWS_EXCEPTION(Error,
                                 SavedPredictions::decode(bytes.substr(0, bytes.size() / 2)));
        QVERIFY_THROWS_EXCEPTION(Error, SavedCertificate::decode(bytes));
    }

    void aCertificateSurvivesUndoAndOtherWriters() {
        const Project before = trainedOn("multi-label:3:2", {.passes = 2, .examples = 10});
        Project project = before;
        const ItemId run = project.runs[0].id;
        const Dataset data =
            loadNewData(project, project.runs[0], {project.datasets[0].source(), 50}).data;
        const Certificate made = certify(*project.runs[0].record, data);
        project.runs[0].results[SavedCertificate::name] =
            std::make_shared<std::string>(SavedCertificate{{}, made}.encode());
        QVERIFY(project != before);
        QVERIFY(withItemsOf(project, before, std::array{run}) == project);
        QVERIFY(withProgressOf(before, project) == project);

        const Scratch folder;
        ProjectStore(folder.path("p.tightrope")).save(project);
        {
            ProjectStore other(folder.path("p.tightrope"));
            Project outline =
                loadForWriting(other, [](const Project&) { return std::vector<ItemId>(); });
            QVERIFY(outline.runs[0].results.empty());
            outline.runs[0].name = "renamed";
            other.save(outline);
        }
        const Project reopened = ProjectStore(folder.path("p.tightrope")).load();
        const BoundReport bound =
            SavedCertificate::decode(*reopened.runs[0].results.at(SavedCertificate::name))
                .certificate.bound;
        QCOMPARE(bound.value, made.bound.value);
        QCOMPARE(bound.standing(), made.bound.standing());
        QCOMPARE(bound.conditions.size(), made.bound.conditions.size());
        QCOMPARE(bound.inputs.back().label, made.bound.inputs.back().label);
    }
};

TIGHTROPE_TEST(RunResultsTest)
#include "run_results_test.moc"

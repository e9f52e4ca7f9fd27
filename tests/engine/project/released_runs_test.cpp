#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/run_results.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/train.h>

namespace tightrope::test {

/// Weights mean something only with the features that they were trained on, and a run's blobs are
/// opaque to the store. So runs saved by each released format must still work, and not just open.
class ReleasedRunsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Project project_;

    RunData dataOf(const ProjectRun& run) const {
        return loadRunData(*project_.dataset(run.dataset), run.record->spec);
    }

    Project sample(const std::string& kind) const {
        QFETCH_GLOBAL(const int, format);
        const std::string name = kind + '-' + std::to_string(format) + ".tightrope";
        return ProjectStore(scratch_.path("projects/" + name)).load();
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<int>("format");
        QTest::addColumn<int>("runs");
        QTest::addColumn<int>("runsWithResults");
        QTest::newRow("format 1") << 1 << 10 << 0;
        QTest::newRow("format 2") << 2 << 12 << 1;
    }

    void initTestCase() {
        for (const std::string folder : {"projects", "samples"}) {
            std::filesystem::copy(sourceFile("tests/data/" + folder), scratch_.path(folder));
        }
    }

    void init() {
        QFETCH_GLOBAL(const int, runs);
        project_ = sample("trained");
        QCOMPARE(std::ssize(project_.runs), runs);
    }

    void theirWeightsGiveTheStoredFigures() {
        for (const ProjectRun& run : std::span(project_.runs).first(project_.runs.size() - 1)) {
            const Checkpoint& last = run.record->checkpoints.back();
            const PreparedRun prepared(*run.record, dataOf(run));
            Measurement measurement(prepared, *last.weights, Measurement::Extent::Whole);
            QVERIFY(measurement.measure(Depth::Full, {}));
            for (const char* name : {"primal", "train.hamming"}) {
                VERIFY_NEAR(measurement.figures().at(name), last.figures.at(name), 1e-9);
            }
        }
    }

    void theyKeepUniformCostsAndNoConstraints() {
        for (const ProjectRun& run : project_.runs) {
            QCOMPARE(run.record->spec.costs, "uniform");
            QCOMPARE(run.record->spec.constraints, "none");
        }
    }

    void theyLabelAndRecogniseTheirTrainingData() {
        for (const ProjectRun& run : std::span(project_.runs).first(5)) {
            const RunData data = dataOf(run);
            const Predictions predictions = predict(*run.record, *data.train);
            if (run.record->spec.structure == "parse") {
                QVERIFY(std::ranges::equal(predictions.examples, data.train->examples, {},
                                           &Prediction::heads, &Example::heads));
            } else {
                QVERIFY(predictions.examples.front().labels == data.train->examples.front().labels);
                QVERIFY(!certify(*run.record, *data.train).bound.guarantee());
            }
        }
    }

    void theirSavedResultsAreWhatTheyGiveToday() {
        QFETCH_GLOBAL(const int, runsWithResults);
        std::vector runs = project_.runs;
        std::erase_if(runs, [](const ProjectRun& run) { return run.results.empty(); });
        QCOMPARE(std::ssize(runs), runsWithResults);
        for (const ProjectRun& run : runs) {
            const auto saved = SavedPredictions::decode(*run.results.at(SavedPredictions::name));
            const Dataset data = loadAgain(project_, run, saved.origin).data;
            QVERIFY(std::ranges::equal(saved.examples, predict(*run.record, data).examples, {},
                                       &Prediction::labels, &Prediction::labels));
            const auto kept = SavedCertificate::decode(*run.results.at(SavedCertificate::name));
            const BoundReport bound =
                certify(*run.record, loadAgain(project_, run, kept.origin).data).bound;
            QVERIFY(kept.certificate.bound.guarantee() && bound.guarantee());
            VERIFY_NEAR(kept.certificate.bound.value, bound.value, 1e-9);
        }
    }

    void oneThatNeverTookAStepStarts() {
        const ProjectRun& run = project_.runs.back();
        const RunRecord resumed = train(*run.record, dataOf(run));
        const RunRecord unbroken = train({.spec = run.record->spec}, dataOf(run));
        QVERIFY(resumed.finished());
        QVERIFY(*resumed.checkpoints.back().weights == *unbroken.checkpoints.back().weights);
    }

    void eachTrainerResumesToWhereAnUnbrokenRunEnds() {
        const Project paused = sample("paused");
        QCOMPARE(paused.runs.size(), 3U);
        for (const ProjectRun& run : paused.runs) {
            RunRecord record = *run.record;
            const double stoppedAt = record.checkpoints.back().figures.at("passes");
            QVERIFY(stoppedAt > 10 && !record.finished());
            record.spec.passes = static_cast<int>(stoppedAt) + 5;
            const RunData data = loadRunData(*paused.dataset(run.dataset), record.spec);
            const RunRecord resumed = train(record, data);
            const RunRecord unbroken = train({.spec = record.spec}, data);
            QVERIFY(resumed.finished());
            QVERIFY(resumed.checkpoints.front().weights == record.checkpoints.front().weights);
            const std::vector<double>& weights = *resumed.checkpoints.back().weights;
            QVERIFY(weights != *record.checkpoints.back().weights);
            for (std::size_t index = 0; index < weights.size(); ++index) {
                VERIFY_NEAR(weights[index], unbroken.checkpoints.back().weights->at(index), 1e-9);
            }
        }
    }
};

TIGHTROPE_TEST(ReleasedRunsTest)

} // namespace tightrope::test

#include "released_runs_test.moc"

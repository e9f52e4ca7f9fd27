#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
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

private slots:
    void initTestCase() {
        for (const std::string folder : {"projects", "samples"}) {
            std::filesystem::copy(sourceFile("tests/data/" + folder), scratch_.path(folder));
        }
        project_ = ProjectStore(scratch_.path("projects/trained-1.tightrope")).load();
        QCOMPARE(project_.runs.size(), 10U);
    }

    void theirWeightsGiveTheStoredFigures() {
        for (const ProjectRun& run : std::span(project_.runs).first(9)) {
            const Checkpoint& last = run.record->checkpoints.back();
            const PreparedRun prepared(*run.record, dataOf(run));
            Measurement measurement(prepared, *last.weights, Measurement::Extent::Whole);
            QVERIFY(measurement.measure(Depth::Full, {}));
            for (const char* name : {"primal", "train.hamming"}) {
                VERIFY_NEAR(measurement.figures().at(name), last.figures.at(name), 1e-9);
            }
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

    void oneThatNeverTookAStepStarts() {
        const ProjectRun& run = project_.runs.back();
        const RunRecord resumed = train(*run.record, dataOf(run));
        const RunRecord unbroken = train({.spec = run.record->spec}, dataOf(run));
        QVERIFY(resumed.finished());
        QVERIFY(*resumed.checkpoints.back().weights == *unbroken.checkpoints.back().weights);
    }

    void eachTrainerResumesToWhereAnUnbrokenRunEnds() {
        const Project paused = ProjectStore(scratch_.path("projects/paused-1.tightrope")).load();
        QCOMPARE(paused.runs.size(), 3U);
        for (const ProjectRun& run : paused.runs) {
            RunRecord record = *run.record;
            const double stoppedAt = record.checkpoints.back().figures.at("passes");
            QVERIFY(stoppedAt > 100 && !record.finished());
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

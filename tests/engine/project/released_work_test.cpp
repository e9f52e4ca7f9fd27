#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/model_results.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/tuning/tuning.h>

namespace tightrope::test {

/// Scenarios, a model's results, costs and tuning, as format 2 saved them, and a default that
/// changed.
class ReleasedWorkTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Project project_;

    const RunRecord& record(int run) const { return *project_.runs.at(run).record; }
    RunData dataOf(int run) const {
        return loadRunData(*project_.dataset(project_.runs.at(run).dataset), record(run).spec);
    }

private slots:
    void initTestCase() {
        for (const std::string folder : {"projects", "samples"}) {
            std::filesystem::copy(sourceFile("tests/data/" + folder), scratch_.path(folder));
        }
        project_ = ProjectStore(scratch_.path("projects/worked-2.tightrope")).load();
    }

    void aModelKeepsItsCasesAndResults() {
        const ProjectModel& model = project_.models.at(0);
        QCOMPARE(variablesOnTrial(model), std::vector{0});
        QCOMPARE(chosenModel(project_, "", "", "x2 on").graph->clampedState(2), std::optional(1));
        const Problem problem = compile(*model.graph);
        VERIFY_NEAR(SavedAnswer::in(model, problem).value().analysis.exact->value, 2.3, 1e-12);
        QCOMPARE(SavedBest::in(model, problem).value().best.assignments.size(), 3U);
        QCOMPARE(SavedSweep::in(model).value().points.size(), 5U);
    }

    void weightsTrainedWithCostsGiveTheStoredFigures() {
        for (const int run : {0, 1}) {
            const Checkpoint& last = record(run).checkpoints.back();
            const PreparedRun prepared(record(run), dataOf(run));
            Measurement measurement(prepared, *last.weights, Measurement::Extent::Whole);
            QVERIFY(measurement.measure(Depth::Full, {}));
            VERIFY_NEAR(measurement.figures().at("primal"), last.figures.at("primal"), 1e-9);
        }
        QVERIFY(tuningOf(record(1)).value().finished);
    }

    void theProximalTrainerResumesToWhereAnUnbrokenRunEnds() {
        RunRecord paused = record(2);
        QVERIFY(paused.started() && !paused.finished());
        paused.spec.passes = static_cast<int>(paused.checkpoints.back().figures.at("passes")) + 5;
        const RunRecord resumed = train(paused, dataOf(2));
        const RunRecord unbroken = train({.spec = paused.spec}, dataOf(2));
        const double primal = unbroken.checkpoints.back().figures.at("primal");
        VERIFY_NEAR(resumed.checkpoints.back().figures.at("primal"), primal, 1e-6 * primal);
    }

    void tuningResumesWithTheScoresThatItHad() {
        const Tuning before = tuningOf(record(3)).value();
        QVERIFY(!before.finished && before.progress().first > 0);
        const RunRecord resumed = train(record(3), dataOf(3));
        QVERIFY(resumed.finished());
        QCOMPARE(tuningOf(resumed).value().trials[0].scores[0], before.trials[0].scores[0]);
    }

    void aHalfDoneExperimentKeepsOneDefaultLambda() {
        const Project old = ProjectStore(scratch_.path("projects/half-done-1.tightrope")).load();
        QVERIFY(old.runs.front().record->started() && !old.runs.back().record->started());
        for (const ProjectRun& run : old.runs) {
            QCOMPARE(run.record->spec.lambda, std::optional(0.1));
        }
    }

    void anExtendedExperimentKeepsItsValues() {
        QCOMPARE(project_.experiments.at(0).spec.sweeps.at(0).values.size(), 3U);
    }
};

TIGHTROPE_TEST(ReleasedWorkTest)

} // namespace tightrope::test

#include "released_work_test.moc"

#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/confidence.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/run_bounds.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/experiment/sweep/run_queue.h>
#include <tightrope/structured/synthetic.h>

namespace tightrope::test {

class GuaranteesTest : public QObject {
    Q_OBJECT

    /// Rows as if read from a file, each written `copies` times.
    static std::shared_ptr<Dataset> rows(int count, std::uint64_t sample, int copies = 1) {
        const auto drawn = generateData("multi-label:3:2", {count, 0, nullptr, sample}).test;
        auto data = std::make_shared<Dataset>(*drawn);
        data->recipe = nullptr;
        for (int copy = 1; copy < copies; ++copy) {
            std::ranges::copy(drawn->examples, std::back_inserter(data->examples));
        }
        return data;
    }

    static BoundReport lastBound(const RunRecord& record, std::string_view name) {
        const auto reports = boundsAt(record, static_cast<int>(record.checkpoints.size()) - 1);
        const auto found = std::ranges::find(reports, name, &BoundReport::name);
        return found != reports.end() ? *found : throw Error("no such bound");
    }

    static double inputOf(const BoundReport& report, std::string_view name) {
        return std::ranges::find(report.inputs, name, &BoundTerm::name)->value;
    }

    /// Without edges every distance is 0, so the held-out bound has a closed form.
    static RunSpec unjoined() { return {.structure = "none", .scale = "unit", .lambda = 0.1}; }
    static double boundAtZero(double shares, double examples) {
        return 1 - std::pow(0.05 / shares, 1 / examples);
    }

    static RunRecord trainQuietly(RunRecord record, const RunData& data,
                                  const RunControl& control = {}) {
        return train(std::move(record), data, control, {.curves = false});
    }

    /// As format 1 held it.
    static RunRecord asReleased(RunRecord record) {
        record.blobs.erase(blob::otherInputs);
        record.looks = 0;
        for (const char* name : {"distinct_examples", "largest_scope"}) {
            record.facts.erase(name);
        }
        for (Checkpoint& checkpoint : record.checkpoints) {
            std::erase_if(checkpoint.figures,
                          [](const auto& entry) { return entry.first.starts_with("distinct."); });
            checkpoint.state.look = 0;
        }
        upgradeReleasedRun(record, 1);
        return record;
    }

private slots:
    void copiesAddNoEvidence() {
        const RunRecord record = trainQuietly({unjoined()}, {rows(20, 1, 50), rows(20, 2, 50)});
        VERIFY_NEAR(lastBound(record, "held-out").value, boundAtZero(30, 20), 1e-9);
        for (const char* name : {"corollary-1", "risk", "rounding", "theorem-1-ramp"}) {
            QCOMPARE(inputOf(lastBound(record, name), "examples"), 20.0);
        }
        const Certificate certificate = certify(record, *rows(10, 3, 100));
        VERIFY_NEAR(certificate.bound.value, boundAtZero(1, 10), 1e-9);
        QVERIFY(certificate.bound.guarantee() && !certificate.bound.remark.empty());

        const auto heavy = rows(10, 3);
        std::ranges::for_each(heavy->examples, [](Example& example) { example.weight = 100; });
        VERIFY_NEAR(certify(record, *heavy).bound.value, boundAtZero(1, 10), 1e-9);
    }

    void theBoundOnAllRowsStandsWhereItIsLarger() {
        const RunRecord record = trainQuietly({unjoined()}, {rows(20, 1)});
        const auto mixed = rows(100, 2);
        mixed->examples.resize(400, rows(20, 1)->examples.front());
        const BoundReport bound = certify(record, *mixed).bound;
        VERIFY_NEAR(bound.value, klInverse(0.75, std::log(20) / 400), 1e-9);
        QVERIFY(!bound.guarantee());
    }

    void unplannedLooksShareOnePartOfDelta() {
        const RunData data{rows(40, 1), rows(100, 2)};
        for (const int checkpoints : {1, 30}) {
            RunRecord record{unjoined()};
            record.spec.checkpoints = checkpoints;
            for (const int look : {1, 2, 3}) {
                // A deadline that has passed still leaves a moment to measure.
                record = trainQuietly(record, data, RunControl().within(0));
                const BoundReport bound = lastBound(record, "held-out");
                VERIFY_NEAR(bound.value, boundAtZero((checkpoints + 1) * look * (look + 1), 100),
                            1e-9);
                QVERIFY(bound.guarantee());
                QVERIFY(!certify(record, *data.test).bound.guarantee());
            }
            record = trainQuietly(record, data);
            VERIFY_NEAR(lastBound(record, "held-out").value,
                        boundAtZero(checkpoints == 1 ? 2 : 30, 100), 1e-9);
            QVERIFY(certify(record, *data.test).bound.guarantee());
        }
    }

    void aSweepUsesUpItsHeldOutData() {
        ImportedData imported{.entry = {.name = "labels", .synthetic = "multi-label:3:2"}};
        ExperimentSpec spec{.base = unjoined(), .sweeps = {parseSweep("lambda", "0.1,1,10")}};
        spec.base.examples = 50;
        imported.data = loadRunData(imported.entry, spec.base);
        Project project;
        findOrAddExperiment(project, imported, spec);
        runQueue(
            Project(project), unfinishedRuns(project), {},
            {.onSave = [&](ItemId run, const auto& record) { project.run(run)->record = record; }});
        const ProjectRun best = project.runs.front();
        VERIFY_NEAR(lastBound(*best.record, "held-out").value, boundAtZero(30 * 3, 50), 1e-9);
        QCOMPARE(inputOf(lastBound(*best.record, "corollary-1"), "runs"), 3.0);

        Dataset reordered = *imported.data.test;
        std::ranges::reverse(reordered.examples);
        QVERIFY(!certify(*best.record, reordered).bound.guarantee());
        VERIFY_NEAR(certify(project, best.id, *rows(50, 7)).bound.value, boundAtZero(1, 50), 1e-9);

        const RunRecord refit =
            trainQuietly(withHistory(project, {spec.base}, imported.data), imported.data);
        QVERIFY(!lastBound(refit, "held-out").guarantee());
        QCOMPARE(inputOf(lastBound(refit, "corollary-1"), "runs"), 3.0);
        QVERIFY(!certify(refit, reordered).bound.guarantee());
        const RunData untested{imported.data.train};
        const ItemId alone = project.add(ProjectRun{
            .dataset = best.dataset,
            .record = std::make_shared<const RunRecord>(trainQuietly({spec.base}, untested))});
        QVERIFY(!certify(project, alone, reordered).bound.guarantee());
    }

    void aSweepOfTheHeldOutShareUsesUpEveryShare() {
        const RunData data{rows(60, 1)};
        Project project;
        const ItemId dataset = project.add(ProjectDataset());
        addExperiment(project, dataset,
                      {.base = unjoined(), .sweeps = {parseSweep("holdout", "0,0.5")}});
        for (ProjectRun& run : project.runs) {
            run.record = std::make_shared<const RunRecord>(trainQuietly(*run.record, data));
        }
        const ItemId other =
            project.add(ProjectRun{.dataset = dataset,
                                   .record = std::make_shared<const RunRecord>(
                                       trainQuietly({unjoined()}, {rows(20, 2)}))});
        QCOMPARE(inputOf(certify(project, other, *data.train).bound, "seen-share"), 0.5);
    }

    void aHalfIsVacuousOnBinaryPairwiseModels() {
        const RunRecord record = trainQuietly({{.lambda = 0.1}}, {rows(20, 1), rows(8, 2)});
        const BoundReport bound = lastBound(record, "held-out");
        QVERIFY(bound.value > 0.5 && bound.value < 1 && bound.vacuous());
        QVERIFY(*boundWithExamples(bound, *examplesNeeded(bound)) < 0.5);
        QCOMPARE(lastBound(record, "risk").vacuousFrom, 1.0);
        QVERIFY(certify(record, *rows(3, 3)).bound.vacuous());

        auto graph = std::make_shared<FactorGraph>();
        for (int variable = 0; variable < 3; ++variable) {
            graph->addVariable(2);
        }
        graph->addFactor({0, 1, 2}, {1, 0, 0, 1, 0, 1, 1, 0});
        const RunData triples = generateData("drawn-graph", {.examples = 8, .graph = graph});
        QCOMPARE(lastBound(trainQuietly({}, triples), "held-out").vacuousFrom, 1.0);
    }

    void theCataloguesAgree() {
        QCOMPARE(boundCatalogue().back().name, "anytime"); // Only a certificate has it.
        QVERIFY(std::ranges::equal(runBounds(), boundCatalogue().first(boundCatalogue().size() - 1),
                                   {}, &RunBound::name, &BoundEntry::name));
        for (const FigureInfo& info : figureCatalogue()) {
            QVERIFY2(&infoOf(info.id) == &info && findFigure(info.name) == &info,
                     std::string(info.name).c_str());
        }
        QCOMPARE(FigureKey(Split::Test, FigureId::DistanceUpper).distinct().name(),
                 "distinct.test.distance_upper");
    }

    void noBoundLacksATerm() {
        const RunRecord whole = trainQuietly({unjoined()}, {rows(20, 1), rows(20, 2)});
        for (const auto& [term, bound] : {std::pair{"feature_bound", "corollary-1"},
                                          {"distinct_examples", "covering"},
                                          {"distinct.mean_hinge", "corollary-1"},
                                          {"test.seen_share", "held-out"}}) {
            RunRecord record = whole;
            QVERIFY(lastBound(record, bound).guarantee());
            record.facts.erase(term);
            record.checkpoints.back().figures.erase(term);
            VERIFY_REFUSED(lastBound(record, bound), "0", "no such bound");
        }
    }

    void missingAndShuffledLabelsVoidWhatTheyMust() {
        const auto partly = rows(20, 1);
        partly->examples[3].labels[1] = unknownLabel;
        const RunRecord record = trainQuietly({unjoined()}, {partly, rows(20, 2)});
        QVERIFY(!lastBound(record, "risk").guarantee());
        QVERIFY(lastBound(record, "corollary-1").guarantee() &&
                lastBound(record, "held-out").guarantee());
        RunSpec shuffled = unjoined();
        shuffled.shuffleLabels = true;
        QVERIFY(!lastBound(trainQuietly({shuffled}, {rows(20, 1)}), "covering").guarantee());
    }

    void releasedRunsFollowTheSameRules() {
        const RunData data{rows(20, 1, 5), rows(20, 2, 5)};
        const RunRecord today = trainQuietly({unjoined()}, data);
        const RunRecord released = asReleased(today);
        VERIFY_NEAR(lastBound(released, "corollary-1").value, lastBound(today, "corollary-1").value,
                    1e-9);
        QVERIFY(!lastBound(released, "held-out").guarantee());
        const BoundReport recounted = lastBound(train(released, data), "held-out");
        VERIFY_NEAR(recounted.value, boundAtZero(30, 20), 1e-9);
        QVERIFY(recounted.guarantee());

        const RunRecord stopped =
            asReleased(trainQuietly({unjoined()}, data, RunControl().within(0)));
        QVERIFY(!certify(stopped, *data.test).bound.guarantee());
        const RunRecord again = trainQuietly(stopped, data, RunControl().within(0));
        QCOMPARE(inputOf(lastBound(again, "held-out"), "look"), 2.0);
    }
};

TIGHTROPE_TEST(GuaranteesTest)

} // namespace tightrope::test

#include "guarantees_test.moc"

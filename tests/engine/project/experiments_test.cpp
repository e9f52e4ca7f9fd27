#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/sweep/results.h>
#include <tightrope/experiment/sweep/shards.h>
#include <tightrope/experiment/sweep/stored_queue.h>

#include <fmt/format.h>

namespace tightrope::test {

class ExperimentsTest : public QObject {
    Q_OBJECT
    Scratch scratch_;
    Project planned_;
    Project done_;
    ItemId experiment_ = 0;
    QueueProgress last_;

private slots:
    void initTestCase() {
        const ExperimentSpec spec{.base = {.passes = 3, .examples = 12, .checkpoints = 2},
                                  .sweeps = {parseSweep("lambda", "0.1, 1")},
                                  .seeds = 3,
                                  .shuffledControl = true};
        experiment_ =
            addExperiment(planned_, planned_.add(ProjectDataset{.synthetic = "multi-label"}), spec);
        done_ = planned_;
        ProjectStore store(scratch_.path("a.tightrope"));
        QVERIFY(runAndStore(done_, store, unfinishedRuns(done_), {.threads = 3},
                            [&](const QueueProgress& progress) { last_ = progress; })
                    .empty());
    }

    void thePlanCoversEveryCombination() {
        const auto runs = planRuns({.base = {.seed = 5},
                                    .sweeps = {{"lambda", {"1", "2"}}, {"passes", {"3", "4", "5"}}},
                                    .seeds = 2,
                                    .folds = 3,
                                    .shuffledControl = true});
        std::set<std::string> distinct;
        for (const PlannedRun& run : runs) {
            distinct.insert(fmt::format("{} {} {} {}/{} {}", *run.spec.lambda, *run.spec.passes,
                                        run.spec.seed, run.spec.fold, run.spec.folds,
                                        run.spec.shuffleLabels));
        }
        QCOMPARE(runs.size(), 72U);
        QCOMPARE(distinct.size(), 72U);
        QVERIFY(distinct.contains("2 5 6 2/3 true"));
        VERIFY_REFUSED(parseSweep("lambda", "1 x"), "0:", "lambda");
        VERIFY_REFUSED(parseSweep("lambda", "1 1.0"), "0:", "twice");
        VERIFY_REFUSED(parseSweep("seed", "1 2"), "0:", "cannot be swept");
        VERIFY_REFUSED(planRuns({.seeds = 2'000'000'000, .folds = 9}), "0:", "limit");
    }

    void theQueueGivesWhatTrainingAloneGives() {
        QVERIFY(unfinishedRuns(done_).empty());
        QCOMPARE(last_.finished, 12);
        QCOMPARE(last_.secondsLeft, 0.0);
        QVERIFY(ProjectStore(scratch_.path("a.tightrope")).load() == done_);
        const RunRecord& start = *planned_.runs[7].record;
        const RunRecord alone = train(start, loadRunData(planned_.datasets[0], start.spec));
        QVERIFY(*alone.checkpoints.back().weights ==
                *done_.runs[7].record->checkpoints.back().weights);
    }

    void aRunThatFailsLeavesTheOthers() {
        Project project = planned_;
        project.runs[0].dataset = project.add(ProjectDataset{.train = {"/nowhere.arff", "0"}});
        const auto failures =
            runQueue(project, {project.runs[0].id, project.runs[1].id}, {.threads = 1},
                     {.onProgress = [&](const QueueProgress& progress) { last_ = progress; }});
        QCOMPARE(failures.size(), 1U);
        QVERIFY(failures[0].cause.find("missing") != std::string::npos);
        QCOMPARE(last_.finished, 1);
    }

    void aSaveThatFailsEndsTheQueue() {
        int saves = 0;
        const QueueHooks hooks{.onSave = [&](ItemId, const auto&) {
            ++saves;
            throw Error("the disk is full");
        }};
        VERIFY_REFUSED(runQueue(planned_, unfinishedRuns(planned_), {.threads = 2}, hooks),
                       "0:", "full");
        QCOMPARE(saves, 1);
    }

    void summariesShareDeltaAmongAllRuns() {
        const ExperimentResults results = experimentResults(done_, experiment_);
        QCOMPARE(results.groups.size(), 4U);
        const auto column =
            std::ranges::find(results.columns, "bound.held-out", &ResultColumn::name) -
            results.columns.begin();
        QVERIFY(column < std::ssize(results.columns));
        std::vector<double> values;
        for (const int run : {1, 5, 9}) {
            const RunRecord& record = *done_.runs[run].record;
            const auto valueAmong = [&](int runs) {
                const auto bounds = boundsAt(record, *record.lastMeasured(), runs);
                return std::ranges::find(bounds, "held-out", &BoundReport::name)->value;
            };
            QVERIFY(valueAmong(24) > valueAmong(12) && valueAmong(12) == valueAmong(1));
            QCOMPARE(results.rows[run].values[column], valueAmong(12));
            values.push_back(*figure(record.checkpoints.back().figures, "test.hamming"));
        }
        const Spread& error = results.groups[1].spreads[0];
        const double mean = (values[0] + values[1] + values[2]) / 3;
        QCOMPARE(results.columns[0].name, "test.hamming");
        VERIFY_NEAR(error.mean, mean, 1e-12);
        VERIFY_NEAR(*error.deviation,
                    std::hypot(values[0] - mean, values[1] - mean, values[2] - mean) / std::sqrt(2),
                    1e-12);
        QVERIFY(summaryCsv(results).find(fmt::format("\n1,real,test.hamming,3,{},", error.mean)) !=
                std::string::npos);
        QCOMPARE(std::ranges::count(runsCsv(results), '\n'), 13);
        QCOMPARE(experimentResults(planned_, experiment_).columns.size(), 0U);
    }

    void shardsShareOutEveryRunOnce() {
        for (const int first : {0, 1}) {
            std::vector<ItemId> all;
            for (int shard = first; shard < first + 5; ++shard) {
                const auto runs = runsOfShard(planned_, fmt::format("{}/5", shard));
                QVERIFY(runs.size() == 2 || runs.size() == 3);
                all.insert(all.end(), runs.begin(), runs.end());
            }
            std::ranges::sort(all);
            QCOMPARE(all, unfinishedRuns(planned_));
        }
        VERIFY_REFUSED(runsOfShard(planned_, "6/5"), "0:", "I/N");
    }

    void mergingOnlyMovesForward() {
        Project project = planned_;
        QCOMPARE(mergeRuns(project, done_), 12);
        QCOMPARE(mergeRuns(project, planned_), 0);
        QVERIFY(project == done_);
        Project other = planned_;
        std::swap(other.runs[10].record, other.runs[11].record);
        const Project before = other;
        VERIFY_REFUSED(mergeRuns(other, done_), "0:", "not a part");
        QVERIFY(other == before);
    }
};

TIGHTROPE_TEST(ExperimentsTest)

} // namespace tightrope::test

#include "experiments_test.moc"

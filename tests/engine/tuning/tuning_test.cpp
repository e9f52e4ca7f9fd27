#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/tuning/folds.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <fmt/format.h>

#include <numeric>

namespace tightrope::test {

class TuningTest : public QObject {
    Q_OBJECT
    Scratch scratch_;
    ImportedData table_;

    /// Three features, and three labels of which the last is rare.
    static std::vector<std::string> madeRows(int count, std::uint64_t seed) {
        Random random(seed);
        std::vector<std::string> rows;
        for (int row = 0; row < count; ++row) {
            const std::array x{random.normal(), random.normal(), random.normal()};
            const auto on = [&](double signal) { return signal + 0.5 * random.normal() > 0; };
            const std::array y{on(x[0]), on(x[0] + x[1]), on(x[2] - 1.5)};
            rows.push_back(fmt::format("{},{:d}\n", fmt::join(x, ","), fmt::join(y, ",")));
        }
        return rows;
    }

    std::string fileOf(const std::string& name, const std::vector<std::string>& rows) const {
        return scratch_.write(name, fmt::format("a,b,c,p,q,r\n{}", fmt::join(rows, "")));
    }

    static std::vector<int> foldsOf(const std::string& file, int folds) {
        const auto data = importData(file, {}, {.labels = "-3"}).data.train;
        std::vector<int> all(data->size());
        std::iota(all.begin(), all.end(), 0);
        return stratifiedFolds(*data, all, folds, 0);
    }

    static std::vector<std::vector<double>> scoresOf(const RunRecord& record) {
        const Tuning tuning = tuningOf(record).value();
        std::vector<std::vector<double>> scores;
        std::ranges::transform(tuning.trials, std::back_inserter(scores), &TuningTrial::measured);
        return scores;
    }

    static bool isInAFit(const RunRecord& record) {
        return std::ranges::any_of(
            record.blobs, [](const auto& blob) { return blob.first.starts_with("tuning-fit"); });
    }

private slots:
    void initTestCase() {
        table_ = importData(fileOf("train.csv", madeRows(150, 1)),
                            fileOf("test.csv", madeRows(60, 2)), {.labels = "-3"});
    }

    void foldsSpreadARareLabelAndKeepCopiesTogether() {
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            std::vector<std::string> rows = madeRows(120, seed);
            const std::vector<int> folds = foldsOf(fileOf("folds.csv", rows), 4);
            std::array<int, 4> rare{};
            std::array<int, 4> sizes{};
            for (std::size_t row = 0; row < rows.size(); ++row) {
                rare[folds[row]] += rows[row].ends_with("1\n") ? 1 : 0;
                ++sizes[folds[row]];
            }
            QVERIFY(std::ranges::max(rare) - std::ranges::min(rare) <= 1);
            QVERIFY(std::ranges::max(sizes) - std::ranges::min(sizes) <= 6);

            std::ranges::reverse(rows);
            QVERIFY(std::ranges::equal(foldsOf(fileOf("folds.csv", rows), 4),
                                       std::vector(folds.rbegin(), folds.rend())));
            const std::vector<std::string> copies(rows.begin(), rows.begin() + 40);
            rows.insert(rows.end(), copies.begin(), copies.end());
            const std::vector<int> withCopies = foldsOf(fileOf("folds.csv", rows), 4);
            QVERIFY(std::equal(withCopies.begin() + 120, withCopies.end(), withCopies.begin()));
        }
        VERIFY_REFUSED(foldsOf(fileOf("same.csv", std::vector(9, madeRows(1, 0)[0])), 2),
                       "0:", "cannot fill 2 folds");
    }

    /// With bcfw a trial starts where the last one ended, so it agrees only at the optimum.
    void aTrialScoresAsARunOnItsFoldDoes() {
        for (const auto& [trainer, tolerance] : {std::pair("subgradient", 0.0), {"bcfw", 0.01}}) {
            const RunSpec spec{.trainer = trainer, .gap = 1e-5, .passes = 60};
            RunSpec request = spec;
            request.tune = tolerance > 0 ? "lambda=0.3,3; gap=1e-5" : "lambda=0.3,3";
            request.tuneFor = "hinge";
            request.tuneFolds = 3;
            const Tuning tuning = tuningOf(train({request}, table_.data)).value();
            QCOMPARE(tuning.trials.size(), 2U);
            for (const TuningTrial& trial : tuning.trials) {
                for (int fold = 0; fold < 3; ++fold) {
                    RunSpec alone = spec;
                    alone.lambda = std::stod(trial.values.back());
                    alone.folds = 3;
                    alone.fold = fold;
                    alone.stratify = true;
                    const RunRecord run = train({alone}, {table_.data.train});
                    VERIFY_NEAR(trial.scores[fold], run.checkpoints.back().figures.at("test.hinge"),
                                tolerance + 1e-12);
                }
            }
        }
    }

    void theBestIsRefittedWithoutALookAtTheTestData() {
        const RunSpec request{.tune = "lambda; structure=none,full", .tuneFor = "macro_f1"};
        const RunRecord tuned = train({request}, table_.data);
        const Tuning tuning = tuningOf(tuned).value();
        const TuningTrial& best = *std::ranges::max_element(tuning.trials, {}, &TuningTrial::mean);
        QCOMPARE(tuned.spec.structure, best.values[0]);
        QCOMPARE(tuned.spec.lambda, std::stod(best.values[1]));
        const RunRecord plain =
            train({{.structure = best.values[0], .lambda = tuned.spec.lambda}}, table_.data);
        QCOMPARE(*tuned.checkpoints.back().weights, *plain.checkpoints.back().weights);
        QCOMPARE(scoresOf(train({request}, {table_.data.train}, {.threads = 3})), scoresOf(tuned));

        const auto boundOf = [](const RunRecord& record, const char* name) {
            const auto bounds = boundsAt(record, *record.lastMeasured());
            return std::ranges::find(bounds, name, &BoundReport::name)->value;
        };
        QVERIFY(boundOf(tuned, "corollary-1") > boundOf(plain, "corollary-1"));
        QCOMPARE(boundOf(tuned, "held-out"), boundOf(plain, "held-out"));
    }

    void theRangeOfLambdaGrowsTowardsTheBest() {
        // Its weight must be large, since the feature is tiny beside the bias.
        std::string text = "a,p\n";
        for (int row = 0; row < 60; ++row) {
            text += fmt::format("{},{}\n", (row % 2 - 0.5) * (0.02 + 1e-5 * row), row % 2);
        }
        const RunData data =
            importData(scratch_.write("tiny.csv", text), {}, {.labels = "-1"}).data;
        const RunRecord untuned = train({{.scale = "none"}}, data);
        const RunRecord tuned =
            train({{.scale = "none", .tune = "lambda", .tuneFor = "hinge", .tuneFolds = 2}}, data);
        QVERIFY(*tuned.spec.lambda < *untuned.spec.lambda / 30);
    }

    void stopsAndSavesChangeNothing_data() {
        QTest::addColumn<QString>("trainer");
        for (const char* trainer : {"bcfw", "proximal", "subgradient"}) {
            QTest::newRow(trainer) << trainer;
        }
    }
    void stopsAndSavesChangeNothing() {
        QFETCH(QString, trainer);
        const std::string file = scratch_.path(trainer.toStdString() + ".tightrope");
        const RunSpec request{
            .trainer = trainer.toStdString(), .tune = "lambda=0.003,0.03,0.3", .tuneFolds = 3};
        const RunRecord unbroken = train({request}, table_.data, {.threads = 1});
        Project project;
        const ItemId run = project.add(ProjectRun{.dataset = project.add(table_.entry)});
        RunRecord record{request};
        int stopsInAFit = 0;
        for (double seconds = 2e-4; !record.finished(); seconds *= 1.15) {
            record = train(record, table_.data, RunControl{.threads = 2}.within(seconds));
            if (isInAFit(record) && ++stopsInAFit == 1) {
                QVERIFY(hasBegun(record) && !record.started());
                project.run(run)->record = std::make_shared<const RunRecord>(record);
                ProjectStore(file).save(project);
                record = *ProjectStore(file).load().run(run)->record;
                VERIFY_REFUSED(train(record, {table_.data.test}), "0:", "not the data");
            }
        }
        QVERIFY(stopsInAFit > 0 && !isInAFit(record));
        QCOMPARE(scoresOf(record), scoresOf(unbroken));
        QCOMPARE(*record.checkpoints.back().weights, *unbroken.checkpoints.back().weights);
    }

    void theIndependentBaselineHasNoEdgesToTune() {
        RunRecord tuned = train({{.tune = "structure=full,tree"}}, table_.data);
        addIndependentBaseline(tuned, table_.data, {});
        const RunRecord none = train({{.structure = "none"}}, table_.data);
        QCOMPARE(tuned.facts.at({Reference::Independent, FigureId::MicroF1}),
                 none.checkpoints.back().figures.at("test.micro_f1"));
    }

    void aFileOfCostsIsReadOnce() {
        const std::string file =
            scratch_.write("costs.csv", "truth,prediction,cost\non,off,3\noff,on,2\n");
        const RunOption& option = findRunOption("tune");
        RunSpec spec;
        VERIFY_REFUSED(option.set(spec, "costs=" + file), "0:", "costs must be");
        option.set(spec, typedValue(option, "costs=uniform," + file + ";lambda=1,2"));
        QCOMPARE(spec.tune, "costs=uniform,on>off:3;off>on:2; lambda=1,2");
        QCOMPARE(planTuning(spec, *table_.data.train).describe(2),
                 "costs on>off:3;off>on:2, lambda 2");
    }

    void whatCannotBeTunedIsRefused() {
        for (const auto& refused : std::map<std::string, QString>{
                 {"seed=1,2", "cannot be tuned"},
                 {"passes", "give its values"},
                 {"lambda=", "give its values"},
                 {"lambda=1,1.0", "twice"},
                 {"lambda; lambda=1", "tuned twice"},
                 {"loss", "no effect"},
                 {"constraints", "no choice"},
                 {"lambda; scale; structure; passes=1,2,3,4,5,6,7", "limit of 1000"}}) {
            VERIFY_REFUSED(train({{.tune = refused.first}}, table_.data), "0:", refused.second);
        }
        VERIFY_REFUSED(train({{.tune = "lambda", .tuneFor = "entity_f1"}}, table_.data),
                       "0:", "no figure entity_f1");
    }
};

TIGHTROPE_TEST(TuningTest)

} // namespace tightrope::test

#include "tuning_test.moc"

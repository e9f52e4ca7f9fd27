#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/data_split.h>
#include <tightrope/experiment/run/inspector.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/structured/synthetic.h>

#include <set>

namespace tightrope::test {
namespace {

BoundReport boundNamed(const RunRecord& record, int checkpoint, std::string_view name) {
    const std::vector<BoundReport> reports = boundsAt(record, checkpoint);
    const auto found = std::ranges::find(reports, name, &BoundReport::name);
    return found != reports.end() ? *found : throw Error("no such bound");
}

RunRecord trainToTheEnd(const RunSpec& spec, const RunData& data) {
    return train({spec}, data, {}, {.curves = false});
}

double lastFigure(const RunRecord& record, const std::string& name) {
    return record.checkpoints.back().figures.at(name);
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT
private slots:
    void plantedCliqueStartsVacuousAndEndsInformative() {
        const RunData data = generateData("planted-clique");
        const RunRecord descent = train({{.passes = 5, .start = "1,1,1", .checkpoints = 2}}, data);
        const Figures& start = descent.checkpoints.front().figures;
        QCOMPARE(start.at("passes"), 0.0);
        VERIFY_NEAR(start.at("mean_hinge"), 0.74, 0.04);
        VERIFY_NEAR(boundNamed(descent, 0, "corollary-1").value, 1.75, 0.08);
        VERIFY_NEAR(boundNamed(descent, 0, "covering").value, 1, 0.02);
        VERIFY_NEAR(boundNamed(descent, 0, "held-out").value, 0.43, 0.04);
        VERIFY_NEAR(start.at("train.integral_share"), 0.22, 0.05);
        VERIFY_NEAR(start.at("train.integrality_distance"), 0.39, 0.03);

        const RunRecord certified = train({{.checkpoints = 1}}, data);
        QCOMPARE(certified.status, RunStatus::Converged);
        QVERIFY(lastFigure(certified, "dual") <= lastFigure(descent, "primal"));
        for (const RunRecord* record : {&descent, &certified}) {
            const int last = *record->lastMeasured();
            const std::vector<double>& weights = *record->checkpoints.back().weights;
            QVERIFY(std::hypot(weights[0] - 2, weights[1] - 1.5, weights[2]) < 0.3);
            VERIFY_NEAR(lastFigure(*record, "mean_hinge"), 0.10, 0.025);
            VERIFY_NEAR(boundNamed(*record, last, "corollary-1").value, 0.475, 0.045);
            VERIFY_NEAR(boundNamed(*record, last, "covering").value, 0.325, 0.045);
            VERIFY_NEAR(boundNamed(*record, last, "held-out").value, 0.01, 0.006);
            QCOMPARE(boundNamed(*record, last, "corollary-1").standing(), "guarantee");
            QVERIFY(lastFigure(*record, "train.integral_share") > 0.98);
            QVERIFY(lastFigure(*record, "train.integrality_distance") < 0.01);
        }
    }

    void tighterInferenceLowersTheOptimum() {
        const RunData data = generateData("multi-label:5:3", {.examples = 30});
        std::vector<RunRecord> records;
        for (const char* inference : {"relaxed", "tightened", "exact"}) {
            records.push_back(
                trainToTheEnd({.inference = inference, .lambda = 0.05, .gap = 1e-4}, data));
            QCOMPARE(records.back().status, RunStatus::Converged);
            QVERIFY(lastFigure(records.back(), "gap") <= 1.001e-4);
        }
        QVERIFY(lastFigure(records[2], "dual") <= lastFigure(records[1], "primal"));
        QVERIFY(lastFigure(records[1], "dual") <= lastFigure(records[0], "primal"));
        // Descent knows nothing of the dual, and must still end just above it.
        const RunRecord descent =
            trainToTheEnd({.trainer = "subgradient", .lambda = 0.05, .passes = 200}, data);
        QVERIFY(lastFigure(descent, "primal") >= lastFigure(records[0], "dual"));
        QVERIFY(lastFigure(descent, "primal") <= 1.03 * lastFigure(records[0], "dual"));
    }

    void edgesHelpOnImages() {
        const RunData data = generateData("segmentation:6", {.examples = 12});
        const RunRecord joined = trainToTheEnd({.passes = 10}, data);
        QVERIFY(lastFigure(joined, "test.hamming") <
                lastFigure(trainToTheEnd({.structure = "none"}, data), "test.hamming"));
        QVERIFY(boundNamed(joined, 0, "corollary-1").guarantee());
    }

    void aDrawnGraphGivesGuaranteesAndKeepsItsForbiddenEntries() {
        auto graph = std::make_shared<FactorGraph>(frustratedTriangle());
        graph->addFactor({0, 1}, {forbidden, 0, 0, 0});
        const RunData data = generateData("drawn-graph", {.examples = 600, .graph = graph});
        int firstAlone = 0;
        for (const Example& example : data.train->examples) {
            QVERIFY(graph->score(example.labels) != forbidden);
            firstAlone += example.labels == Assignment{1, 0, 0} ? 1 : 0;
        }
        double total = 0;
        for (const double score : allScores(*graph)) {
            total += std::exp(score);
        }
        VERIFY_NEAR(firstAlone / 600.0, std::exp(2.3) / total, 0.05);
        const RunRecord record = trainToTheEnd({}, data);
        QCOMPARE(record.facts.at("dimension"), 3.0);
        QCOMPARE(boundNamed(record, 0, "corollary-1").standing(), "guarantee");
        const ExampleModel model =
            RunInspector(record, data).model(record.checkpoints[0], Split::Test, 0);
        QCOMPARE(model.graph.score(Assignment{0, 0, 1}), forbidden);
    }

    void conditionsFollowTheScaling() {
        auto measured =
            std::make_shared<Dataset>(*generateData("multi-label:3:4", {.examples = 40}).train);
        measured->recipe = nullptr;
        const auto unmet = [&](const RunSpec& spec) {
            return boundNamed(trainToTheEnd(spec, {measured}), 0, "corollary-1").unmet().size();
        };
        QCOMPARE(unmet({}), 2);
        QCOMPARE(unmet({.scale = "none"}), 1);
        QCOMPARE(unmet({.scale = "unit"}), 0);
        QCOMPARE(unmet({.structure = "tree", .scale = "unit"}), 1);
        QVERIFY(!boundNamed(trainToTheEnd({}, {measured, measured}), 0, "held-out").guarantee());
        const RunRecord outside =
            train({{.scale = "unit", .passes = 1, .start = "50", .checkpoints = 2}}, {measured});
        QVERIFY(!boundNamed(outside, 0, "risk").guarantee());
        QVERIFY(boundNamed(outside, 1, "risk").guarantee());
    }

    void theTreeJoinsLabelsThatAgree() {
        auto data =
            std::make_shared<Dataset>(*generateData("multi-label:4:2", {.examples = 60}).train);
        for (int index = 0; index < data->size(); ++index) {
            data->examples[index].labels = {index % 2, index / 2 % 2, 1 - index / 2 % 2, index % 2};
        }
        const RunRecord record = trainToTheEnd({.structure = "tree", .passes = 2}, {data});
        const auto shape =
            compile(
                RunInspector(record, {data}).model(record.checkpoints[0], Split::Train, 0).graph)
                .coordinates;
        QCOMPARE(shape->scopeCount(), 3);
        QVERIFY(shape->findScope(std::vector{0, 3}) && shape->findScope(std::vector{1, 2}));
    }

    void foldsCoverTheDataOnce() {
        const RunData data = generateData("multi-label:3:4", {.examples = 23});
        std::multiset<std::uint64_t> tested;
        for (int fold = 0; fold < 4; ++fold) {
            const RunData split =
                splitData({.folds = 4, .fold = fold, .seed = std::uint64_t(fold)}, data);
            QCOMPARE(split.train->size() + split.test->size(), 23);
            QCOMPARE(std::ranges::count(
                         occursIn(inputHashes(*split.test), inputHashes(*split.train)), true),
                     0);
            std::ranges::copy(inputHashes(*split.test), std::inserter(tested, tested.end()));
        }
        const std::vector<std::uint64_t> all = inputHashes(*data.train);
        QVERIFY(tested == std::multiset(all.begin(), all.end()));
        const RunData few = splitData({.examples = 5, .holdout = 0.3}, {data.train});
        QCOMPARE(few.train->size(), 5);
        QCOMPARE(few.test->size(), 7);
    }

    void shuffledLabelsAreTightButWrong() {
        const RunData data = generateData("multi-label", {.examples = 200});
        const RunRecord control = trainToTheEnd({.shuffleLabels = true}, data);
        QVERIFY(lastFigure(control, "test.integral_share") > 0.95);
        QVERIFY(lastFigure(control, "test.hamming") >
                lastFigure(trainToTheEnd({}, data), "test.hamming") + 0.05);
    }

    void inspectionPredictionAndCertificateAgreeWithTheRecord() {
        const RunData data = generateData("planted-clique", {.examples = 100});
        RunRecord record = train({{.passes = 1, .start = "1", .checkpoints = 2}}, data);
        record.checkpoints.pop_back(); // The start has errors of every cause.
        const Checkpoint& start = record.checkpoints.front();
        const RunInspector inspector(record, data);
        const Evaluation evaluation = inspector.evaluate(start, Split::Test);
        const ErrorSplit& errors = evaluation.errors;
        QVERIFY(errors.model > 0 && errors.rounding > 0);
        const std::int64_t wrong =
            errors.model + errors.relaxation + errors.rounding + errors.unproven;
        VERIFY_NEAR(wrong / 800.0, start.figures.at("test.hamming"), 1e-12);
        const LabelScores& scores = evaluation.scores;
        QCOMPARE(scores.confused(0, 1) + scores.confused(1, 0), static_cast<double>(wrong));
        QCOMPARE(scores.labels[1].falsePositives, scores.confused(0, 1));
        const Predictions predictions = predict(record, *data.test);
        for (int index = 0; index < 100; ++index) {
            QCOMPARE(predictions.examples[index].labels, evaluation.examples[index].rounded);
        }
        const Problem problem = compile(inspector.model(start, Split::Test, 3).graph);
        VERIFY_NEAR(problem.value(inspector.marginals(start, Split::Test, 3)),
                    solveRelaxed(problem).value, 1e-9);

        Dataset unlabelled = *data.test;
        std::ranges::for_each(unlabelled.examples,
                              [](Example& example) { example.labels.clear(); });
        const Certificate certificate = certify(record, unlabelled);
        VERIFY_NEAR(certificate.distanceUpper, start.figures.at("test.distance_upper"), 1e-12);
        QVERIFY(certificate.bound.guarantee());
        QVERIFY(!certify(record, *data.train).bound.guarantee());
        const Certificate cutShort = certify(record, unlabelled, 0.05, RunControl().within(0));
        QCOMPARE(cutShort.examples, 100);
        QVERIFY(cutShort.bound.vacuous());
    }

    void testDataIsMatchedByName() {
        const Scratch scratch;
        const auto errorOn = [&](std::string_view test) {
            const std::string file =
                scratch.write("train.csv", "a,b,p,q\n1,0,1,0\n0,1,0,1\n2,0,1,0\n0,3,0,1\n");
            return lastFigure(
                trainToTheEnd(
                    {}, importData(file, scratch.write("test.csv", test), {.labels = "-2"}).data),
                "test.hamming");
        };
        QCOMPARE(errorOn("q,b,p,a\n0,0,1,2\n1,2,0,0\n"), 0.0);
        VERIFY_REFUSED(errorOn("a,c,p,q\n1,0,1,0\n"), "", "'b'");
    }

    void unsuitableOptionsAreRefused() {
        const RunData data = generateData("planted-clique", {.examples = 5});
        VERIFY_REFUSED(train({{.structure = "chain"}}, data), "0", "graph, none");
        VERIFY_REFUSED(train({{.trainer = "bcfw", .start = "1"}}, data), "0", "subgradient");
        VERIFY_REFUSED(train({{.start = "1,2"}}, data), "0", "the model has 3");
        VERIFY_REFUSED(train({{.lambda = 0}}, data), "0", "lambda");
        VERIFY_REFUSED(train({{.folds = 9}}, data), "0", "9 folds");
        VERIFY_REFUSED(train({{.trainer = "max-all"}}, generateData("trees:9", {.examples = 1})),
                       "0", "43046721");
        VERIFY_REFUSED(generateData("sets:5:2:1"), "0", "ITEMS:SIZE");
    }
};

TIGHTROPE_TEST(TrainingTest)

} // namespace tightrope::test

#include "training_test.moc"

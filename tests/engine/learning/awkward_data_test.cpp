#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/structured/graph_models.h>
#include <tightrope/structured/synthetic.h>

#include <numeric>

namespace tightrope::test {

/// Instance weights, unknown and unseen labels, and very many labels or categories.
class AwkwardDataTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<Dataset> table(int examples) {
        auto data = std::make_shared<Dataset>(
            *generateData("multi-label:4:3", {.examples = examples}).train);
        data->recipe = nullptr;
        return data;
    }

    /// Sequences whose items show their label's number, `noise` of the time a random one.
    static std::shared_ptr<Dataset> tagged(int examples, int tags, double noise) {
        auto data = std::make_shared<Dataset>(
            Dataset{.kind = DataKind::Sequences, .sparse = true, .features = {.count = tags}});
        for (int tag = 0; tag < tags; ++tag) {
            data->labelNames.push_back(std::to_string(tag));
        }
        Random random(3);
        for (int index = 0; index < examples; ++index) {
            Example& example = data->examples.emplace_back();
            for (int item = 0; item < 5; ++item) {
                const int tag = random.below(tags);
                example.labels.push_back(tag);
                example.nodes.addRow(
                    std::vector<Feature>{{random.uniform() < noise ? random.below(tags) : tag, 1}});
            }
        }
        return data;
    }

    static RunRecord trained(const RunSpec& spec, const RunData& data) {
        return train({spec}, data, {}, {.curves = false});
    }
    static double last(const RunRecord& record, const std::string& name) {
        return record.checkpoints.back().figures.at(name);
    }

    static double information(const Dataset& data, int first, int second) {
        std::array<std::array<double, 2>, 2> joint{};
        for (const Example& example : data.examples) {
            joint[example.labels[first]][example.labels[second]] += 1.0 / data.size();
        }
        double sum = 0;
        for (const int a : {0, 1}) {
            for (const int b : {0, 1}) {
                const double apart = (joint[a][0] + joint[a][1]) * (joint[0][b] + joint[1][b]);
                sum += joint[a][b] > 0 ? joint[a][b] * std::log(joint[a][b] / apart) : 0;
            }
        }
        return sum;
    }

private slots:
    void aWeightCountsAsCopies_data() {
        QTest::addColumn<QString>("trainer");
        QTest::addColumn<QString>("structure");
        for (const char* trainer : {"bcfw", "subgradient", "max-all", "max-random"}) {
            for (const char* structure : {"full", "tree", "chain"}) {
                QTest::addRow("%s, %s", trainer, structure) << trainer << structure;
            }
        }
    }

    void aWeightCountsAsCopies() {
        QFETCH(QString, trainer);
        QFETCH(QString, structure);
        const auto weighted = structure == "chain" ? tagged(12, 3, 0.5) : table(12);
        const auto copied = std::make_shared<Dataset>(*weighted);
        copied->examples.clear();
        for (int index = 0; index < 12; ++index) {
            copied->examples.insert(copied->examples.end(), index % 4, weighted->examples[index]);
            weighted->examples[index].weight = index % 4;
        }
        RunSpec spec{
            .structure = structure.toStdString(), .trainer = trainer.toStdString(), .gap = 1e-6};
        // Rounding may break ties between labellings differently, so descent takes only a few
        // steps.
        spec.passes = trainer == "bcfw" ? 2000 : 2;
        const RunRecord first = trained(spec, {weighted, weighted});
        const RunRecord second = trained(spec, {copied, copied});
        QCOMPARE(first.spec.lambda, second.spec.lambda);
        VERIFY_NEAR(last(first, "weight_norm"), last(second, "weight_norm"), 2e-3);
        VERIFY_NEAR(last(first, "test.hinge"), last(second, "test.hinge"), 2e-3);
        if (trainer != "max-random") { // Its measured loss draws proposals for each row.
            VERIFY_NEAR(last(first, "primal"), last(second, "primal"), 1e-5);
        }
    }

    void aParserCountsWeightsToo() {
        const auto copied =
            std::make_shared<Dataset>(*importData(sampleFile("trees.conllu"), {}, {}).data.train);
        const auto weighted = std::make_shared<Dataset>(*copied);
        weighted->examples.back().weight = 2;
        copied->examples.push_back(copied->examples.back());
        const RunSpec spec{.structure = "parse", .passes = 2};
        VERIFY_NEAR(last(trained(spec, {weighted}), "weight_norm"),
                    last(trained(spec, {copied}), "weight_norm"), 1e-9);
    }

    void everyRowMayLackALabel() {
        for (const bool chain : {false, true}) {
            const auto whole = chain ? tagged(60, 3, 0) : table(200);
            const auto partly = std::make_shared<Dataset>(*whole);
            for (int index = 0; index < partly->size(); ++index) {
                partly->examples[index].labels[index % 4] = unknownLabel;
            }
            for (const char* trainer : {"bcfw", "subgradient", "max-all", "max-random"}) {
                const RunRecord record = trained({.trainer = trainer}, {partly, whole});
                QCOMPARE(record.facts.at("examples"), 1.0 * whole->size());
                QVERIFY2(last(record, "test.hamming") <=
                             last(trained({.trainer = trainer}, {whole, whole}), "test.hamming") +
                                 0.04,
                         trainer);
            }
            const RunRecord proven = trained({}, {partly});
            QCOMPARE(proven.status, RunStatus::Converged);
            QVERIFY(last(proven, "dual") <= last(proven, "primal") &&
                    last(proven, "gap") <= 0.0101);
        }
    }

    void anUnknownLabelTeachesNothing() {
        const auto data = table(30);
        for (Example& example : data->examples) {
            example.labels[2] = unknownLabel;
        }
        const RunRecord record = trained({}, {data});
        const PreparedRun run(record, {data});
        const std::vector<double>& weights = *record.checkpoints.back().weights;
        for (int index = 0; index < std::ssize(weights); ++index) {
            const std::string name = run.train.graphs().weightName(index);
            if (name.find(data->labelNames[2]) != std::string::npos) {
                QCOMPARE(weights[index], 0.0);
            }
        }
        QVERIFY(last(record, "weight_norm") > 0);
    }

    void anUnseenLabelIsAnError() {
        const Scratch scratch;
        const RunRecord record = trained(
            {.lambda = 0.01}, importData(scratch.write("train.svm", "0 1:1\n1 2:1\n0,1 1:1 2:1\n"),
                                         scratch.write("test.svm", "0,7 1:2\n1 2:2\n"), {})
                                  .data);
        VERIFY_NEAR(last(record, "test.hamming"), 1.0 / 6, 1e-12);
        VERIFY_NEAR(last(record, "test.accuracy"), 5.0 / 6, 1e-12);
        QCOMPARE(runWarnings(record).size(), 1U);
    }

    void theLabelTreeHasTheMostInformation() {
        constexpr int labels = 25;
        for (int seed = 0; seed < 20; ++seed) {
            Random random(seed);
            Dataset data{.labelNames = std::vector<std::string>(labels),
                         .examples = std::vector<Example>(30)};
            for (Example& example : data.examples) {
                for (int label = 0; label < labels; ++label) {
                    example.labels.push_back(random.uniform() < 0.002 * label * (seed + 1) ? 1 : 0);
                }
            }
            double most = 0; // By Prim's algorithm over every pair.
            std::vector<double> best(labels, 0);
            std::vector<int> outside(labels - 1);
            std::iota(outside.begin(), outside.end(), 1);
            for (int newest = 0; !outside.empty(); std::erase(outside, newest)) {
                for (const int label : outside) {
                    best[label] = std::max(best[label], information(data, newest, label));
                }
                newest =
                    *std::ranges::max_element(outside, {}, [&](int label) { return best[label]; });
                most += best[newest];
            }
            const std::vector<int> tree = chowLiuTree(data);
            QCOMPARE(std::ssize(tree), 2 * (labels - 1));
            double found = 0;
            for (std::size_t at = 0; at < tree.size(); at += 2) {
                found += information(data, tree[at], tree[at + 1]);
            }
            VERIFY_NEAR(found, most, 1e-9);
        }
    }

    void viterbiAgreesWithTheRelaxation() {
        const auto data = tagged(20, 4, 0.3);
        data->examples[1].labels[2] = unknownLabel;
        const PreparedRun run({}, {data});
        const std::vector<double> weights = randomWeights(run.settings, run.dimension(), 0);
        Oracle oracle(run.taught->graphs(), Inference::Relaxed);
        for (int example = 0; example < 20; ++example) {
            const Assignment& truth = run.taught->graphs().labels(example);
            Direction quick;
            Direction general;
            const double hinge = *oracle.hinge(example, weights, truth, {}, &quick, 0.1);
            oracle.load(example, weights, 0.1);
            const RelaxedResult answer = oracle.solveAugmented(truth, {});
            oracle.directionTo(answer.marginals, general);
            VERIFY_NEAR(hinge, answer.upperBound, 1e-9);
            QVERIFY(quick.coordinates == general.coordinates && quick.amounts == general.amounts);
        }
    }

    void thousandsOfCategoriesStaySparse() {
        constexpr int categories = 3000;
        const auto data = std::make_shared<Dataset>(
            Dataset{.features = {.count = categories + 1}, .labelNames = {"third", "large"}});
        for (int row = 0; row < 2 * categories; ++row) {
            const int category = row / 2;
            Example& example = data->examples.emplace_back(
                Example{.labels = {category % 3 == 0 ? 1 : 0, row % 2}});
            example.nodes.addRow(std::vector<Feature>{{category, 1}, {categories, 1e6 + row % 2}});
        }
        const RunRecord record = trained({}, {data});
        QCOMPARE(record.spec.scale, "standard-dense");
        QCOMPARE(last(record, "train.hamming"), 0.0);
    }

    void longArraysOfZerosAreSavedSmall() {
        std::vector<double> weights(1'000'000);
        weights[7] = -1.5;
        weights.back() = 2;
        const StateWriter writer;
        writer("weights", weights);
        const std::string bytes = writer.takeBytes();
        QVERIFY(bytes.size() < 100);
        const StateReader reader(bytes);
        std::vector<double> loaded;
        reader("weights", loaded);
        reader.finish();
        QVERIFY(loaded == weights);
    }

    void aStoppedPredictionMarksItsAnswers() {
        for (const auto& data : {table(10), tagged(10, 3, 0)}) {
            const RunRecord record = trained({}, {data});
            QVERIFY(std::ranges::all_of(predict(record, *data).examples, &Prediction::finished));
            const Predictions quick = predict(record, *data, RunControl().within(0));
            QVERIFY(std::ranges::none_of(quick.examples, &Prediction::finished));
            QCOMPARE(quick.examples.back().labels.size(), data->examples.back().labels.size());
        }
    }

    void aStopLongPastEndsThePreparation() {
        const RunControl late{.deadline = RunControl::Clock::now() - std::chrono::seconds(1)};
        QVERIFY(!train({}, {table(10)}, late).started());
    }
};

TIGHTROPE_TEST(AwkwardDataTest)

} // namespace tightrope::test

#include "awkward_data_test.moc"

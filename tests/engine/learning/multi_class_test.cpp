#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/bounds/confidence.h>
#include <tightrope/experiment/run/inspector.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/train.h>

namespace tightrope::test {

/// Labels with named values, against sums over every labelling that use only the weights' names.
class MultiClassTest : public QObject {
    Q_OBJECT

    using NamedWeights = std::map<std::string, double>;

    /// "size" follows x, "flag" follows y, and "shade" mostly follows "size".
    static std::shared_ptr<Dataset> table(int examples, int seed) {
        auto data = std::make_shared<Dataset>(
            Dataset{.features = {2, {"x", "y"}},
                    .labelNames = {"size", "flag", "shade"},
                    .labelValues = {{"low", "mid", "high"}, {}, {"a", "b", "c", "d"}}});
        Random random(seed);
        for (int index = 0; index < examples; ++index) {
            const double x = random.normal();
            const double y = random.normal();
            const int size = x < -0.5 ? 0 : x < 0.5 ? 1 : 2;
            Example& example = data->examples.emplace_back();
            example.labels = {size, y > 0 ? 1 : 0, random.chance(0.9) ? size : 3};
            example.nodes.addRow(std::vector<Feature>{{0, x}, {1, y}});
        }
        return data;
    }

    static std::vector<Assignment> everyLabelling() {
        std::vector<Assignment> all;
        all.reserve(24);
        for (int number = 0; number < 24; ++number) {
            all.push_back({number % 3, number / 3 % 2, number / 6});
        }
        return all;
    }

    static NamedWeights weightsByName(const RunInspector& inspector, const Checkpoint& checkpoint) {
        NamedWeights named;
        for (const NamedWeight& weight : inspector.largestWeights(checkpoint, 1000)) {
            named[weight.name] = weight.value;
        }
        return named;
    }

    static double scoreOf(const NamedWeights& weights, const Example& example,
                          const Assignment& labels) {
        const std::array<std::string, 3> names{
            std::string("size=") + std::array{"low", "mid", "high"}[labels[0]],
            labels[1] == 1 ? "flag=on" : "flag=off", std::string("shade=") + "abcd"[labels[2]]};
        double score = 0;
        for (int label = 0; label < 3; ++label) {
            score += weights.at(names[label] + ": x") * example.nodes[0][0].value +
                     weights.at(names[label] + ": y") * example.nodes[0][1].value +
                     weights.at(names[label] + ": bias");
            for (int other = label + 1; other < 3; ++other) {
                const auto pair = weights.find(names[label] + " with " + names[other]);
                score += pair != weights.end() ? pair->second : 0;
            }
        }
        return score;
    }

    static Assignment bestOf(const NamedWeights& weights, const Example& example) {
        return std::ranges::max(everyLabelling(), {}, [&](const Assignment& labels) {
            return scoreOf(weights, example, labels);
        });
    }

    static double objectiveOf(const NamedWeights& weights, const Dataset& data, double lambda) {
        double sum = 0;
        for (const Example& example : data.examples) {
            double hinge = 0;
            for (const Assignment& labels : everyLabelling()) {
                hinge = std::max(hinge, distance(labels, example.labels) +
                                            scoreOf(weights, example, labels) -
                                            scoreOf(weights, example, example.labels));
            }
            sum += hinge / data.size();
        }
        for (const auto& [name, weight] : weights) {
            sum += lambda / 2 * weight * weight;
        }
        return sum;
    }

private slots:
    void theObjectiveIsTheLeastOverEveryLabelling() {
        const RunData data{table(30, 1)};
        for (const char* structure : {"full", "tree", "none"}) {
            const RunRecord record = train({{.structure = structure,
                                             .scale = "none",
                                             .inference = "exact",
                                             .lambda = 0.05,
                                             .gap = 1e-4}},
                                           data, {}, {.curves = false});
            QCOMPARE(record.status, RunStatus::Converged);
            const Figures& last = record.checkpoints.back().figures;
            const NamedWeights weights =
                weightsByName(RunInspector(record, data), record.checkpoints.back());
            VERIFY_NEAR(objectiveOf(weights, *data.train, 0.05), last.at("primal"), 1e-7);
            Random random(2);
            for (int trial = 0; trial < 10; ++trial) {
                NamedWeights moved = weights;
                for (auto& [name, weight] : moved) {
                    weight += 0.003 * random.normal();
                }
                QVERIFY(objectiveOf(moved, *data.train, 0.05) >= last.at("dual") - 1e-9);
            }
            QCOMPARE(weights.contains("size=low with shade=a"), structure != std::string("none"));
            QCOMPARE(weights.size() == 27 + 6 + 12 + 8, structure == std::string("full"));
        }
    }

    void distancesAndTheirBoundAreTrueOfALooseModel() {
        const RunData data{table(10, 1), table(100, 2)};
        int fractional = 0;
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            const RunRecord record = train({{.scale = "none",
                                             .lambda = 1e-3,
                                             .passes = 1,
                                             .start = "random",
                                             .checkpoints = 2,
                                             .seed = seed}},
                                           data);
            const Checkpoint& start = record.checkpoints.front();
            const RunInspector inspector(record, data);
            const NamedWeights weights = weightsByName(inspector, start);
            double meanDistance = 0;
            double meanError = 0;
            for (int index = 0; index < 100; ++index) {
                const Example& example = data.test->examples[index];
                const Assignment best = bestOf(weights, example);
                const Marginals marginals = inspector.marginals(start, Split::Test, index);
                const double apart =
                    1 - (marginals[best[0]] + marginals[3 + best[1]] + marginals[5 + best[2]]) / 3;
                fractional += apart > 1e-6 ? 1 : 0;
                meanDistance += apart / 100;
                meanError += distance(best, example.labels) / 100;
            }
            VERIFY_NEAR(start.figures.at("test.integrality_distance"), meanDistance, 1e-6);
            VERIFY_NEAR(start.figures.at("test.map_hamming"), meanError, 1e-12);
            const double upper = start.figures.at("test.distance_upper");
            QVERIFY(upper >= meanDistance - 1e-6);
            for (const BoundReport& bound : boundsAt(record, 0)) {
                QCOMPARE(bound.guarantee(), bound.name.starts_with("held-out"));
                QCOMPARE(bound.vacuousFrom, 1.0);
                QVERIFY(bound.name != "held-out" ||
                        std::abs(bound.value - klInverse(upper, std::log(2 / 0.05) / 100)) < 1e-9);
            }
        }
        QVERIFY(fractional > 0);
    }

    void everyTrainerLearnsAndPredictsByName() {
        const RunData data{table(200, 1), table(100, 2)};
        for (const char* trainer : {"bcfw", "subgradient", "max-all", "max-random"}) {
            const RunRecord record = train({{.trainer = trainer}}, data, {}, {.curves = false});
            QVERIFY2(record.checkpoints.back().figures.at("test.hamming") < 0.15, trainer);
            Dataset fresh{.features = {2, {"y", "x"}}, .examples = std::vector<Example>(2)};
            fresh.examples[0].nodes.addRow(std::vector<Feature>{{0, -1}, {1, 2}});
            fresh.examples[1].nodes.addRow(std::vector<Feature>{{0, 1}});
            const Predictions found = predict(record, fresh);
            using Names = std::vector<std::string>;
            QCOMPARE(found.scheme.labelsOf(found.examples[0].labels),
                     (Names{"size=high", "shade=c"}));
            QCOMPARE(found.scheme.labelsOf(found.examples[1].labels),
                     (Names{"size=mid", "flag", "shade=b"}));
        }
    }

    void theDefaultStructureIsAffordable() {
        const auto defaultFor = [](int labels, int values) {
            Dataset data{.labelNames = std::vector<std::string>(labels)};
            data.labelValues.assign(labels, std::vector<std::string>(values));
            return structuresFor(data).front();
        };
        QCOMPARE(defaultFor(10, 5), Structure::Full);
        QCOMPARE(defaultFor(100, 10), Structure::Tree);
        QCOMPARE(defaultFor(2, 1000), Structure::None);
        QCOMPARE(defaultFor(1, 3), Structure::None);
    }

    void valuesAreMatchedByNameAndAnUnseenOneIsAnError() {
        const auto errorOn = [](const std::shared_ptr<Dataset>& test) {
            return train({}, {table(100, 1), test}, {}, {.curves = false})
                .checkpoints.back()
                .figures.at("test.hamming");
        };
        const auto test = table(20, 2);
        const double plain = errorOn(test);
        std::ranges::reverse(test->labelValues[0]);
        for (Example& example : test->examples) {
            example.labels[0] = 2 - example.labels[0];
        }
        QCOMPARE(errorOn(test), plain);

        const RunData data{table(100, 1), test};
        test->labelValues[0] = {"huge"};
        for (Example& example : test->examples) {
            example.labels = {0, unknownLabel, unknownLabel};
        }
        const RunRecord record = train({}, data, {}, {.curves = false});
        QCOMPARE(record.checkpoints.back().figures.at("test.hamming"), 1.0);
        QCOMPARE(record.facts.at("unseen_labels"), 1.0);
        const Evaluation evaluation =
            RunInspector(record, data).evaluate(record.checkpoints.back(), Split::Test);
        const LabelScores& scores = evaluation.scores;
        QCOMPARE(scores.classes.back(), "(unseen)");
        const int last = static_cast<int>(scores.classes.size()) - 1;
        QCOMPARE(scores.confused(last, 0) + scores.confused(last, 1) + scores.confused(last, 2),
                 20.0);
        QCOMPARE(scores.labels.back().falseNegatives, 20.0);
    }
};

TIGHTROPE_TEST(MultiClassTest)

} // namespace tightrope::test

#include "multi_class_test.moc"

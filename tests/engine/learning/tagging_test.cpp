#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/loss.h>

#include <fmt/format.h>

namespace tightrope::test {

/// Constraints on tags, and skip-chains.
class TaggingTest : public QObject {
    Q_OBJECT

    /// Sentences of five words that often repeat, with legal tags that the words say little about.
    static std::string noisySentences(int count) {
        Random random(3);
        std::string text;
        for (int sentence = 0; sentence < count; ++sentence) {
            bool inside = false;
            for (int word = 0; word < 5; ++word) {
                const int kind = random.below(inside ? 3 : 2);
                text += fmt::format("{} {}\n", std::array{"Ada", "Bo", "in"}[random.below(3)],
                                    std::array{"O", "B-name", "I-name"}[kind]);
                inside = kind > 0;
            }
            text += '\n';
        }
        return text;
    }

    static RunData dataOf(std::string_view text, const DataOptions& options = {}) {
        const Scratch scratch;
        return importData(scratch.write("a.conll", text), "", options).data;
    }

    static bool isLegal(std::span<const int> tags, const std::vector<std::string>& names) {
        for (std::size_t at = 0; at < tags.size(); ++at) {
            if (names[tags[at]] == "I-name" && (at == 0 || names[tags[at - 1]] == "O")) {
                return false;
            }
        }
        return true;
    }

    static std::vector<Assignment> legalLabellings(const std::vector<std::string>& names) {
        std::vector<Assignment> all;
        for (int code = 0; code < 243; ++code) {
            const Assignment tags{code % 3, code / 3 % 3, code / 9 % 3, code / 27 % 3, code / 81};
            if (isLegal(tags, names)) {
                all.push_back(tags);
            }
        }
        return all;
    }

private slots:
    void inferenceIsOverTheLegalLabellings_data() {
        QTest::addColumn<QString>("structure");
        for (const char* structure : {"chain", "skip-chain", "none"}) {
            QTest::newRow(structure) << structure;
        }
    }

    void inferenceIsOverTheLegalLabellings() {
        QFETCH(const QString, structure);
        const RunData data = dataOf(noisySentences(120));
        const RunSpec spec{.structure = structure.toStdString(), .costs = "O>*:0.5;I-name>O:3"};
        RunSpec freeSpec = spec;
        freeSpec.constraints = "none";
        const PreparedRun run({spec}, data);
        const PreparedRun free({freeSpec}, data);
        const GraphSet& graphs = run.train.graphs();
        const GraphSet& taught = run.taught->graphs();
        const std::vector<Assignment> legal = legalLabellings(run.map.labelNames);
        Oracle oracle(graphs, Inference::Relaxed);
        Oracle exact(taught, Inference::Exact);
        Oracle unconstrained(free.train.graphs(), Inference::Relaxed);
        int fractional = 0;
        for (int example = 0; example < graphs.size(); ++example) {
            auto weights = randomWeights({}, run.dimension(), example);
            for (double& weight : std::span(weights).last(9)) {
                weight *= 10; // Strong edges frustrate a cycle.
            }
            const Problem& scores = unconstrained.load(example, weights);
            const Assignment& truth = graphs.labels(example);
            double best = forbidden;
            double hinge = 0;
            for (const Assignment& tags : legal) {
                best = std::max(best, scores.score(tags));
                hinge = std::max(hinge, Loss(truth, taught.costs()).of(tags) + scores.score(tags) -
                                            scores.score(truth));
            }
            VERIFY_NEAR(exact.hinge(example, weights, truth, {}).value(), hinge, 1e-6);
            const ExampleFigures found =
                measureExample(oracle, graphs, example, weights, Depth::Full);
            QVERIFY(isLegal(found.rounded, run.map.labelNames));
            VERIFY_NEAR(scores.score(found.exact), best, 1e-6);
            // What the bounds rest on.
            QVERIFY(*found.roundingDistance <= 2 * *found.integralityDistance + 1e-6);
            QVERIFY(*found.integralityDistance <= found.distanceUpper + 1e-6);
            QVERIFY(*found.integralityDistance <= 2 * found.againstTruth->hinge + 1e-6);
            fractional += found.integral ? 0 : 1;
        }
        QCOMPARE(fractional > 0, structure == "skip-chain");
    }

    void roundingGivesTheNearestLegalLabelling() {
        const PreparedRun run({}, dataOf(noisySentences(10)));
        const GraphSet& graphs = run.train.graphs();
        const std::vector<Assignment> legal = legalLabellings(run.map.labelNames);
        for (int seed = 0; seed < 100; ++seed) {
            Random random(seed);
            Marginals marginals;
            for (int word = 0; word < 5; ++word) {
                const double first = random.uniform();
                const double second = random.uniform() * (1 - first);
                marginals.insert(marginals.end(), {1 - first - second, second, first});
            }
            const auto away = [&](const Assignment& tags) {
                return distance(*graphs.coordinates(0), marginals, tags);
            };
            const Assignment rounded = legalRounding(graphs, 0, marginals);
            QVERIFY(isLegal(rounded, run.map.labelNames));
            VERIFY_NEAR(away(rounded), away(std::ranges::min(legal, {}, away)), 1e-9);
        }
    }

    void everyTrainerLeavesOutAnIllegalTagAndPredictsLegally() {
        const RunData data = dataOf(noisySentences(20) + "in O\nBo I-name\nBo I-name\n");
        for (const char* trainer : {"bcfw", "subgradient", "max-all", "max-random"}) {
            const RunRecord record =
                train({{.trainer = trainer, .passes = 2}}, data, {}, {.curves = false});
            QCOMPARE(record.facts.at("illegal_tags"), 1.0);
            QVERIFY(runWarnings(record).front().starts_with("illegal where they stand"));
            QVERIFY(record.checkpoints.back().figures.at("primal") < 100);
            // The second has no time, and so gives quick answers.
            for (const RunControl& control : {RunControl(), RunControl().within(0)}) {
                for (const Prediction& answer : predict(record, *data.train, control).examples) {
                    QVERIFY(isLegal(answer.labels, data.train->labelNames));
                }
            }
        }
    }

    void theSchemeIsFoundFromTheTags() {
        const auto schemeOf = [](std::string_view text) {
            return PreparedRun({}, dataOf(text)).map.spans;
        };
        QCOMPARE(schemeOf("a B-x\nb I-x\nc O\nd B-x\n"), SpanScheme::Iob2);
        QCOMPARE(schemeOf("a I-x\nb B-x\nc O\nd I-x\n"), SpanScheme::Iob1);
        QCOMPARE(schemeOf("a B-x\nb E-x\nc O\nd S-x\n"), SpanScheme::Bioes);
        QCOMPARE(schemeOf("a NOUN\nb I\nc B\nd VERB\n"), SpanScheme::None);
        VERIFY_REFUSED(resolve({.constraints = "bio"}, *dataOf("a NOUN\nb VERB\n").train), "0",
                       "B-person");
    }

    void rareEntitiesCostMoreByDefault() {
        std::string rare = "Ada B-name\n";
        for (int word = 0; word < 9; ++word) {
            rare += "in O\n";
        }
        QCOMPARE(resolve({}, *dataOf(rare).train).costs, "*>*:3;O>*:1");
        QCOMPARE(resolve({}, *dataOf(noisySentences(20)).train).costs, "uniform");
    }

    void aSkipChainJoinsTheSentencesOfADocument() {
        const std::string document = "-DOCSTART- O\n\nAda B-name\nin O\n\nin O\nAda B-name\n\n";
        const RunSpec spec{.structure = "skip-chain"};
        const PreparedRun run({spec}, dataOf(document + document, {.documents = true}));
        QCOMPARE(run.train.size(), 2);
        const Coordinates& shape = *run.train.graphs().coordinates(0);
        QVERIFY(shape.findScope(std::array{0, 3}) && !shape.findScope(std::array{1, 2}));
        QCOMPARE(dataOf(document + document).train->size(), 4);
    }

    /// Two mentions of a word always differ in training, which three cannot all do.
    void aTrainedSkipChainCanBeLoose() {
        // A capital stands for a mention that the word before it gives away.
        const auto sentences = [](std::initializer_list<std::string_view> patterns) {
            std::string text;
            for (const std::string_view mentions : patterns) {
                for (const char mention : mentions) {
                    text += fmt::format("and O\nthen O\n{} O\nParis B-{}\ntoo O\nwell O\n",
                                        mention == 'C'   ? "in"
                                        : mention == 'P' ? "miss"
                                                         : "also",
                                        mention == 'C' || mention == 'c' ? "city" : "person");
                }
                text += '\n';
            }
            return text;
        };
        const Scratch scratch;
        const RunData data =
            importData(scratch.write("two.conll", sentences({"Cp", "pC", "Pc", "cP"})),
                       scratch.write("three.conll", sentences({"cpc"})))
                .data;
        const auto distanceOf = [&](const char* structure) {
            return train({{.structure = structure}}, data)
                .checkpoints.back()
                .figures.at("test.integrality_distance");
        };
        QVERIFY(distanceOf("skip-chain") > 0.05);
        QCOMPARE(distanceOf("chain"), 0.0);
    }

    void manyStatesGiveTheBestPath() {
        constexpr int states = 110;
        for (int seed = 0; seed < 12; ++seed) {
            Random random(seed);
            std::vector<double> table(states * states);
            for (double& entry : table) {
                const double lowered = random.chance(0.1) ? forbidden : -3 * random.uniform();
                entry = random.chance(0.01) ? 2 * random.uniform() : seed % 2 == 0 ? lowered : 0;
            }
            ChainScores chain{states, std::vector<double>(3 * states), table, {true, true}};
            std::ranges::generate(chain.items, [&] { return random.normal() / (1 + seed); });
            double best = forbidden;
            for (int middle = 0; middle < states; ++middle) {
                double before = forbidden;
                double after = forbidden;
                for (int end = 0; end < states; ++end) {
                    before = std::max(before, chain.items[end] + table[end * states + middle]);
                    after = std::max(after,
                                     chain.items[2 * states + end] + table[middle * states + end]);
                }
                best = std::max(best, before + chain.items[states + middle] + after);
            }
            VERIFY_NEAR(bestPath(chain, {}).value().value, best, 1e-12);
        }
    }
};

TIGHTROPE_TEST(TaggingTest)

} // namespace tightrope::test

#include "tagging_test.moc"

#include "tests/cli/measures/made_data.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/run_results.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/structured/synthetic.h>

#include <algorithm>

namespace tightrope::test {

class PredictionsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    /// Random weights make many solutions fractional. The last `edges` are strong, and repel.
    static RunRecord untrained(RunSpec spec, const RunData& data, int edges, double strength) {
        spec.passes = 1;
        spec.checkpoints = 1;
        spec.start = "random";
        RunRecord record = train({.spec = spec}, data);
        std::vector<double> weights = *record.checkpoints.back().weights;
        Random random(7);
        for (int index = 0; index < std::ssize(weights); ++index) {
            const double drawn = random.normal();
            weights[index] =
                std::ssize(weights) - index <= edges ? -strength * std::abs(drawn) : drawn;
        }
        record.checkpoints.back().weights = std::make_shared<std::vector<double>>(weights);
        return record;
    }

    /// Every allowed labelling that agrees with the known ones of `held`, best first.
    static std::vector<RankedLabels> enumerate(const FactorGraph& graph, const Assignment& held) {
        std::vector<RankedLabels> all;
        Assignment labels(graph.variableCount());
        for (int carried = 0; carried < graph.variableCount();) {
            bool agrees = true;
            for (std::size_t at = 0; at < held.size(); ++at) {
                agrees = agrees && (held[at] < 0 || held[at] == labels[at]);
            }
            if (const double score = agrees ? graph.score(labels) : forbidden; score != forbidden) {
                all.push_back({score, labels});
            }
            for (carried = 0;
                 carried < graph.variableCount() && ++labels[carried] == graph.states(carried);) {
                labels[carried++] = 0;
            }
        }
        std::ranges::sort(all, std::greater(), &RankedLabels::score);
        return all;
    }

    static void checkScores(const FactorGraph& graph, const std::vector<RankedLabels>& all,
                            const Prediction& answer) {
        int entry = 0;
        for (int variable = 0; variable < graph.variableCount(); ++variable) {
            double total = 0;
            for (int state = 0; state < graph.states(variable); ++state, ++entry) {
                const auto bestWith = [&](bool with) {
                    const auto found = std::ranges::find_if(all, [&](const RankedLabels& each) {
                        return (each.labels[variable] == state) == with;
                    });
                    return found == all.end() ? forbidden : found->score;
                };
                VERIFY_NEAR(answer.margins.at(entry), bestWith(true) - bestWith(false), 1e-7);
                total += answer.marginals.at(entry);
            }
            VERIFY_NEAR(total, 1, 1e-6);
        }
        const auto isFraction = [](double share) { return share > 1e-6 && share < 1 - 1e-6; };
        QCOMPARE(std::ranges::any_of(answer.marginals, isFraction),
                 answer.kind == AnswerKind::Exact);
    }

    /// The data's labels must be numbered as the model's are. Adds up the fractional examples.
    static void checkAll(const RunRecord& record, Dataset data, bool keeps, int& fractional) {
        Random random(3);
        for (Example& example : data.examples) {
            for (int& label : example.labels) {
                label = random.chance(0.2) ? label : unknownLabel;
            }
        }
        const Predictions rounded = predict(record, data, {}, {.keepsLabels = keeps});
        const Predictions exact = predict(
            record, data, {}, {.exact = true, .scores = true, .best = 5, .keepsLabels = keeps});
        for (int index = 0; index < data.size(); ++index) {
            const FactorGraph graph = predictedModel(record, data, index, false).graph;
            const auto all = enumerate(graph, keeps ? data.examples[index].labels : Assignment());
            const Prediction& answer = exact.examples[index];
            const Prediction& rounding = rounded.examples[index];
            QCOMPARE(answer.labels, all[0].labels);
            QCOMPARE(std::ranges::count(all, rounding.labels, &RankedLabels::labels), 1);
            QCOMPARE(rounding.kind == AnswerKind::Rounded, answer.kind == AnswerKind::Exact);
            QVERIFY(rounding.kind == AnswerKind::Rounded || rounding.labels == answer.labels);
            fractional += answer.kind == AnswerKind::Exact ? 1 : 0;
            QCOMPARE(answer.best.size(), std::min<std::size_t>(5, all.size()));
            for (std::size_t rank = 0; rank < answer.best.size(); ++rank) {
                QCOMPARE(answer.best[rank].labels, all[rank].labels);
                VERIFY_NEAR(answer.best[rank].score, all[rank].score, 1e-9);
                VERIFY_NEAR(
                    predictedModel(record, data, index, keeps).graph.score(all[rank].labels),
                    all[rank].score, 1e-9);
            }
            checkScores(graph, all, answer);
        }
    }

    RunData repeatedNames() const {
        Random random(5);
        std::string text;
        for (int sentence = 0; sentence < 25; ++sentence) {
            for (int word = 0; word < 5; ++word) {
                const char* tag = word == sentence % 4       ? "B-x"
                                  : word == sentence % 4 + 1 ? "I-x"
                                                             : "O";
                text.append(random.chance(0.7) ? "Ann " : "Bo ").append(tag).append("\n");
            }
            text += '\n';
        }
        return {std::make_shared<Dataset>(readDataset(scratch_.write("names.conll", text)).data)};
    }

private slots:
    void multiLabelAnswersAgreeWithEnumeration() {
        // So many labels are too wide for elimination, and each margin takes a solve.
        for (const auto& [labels, examples] : {std::pair(6, 40), std::pair(15, 4)}) {
            const RunData data = generateData("multi-label:" + std::to_string(labels) + ":2",
                                              {.examples = examples});
            const RunRecord record = untrained({}, data, labels * (labels - 1) / 2, 3);
            int fractional = 0;
            for (const bool keeps : {false, true}) {
                checkAll(record, *data.test, keeps, fractional);
            }
            QVERIFY(fractional > 0);
        }
    }

    void tagsAgreeWithEnumerationAndAreLegal() {
        const RunData data = repeatedNames();
        for (const std::string structure : {"chain", "skip-chain"}) {
            const RunRecord record = untrained({.structure = structure}, data, 18, 8);
            int fractional = 0;
            for (const bool keeps : {false, true}) {
                checkAll(record, *data.train, keeps, fractional);
            }
            QCOMPARE(fractional > 0, structure == "skip-chain");
            const Predictions listed = predict(record, *data.train, {}, {.best = 243});
            // Of the 243 sequences of five tags, 89 have no I-x at the start or after O.
            QCOMPARE(listed.examples[0].best.size(), 89U);
        }
    }

    void aStopLeavesLegalAnswersThatKeepTheirLabels() {
        const RunData data = repeatedNames();
        const RunRecord record = untrained({.structure = "skip-chain"}, data, 18, 8);
        const RunControl late{.deadline = RunControl::Clock::now()};
        const ScoredPredictions kept =
            predict(record, *data.train, late, {.scores = true, .keepsLabels = true});
        for (int index = 0; index < data.train->size(); ++index) {
            QCOMPARE(kept.examples[index].answerName(), "quick");
            QCOMPARE(kept.examples[index].labels, data.train->examples[index].labels);
        }
        QVERIFY(predict(record, *data.train, late).figures.empty());
    }

    void allThatWasAskedForIsSaved() {
        const RunData data = generateData("multi-label:5:2", {.examples = 30});
        const RunRecord record = untrained({}, data, 10, 3);
        const LoadedData loaded{.data = *data.test};
        const ScoredPredictions made =
            predict(record, loaded.data, {}, {.exact = true, .scores = true, .best = 3});
        const SavedPredictions saved =
            SavedPredictions::decode(SavedPredictions::of({}, loaded.data, made).encode());
        QCOMPARE(formatPredictions(
                     loaded, withAnswers(record, loaded.data, saved.examples, {}, saved.request)),
                 formatPredictions(loaded, made));
        QVERIFY(!made.figures.empty() && saved.figures == made.figures &&
                saved.errors == made.errors);
    }

    void droppedWeightsAreRecoveredExactly() {
        const RunData data = generateData("multi-label:5:3", {.examples = 60});
        for (const char* trainer : {"bcfw", "subgradient", "max-random"}) {
            const RunRecord whole =
                train({.spec = {.trainer = trainer, .passes = 8, .checkpoints = 9}}, data);
            RunRecord thinned = whole;
            for (int index = 1; index + 1 < std::ssize(whole.checkpoints); ++index) {
                thinned.checkpoints[index].weights = nullptr;
            }
            const RunInspector inspector(thinned, data);
            QVERIFY(
                !inspector.restored(thinned, 5, {.deadline = RunControl::Clock::now()}).weights);
            for (const int index : {3, 1, 5, 4, 5}) {
                const Checkpoint found = inspector.restored(thinned, index);
                QVERIFY2(found.weights && *found.weights == *whole.checkpoints[index].weights,
                         trainer);
            }
            thinned.checkpoints[2].figures[FigureId::WeightNorm] *= 1.001;
            QVERIFY(!RunInspector(thinned, data).restored(thinned, 2).weights);
        }
    }
};

TIGHTROPE_TEST(PredictionsTest)

} // namespace tightrope::test

#include "predictions_test.moc"

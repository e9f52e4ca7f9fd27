#include "tests/support/tab_separated.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/train.h>

namespace tightrope::test {
namespace {

std::string datasetFile(const std::string& name) {
    const auto file = referenceFile("datasets/" + name);
    return exists(file) ? file.string() : file.string() + ".gz";
}

RunData publicData(const std::string& train, const std::string& test) {
    return importData(datasetFile(train), test.empty() ? "" : datasetFile(test)).data;
}

Figures endOf(const RunSpec& spec, const RunData& data) {
    return train({spec}, data, {}, {.curves = false}).checkpoints.back().figures;
}

/// A sanitizer makes training thirty times slower, so it gets only the smallest dataset.
constexpr std::size_t datasetCount = TIGHTROPE_SANITIZED ? 1 : 3;

std::vector<TabRow> referenceRows(std::string_view weights) {
    std::vector<TabRow> rows = readTabRows(referenceFile("datasets/reference.tsv"));
    std::erase_if(rows, [&](const TabRow& row) {
        return row.at("weights") != weights ||
               (datasetCount == 1 && row.at("dataset") != "emotions");
    });
    return rows;
}

double numberIn(const TabRow& row, const std::string& column) {
    return QByteArray(row.at(column).c_str()).toDouble();
}

RunData dataOf(const TabRow& row) {
    return publicData(row.at("dataset") + "-train.arff", row.at("dataset") + "-test.arff");
}

/// Divides the labels' own weights by the root of their number.
std::vector<double> balanced(std::vector<double> weights, const PreparedRun& run) {
    const int width = run.map.nodes.size() + 1;
    for (double& weight : std::span(weights).first(width * run.map.labelNames.size())) {
        weight /= std::sqrt(width);
    }
    return weights;
}

double meanExactHinge(const GraphSet& graphs, Weights weights) {
    Oracle oracle(graphs, Inference::Exact);
    double sum = 0;
    for (int example = 0; example < graphs.size(); ++example) {
        oracle.load(example, weights);
        sum += oracle.solveAugmented(graphs.labels(example), {}).upperBound;
    }
    return sum / graphs.size();
}

} // namespace

class TrainingReferenceTest : public QObject {
    Q_OBJECT
private slots:
    void init() { REQUIRE_REFERENCE_DATA(); }

    void fixedWeightsGiveTheIndependentFigures() {
        QCOMPARE(referenceRows("fixed_sine").size(), datasetCount);
        for (const TabRow& row : referenceRows("fixed_sine")) {
            const PreparedRun run({}, dataOf(row));
            QCOMPARE(run.dimension(), std::stoi(row.at("d")));
            std::vector<double> weights(run.dimension());
            for (int k = 0; k < std::ssize(weights); ++k) {
                weights[k] = std::sin(k * k + 1);
            }
            weights = balanced(weights, run);
            Measurement measurement(run, weights, Measurement::Extent::Whole);
            QVERIFY(measurement.measure(Depth::Full, {}));
            const Figures figures = measurement.figures();
            for (const std::string split : {"train", "test"}) {
                for (const auto& [ours, theirs] :
                     {std::pair(".hinge", "_relaxed_hinge"),
                      {".hamming", "_hamming_rounded"},
                      {".l1", "_l1_loss_lp"},
                      {".map_hamming", "_hamming_map"},
                      {".integral_share", "_integral_share"},
                      {".integrality_distance", "_integrality_distance"}}) {
                    VERIFY_NEAR(figures.at(split + ours), numberIn(row, split + theirs), 1e-6);
                }
                VERIFY_NEAR(
                    meanExactHinge(run.part(split == "train" ? Split::Train : Split::Test).graphs(),
                                   weights),
                    numberIn(row, split + "_exact_hinge"), 1e-6);
            }
        }
    }

    void trainingBracketsTheIndependentOptimum() {
        QCOMPARE(referenceRows("trained").size(), 4 * datasetCount);
        for (const TabRow& row : referenceRows("trained")) {
            const Figures figures = endOf({.lambda = numberIn(row, "lambda")}, dataOf(row));
            QVERIFY(figures.at("dual") <= numberIn(row, "primal") &&
                    numberIn(row, "dual") <= figures.at("primal"));
            QVERIFY(figures.at("gap") <= 0.01);
            VERIFY_NEAR(figures.at("test.hamming"), numberIn(row, "test_hamming_rounded"), 0.01);
            VERIFY_NEAR(figures.at("test.integral_share"), numberIn(row, "test_integral_share"),
                        0.015);
        }
    }

    /// The reference shuffled once, and differently.
    void shuffledLabelsAreTightAndWrong() {
        QCOMPARE(referenceRows("trained_shuffled_labels").size(), 2 * datasetCount);
        for (const TabRow& row : referenceRows("trained_shuffled_labels")) {
            const Figures figures =
                endOf({.lambda = numberIn(row, "lambda"), .shuffleLabels = true}, dataOf(row));
            VERIFY_NEAR(figures.at("primal"), numberIn(row, "primal"), 0.03);
            VERIFY_NEAR(figures.at("train.hamming"), numberIn(row, "train_hamming_rounded"), 0.03);
            QVERIFY(figures.at("train.integral_share") >= 0.98);
        }
    }

    /// Means of 5 draws here and 20 there differ with half the deviation of one draw.
    void randomWeightsAreAsTightAsTheirScaleDecides() {
        constexpr int draws = 5;
        for (const std::string scale : {"gaussian", "gaussian_scaled"}) {
            const auto means = referenceRows(scale + "_mean");
            const auto deviations = referenceRows(scale + "_sd");
            QCOMPARE(means.size(), datasetCount);
            for (std::size_t at = 0; at < means.size(); ++at) {
                const PreparedRun run({}, {dataOf(means[at]).train});
                Figures sums;
                for (int draw = 0; draw < draws; ++draw) {
                    std::vector<double> weights =
                        randomWeights(run.settings, run.dimension(), draw);
                    weights = scale == "gaussian" ? weights : balanced(weights, run);
                    Measurement measurement(run, weights, Measurement::Extent::Whole);
                    QVERIFY(measurement.measure(Depth::Quick, {}));
                    for (const auto& [name, value] : measurement.figures()) {
                        sums[name] += value;
                    }
                }
                for (const auto& [ours, theirs] :
                     {std::pair("train.hinge", "train_relaxed_hinge"),
                      {"train.integral_share", "train_integral_share"}}) {
                    QVERIFY(std::abs(sums.at(ours) / draws - numberIn(means[at], theirs)) <=
                            2 * numberIn(deviations[at], theirs));
                }
            }
        }
    }

    void sparseDataTrains() {
        QVERIFY(endOf({.passes = 4}, publicData("medical-train.arff", "medical-test.arff"))
                    .at("test.hamming") < 0.015);
        QVERIFY(
            endOf({.passes = 3, .examples = 300, .holdout = 0.1}, publicData("meka-enron.arff", ""))
                .at("test.hamming") < 0.06);
    }

    void chainsReachTheirAccuracyWithDefaults() {
        const RunData letters =
            publicData("ocr-letters-fold0.crfsuite.txt", "ocr-letters-folds1to9.crfsuite.txt");
        QVERIFY(endOf({}, letters).at("test.accuracy") >= 0.78);
        QVERIFY(endOf({}, {letters.test, letters.train}).at("test.accuracy") >= 0.86);
        QVERIFY(endOf({}, publicData("wo_wtb-ud-train.conllu", "wo_wtb-ud-test.conllu"))
                    .at("test.accuracy") >= 0.90);
    }

    void bothTrainersParseFromPartOfTheTreebank() {
        const RunData data = publicData("wo_wtb-ud-train.conllu", "");
        for (const char* trainer : {"max-all", "max-random"}) {
            const RunSpec spec{.structure = "parse",
                               .trainer = trainer,
                               .passes = 3,
                               .examples = 300,
                               .holdout = 0.1};
            QVERIFY(endOf(spec, data).at("test.accuracy") >= 0.75);
        }
    }
};

TIGHTROPE_TEST(TrainingReferenceTest)

} // namespace tightrope::test

#include "training_reference_test.moc"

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

} // namespace

class TrainingReferenceTest : public QObject {
    Q_OBJECT
private slots:
    void init() { REQUIRE_REFERENCE_DATA(); }

    void fixedWeightsGiveTheIndependentFigures() {
        int rows = 0;
        for (const TabRow& row : readTabRows(referenceFile("datasets/reference.tsv"))) {
            if (row.at("weights") != "fixed_sine") {
                continue;
            }
            ++rows;
            const PreparedRun run({}, publicData(row.at("dataset") + "-train.arff",
                                                 row.at("dataset") + "-test.arff"));
            QCOMPARE(run.train.dimension(), std::stoi(row.at("d")));
            const int width = run.encoding.nodes.size() + 1;
            std::vector<double> weights(run.train.dimension());
            for (int k = 0; k < std::ssize(weights); ++k) {
                weights[k] = std::sin(k * k + 1) /
                             (k < width * run.train.data->labelCount() ? std::sqrt(width) : 1);
            }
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
                    VERIFY_NEAR(figures.at(split + ours),
                                QByteArray(row.at(split + theirs).c_str()).toDouble(), 1e-6);
                }
            }
        }
        QCOMPARE(rows, 3);
    }

    void trainingBracketsTheIndependentOptimum() {
        int rows = 0;
        for (const TabRow& row : readTabRows(referenceFile("datasets/reference.tsv"))) {
            const auto number = [&](const char* column) {
                return QByteArray(row.at(column).c_str()).toDouble();
            };
            if (row.at("weights") != "trained" ||
                number("lambda") < (row.at("dataset") == "emotions" ? 0.01 : 0.1)) {
                continue;
            }
            ++rows;
            const Figures figures =
                endOf({.lambda = number("lambda")}, publicData(row.at("dataset") + "-train.arff",
                                                               row.at("dataset") + "-test.arff"));
            QVERIFY(figures.at("dual") <= number("primal") &&
                    number("dual") <= figures.at("primal"));
            QVERIFY(figures.at("gap") <= 0.01);
            VERIFY_NEAR(figures.at("test.hamming"), number("test_hamming_rounded"), 0.01);
            VERIFY_NEAR(figures.at("test.integral_share"), number("test_integral_share"), 0.015);
        }
        QCOMPARE(rows, 7);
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

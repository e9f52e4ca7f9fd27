#include "tests/engine/guarantees/guaranteed_runs.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/bounds/confidence.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/guarantees/certify.h>
#include <tightrope/experiment/project/project_data.h>

namespace tightrope::test {

class ErrorBoundTest : public QObject {
    Q_OBJECT

    static double errorOf(const RunRecord& record) {
        return record.checkpoints.back().figures.at("test.hamming");
    }

private slots:
    void itInvertsTheHeldOutError() {
        const RunData data{fileRows(50, 1), fileRows(200, 2)};
        const RunRecord record = trainWithoutCurves({}, data);
        const BoundReport bound = finalBound(record, "held-out-error");
        QVERIFY(bound.guarantee() && errorOf(record) > 0);
        VERIFY_NEAR(bound.value, klInverse(errorOf(record), std::log(30 / 0.05) / 200), 1e-9);
        VERIFY_NEAR(boundNamed(certify(record, *data.test).bounds(), "held-out-error").value,
                    klInverse(errorOf(record), std::log(1 / 0.05) / 200), 1e-9);
    }

    void anExampleThatTrainingSawIsWhollyWrong() {
        const double fresh = errorOf(trainWithoutCurves({}, {fileRows(50, 1), fileRows(90, 2)}));
        for (const int leaked : {10, 11}) {
            const auto test = fileRows(90, 2);
            std::ranges::copy(fileRows(leaked, 1)->examples, std::back_inserter(test->examples));
            const RunRecord record = trainWithoutCurves({}, {fileRows(50, 1), test});
            for (const auto& reports : {boundsAt(record, 0), certify(record, *test).bounds()}) {
                const BoundReport bound = boundNamed(reports, "held-out-error");
                VERIFY_NEAR(inputNamed(bound, "empirical"), (90 * fresh + leaked) / (90 + leaked),
                            1e-9);
                QCOMPARE(bound.guarantee(), leaked == 10);
            }
        }
    }

    void onlyDistinctLabelledExamplesCount() {
        const RunRecord record = trainWithoutCurves({}, {fileRows(50, 1)});
        const auto data = fileRows(60, 2);
        const auto examples = [&] {
            return inputNamed(boundNamed(certify(record, *data).bounds(), "held-out-error"),
                              "examples");
        };
        for (int example = 0; example < 20; ++example) {
            data->examples[example].labels.clear();
        }
        QCOMPARE(examples(), 40.0);
        std::ranges::copy(std::vector(data->examples), std::back_inserter(data->examples));
        QCOMPARE(examples(), 40.0);
        std::ranges::for_each(data->examples, [](Example& example) { example.labels.clear(); });
        VERIFY_REFUSED(examples(), "0", "no such bound");
    }

    void aRunWithoutARelaxationIsCertifiedByItsError() {
        const RunData data = generateData("trees:5", {.examples = 100});
        const RunRecord record = trainWithoutCurves({{.checkpoints = 1}}, data);
        const Certificate certificate = certify(record, *data.test);
        QVERIFY(!certificate.hasDistances() && certificate.bound.guarantee());
        VERIFY_NEAR(certificate.bound.value, klInverse(errorOf(record), std::log(20) / 100), 1e-9);
        VERIFY_NEAR(finalBound(record, "held-out-error").value, certificate.bound.value, 1e-9);
        VERIFY_REFUSED(certify(record, *data.test, 0.05, {}, {.target = 0.1}), "0",
                       "no relaxation");
    }

    void theOfferSetsAsideWhatItSays() {
        for (const auto& [rows, aside] : {std::pair(1777, 100), {137, 27}}) {
            const RunData data{fileRows(rows, 1)};
            const RunSpec spec{.structure = "none", .passes = 1};
            const SetAside offer = offerToSetAside(trainWithoutCurves({spec}, data)).value();
            const RunRecord again = trainWithoutCurves({offer.appliedTo(spec)}, data);
            QCOMPARE(offer.examples, aside);
            QCOMPARE(again.facts.at("test_examples"), 1.0 * aside);
            VERIFY_NEAR(finalBound(again, "held-out").value, offer.bestBound, 1e-9);
            QVERIFY(finalBound(again, "held-out-error").guarantee() && !offerToSetAside(again));
        }
        QVERIFY(!offerToSetAside(trainWithoutCurves({}, {fileRows(99, 1)})));
    }

    void yeastIsGuaranteed() {
        REQUIRE_REFERENCE_DATA();
        const RunData data = importData(referenceFile("datasets/yeast-train.arff.gz"),
                                        referenceFile("datasets/yeast-test.arff.gz"))
                                 .data;
        const RunRecord record = trainWithoutCurves({}, data);
        const BoundReport error = finalBound(record, "held-out-error");
        QVERIFY(error.guarantee() && error.value < 0.27);
        const BoundReport anytime = boundNamed(certify(record, *data.test).bounds(), "anytime");
        QVERIFY(anytime.guarantee() && anytime.value < 0.006);
    }
};

TIGHTROPE_TEST(ErrorBoundTest)

} // namespace tightrope::test

#include "error_bound_test.moc"

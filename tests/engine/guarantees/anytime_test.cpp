#include "tests/engine/guarantees/guaranteed_runs.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/guarantees/certify.h>

#include <numeric>

namespace tightrope::test {

class AnytimeTest : public QObject {
    Q_OBJECT

    RunRecord clique_;

    static double boundOn(const ValueCounts& values) {
        BoundInputs inputs{.values = &values};
        for (const auto& [value, count] : values) {
            inputs.examples += count;
            inputs.empirical += value * count;
        }
        inputs.empirical /= inputs.examples;
        return evaluateBound("anytime", inputs).value;
    }

    /// The exact chance that a bound on a coin's mean is ever under it.
    static double chanceOfEverFailing(const char* name, double chance, int tosses) {
        std::vector<double> unfailed{1}; // By the number of ones.
        for (int toss = 1, fewest = 0; toss <= tosses; ++toss) {
            unfailed.push_back(0);
            for (int ones = toss; ones >= fewest; --ones) {
                unfailed[ones] =
                    unfailed[ones] * (1 - chance) + (ones > 0 ? unfailed[ones - 1] * chance : 0);
            }
            while (evaluateBound(name, {1.0 * toss, 1.0 * fewest / toss}).value < chance) {
                unfailed[fewest++] = 0;
            }
        }
        return 1 - std::reduce(unfailed.begin(), unfailed.end());
    }

    static Dataset freshCliques(int count) {
        return *generateData("planted-clique", {count, 0, nullptr, 1}).test;
    }

private slots:
    void initTestCase() {
        clique_ = trainWithoutCurves({}, {generateData("planted-clique", {.examples = 200}).train});
    }

    void matchesKnownValues() {
        VERIFY_NEAR(boundOn({{0, 1000}}), 0.00416142, 1e-8);
        VERIFY_NEAR(boundOn({{0, 980}, {0.5, 20}}), 0.01727674, 1e-8);
        VERIFY_NEAR(boundOn({{0, 180}, {1, 20}}), 0.17376578, 1e-8);
        QCOMPARE(boundOn({{1, 5}}), 1.0);
    }

    void withoutTheValuesItAssumesTheWorst() {
        const auto fromMean = [](double largest) {
            return evaluateBound("anytime",
                                 {.examples = 1000, .empirical = 0.01, .largest = largest})
                .value;
        };
        VERIFY_NEAR(fromMean(0.5), 0.01727674, 1e-8);
        QVERIFY(fromMean(0.5) > boundOn({{0, 900}, {0.1, 100}}) && fromMean(1) > fromMean(0.5));
        VERIFY_REFUSED(fromMean(0.001), "0", "largest");
    }

    void itMayBeWatchedAndHeldOutMayNot() {
        for (const double chance : {0.05, 0.5}) {
            const double failing = chanceOfEverFailing("anytime", chance, 2000);
            QVERIFY2(failing > 0.025 && failing <= 0.05, qPrintable(QString::number(failing)));
            QVERIFY(chanceOfEverFailing("held-out", chance, 2000) > 0.05);
        }
    }

    void aTargetEndsTheSameCurveEarly() {
        const Dataset data = freshCliques(1500);
        std::vector<double> shown;
        const auto watch = [&](const AnytimeCurve& curve) { shown.push_back(curve.bounds.back()); };
        const Certificate whole = certify(clique_, data, 0.05, {.threads = 2}, {.onCurve = watch});
        QCOMPARE(whole.bound.name, "held-out");
        QCOMPARE(shown, whole.curve.bounds);
        QCOMPARE(boundNamed(whole.bounds(), "anytime").value, shown.back());

        const Certificate early = certify(clique_, data, 0.05, {.threads = 1}, {.target = 0.03});
        shown.erase(std::ranges::find_if(shown, [](double bound) { return bound <= 0.03; }) + 1,
                    shown.end());
        QCOMPARE(early.curve.bounds, shown);
        QVERIFY(early.bound.name == "anytime" && early.bound.guarantee() && early.unread > 0);
        QCOMPARE(early.examples + early.unread, 1500);
        // The others would not hold at a length that the values chose.
        QVERIFY(early.others.empty());
        VERIFY_REFUSED(certify(clique_, data, 0.05, {}, {.target = 0}), "0", "target");
    }

    void aStopCostsItNothing() {
        std::stop_source stop;
        const auto stopSoon = [&](const AnytimeCurve& curve) {
            if (curve.examples.back() >= 200) {
                stop.request_stop();
            }
        };
        const Certificate stopped = certify(clique_, freshCliques(1000), 0.05,
                                            {.stop = stop.get_token()}, {.onCurve = stopSoon});
        QVERIFY(stopped.bound.name == "anytime" && stopped.bound.value < 0.1);
        QCOMPARE(inputNamed(stopped.bound, "examples"), 1000.0 - stopped.unsolved);
        QVERIFY(boundNamed(stopped.bounds(), "held-out").value > 0.7);
    }

    void aFileSortedByItsValuesCannotReachATarget() {
        const RunRecord record = trainWithoutCurves({{.structure = "none"}}, {fileRows(60, 1)});
        const auto data =
            fileRows(540, 2); // Each has distance 0, and the training rows count as 1.
        std::ranges::copy(fileRows(60, 1)->examples, std::back_inserter(data->examples));
        const Certificate found = certify(record, *data, 0.05, {}, {.target = 0.05});
        QVERIFY(found.unread == 0 && !found.curve.diagnostic);
        QVERIFY(certify(record, *fileRows(60, 1)).curve.diagnostic);
        VERIFY_NEAR(found.bound.value, boundOn({{0, 540}, {1, 60}}), 1e-9);
    }

    void copiesAddNothing() {
        const RunRecord record = trainWithoutCurves({{.structure = "none"}}, {fileRows(60, 1)});
        const auto data = fileRows(20, 2);
        data->examples.resize(2000, data->examples.front());
        VERIFY_NEAR(certify(record, *data, 0.05, {}, {.target = 0.05}).bound.value,
                    boundOn({{0, 20}}), 1e-9);
    }
};

TIGHTROPE_TEST(AnytimeTest)

} // namespace tightrope::test

#include "anytime_test.moc"

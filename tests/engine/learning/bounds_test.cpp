#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/gibbs.h>

#include <array>

namespace tightrope::test {

class BoundsTest : public QObject {
    Q_OBJECT

    static BoundInputs ball(double m, double d, double b, double r, double delta, double loss) {
        return {.examples = m,
                .empirical = loss,
                .delta = delta,
                .dimension = d,
                .featureBound = b,
                .radius = r};
    }
    static BoundInputs clique(double loss = 0.1) {
        return ball(1000, 3, std::sqrt(3), 10, 0.05, loss);
    }
    static double valueOf(std::string_view name, const BoundInputs& inputs) {
        return evaluateBound(name, inputs).value;
    }

private slots:
    void corollaryMatchesKnownValues() {
        VERIFY_NEAR(valueOf("corollary-1", clique()), 0.46477936, 1e-8);
        VERIFY_NEAR(valueOf("corollary-1", ball(100, 50, 1, 10, 0.05, 0.2)), 3.12225905, 1e-8);
        VERIFY_NEAR(valueOf("corollary-1", ball(100000, 10, 2, 5, 0.01, 0.05)), 0.15364369, 1e-8);
    }

    void theOthersShareItsSlack() {
        for (const char* name : {"theorem-1-ramp", "theorem-1-hinge", "risk"}) {
            VERIFY_NEAR(valueOf(name, clique()), 0.36477936, 1e-8);
        }
        BoundInputs inputs = clique();
        inputs.states = 26;
        VERIFY_NEAR(valueOf("rounding", inputs), 2 * 0.46477936, 1e-7);
        // With mBR below 1 the logarithm counts as 0.
        VERIFY_NEAR(valueOf("risk", ball(100, 50, 0.001, 1, 0.05, 0)),
                    0.08 + 2 * std::sqrt(std::log(40) / 200), 1e-12);
    }

    void coveringInvertsTheDivergence() {
        const double q = valueOf("covering", clique(0.2)) - 0.004;
        const double p = 0.204;
        VERIFY_NEAR(p * std::log(p / q) + (1 - p) * std::log((1 - p) / (1 - q)),
                    (3 * std::log(1 + 20000 * std::sqrt(3)) + std::log(20)) / 1000, 1e-12);
        QVERIFY(q > p);
        VERIFY_NEAR(valueOf("covering", clique(1)), 1.004, 1e-12);
    }

    void heldOutMatchesKnownValues() {
        VERIFY_NEAR(valueOf("held-out", {.examples = 1000}), 0.00299125, 1e-8);
        VERIFY_NEAR(valueOf("held-out", {.examples = 1000, .empirical = 0.01}), 0.01975613, 1e-8);
        VERIFY_NEAR(valueOf("held-out", {.examples = 200, .empirical = 0.1, .checkpoints = 50}),
                    0.19651993, 1e-8);
        VERIFY_NEAR(
            valueOf("held-out", {.examples = 200, .empirical = 0.1, .runs = 10, .checkpoints = 5}),
            0.19651993, 1e-8);
    }

    void gibbsBoundsMatchKnownValues() {
        const std::array<std::array<double, 11>, 3> rows{
            {{100, 105, 3, 0.05, 0.9, 1.34956595, 0.5, 4, 1365, 415.78520649, 222},
             {1e4, 360, 25, 0.05, 0.2, 0.33040618, 0.8, 8, 7776, 1535.76623937, 3685},
             {1e8, 180, 0.1, 0.01, 0.1, 0.10036318, 5.0 / 6, 3, 1280, 0.27567789, 51}}};
        for (const auto& [n, l, q, delta, loss, mcAllester, beta, s, r, honorio, proposals] :
             rows) {
            const BoundInputs inputs{.examples = n,
                                     .empirical = loss,
                                     .delta = delta,
                                     .parts = l,
                                     .squaredNorm = q,
                                     .beta = beta,
                                     .nonZeros = s,
                                     .logOutputs = std::log(r)};
            VERIFY_NEAR(valueOf("mcallester", inputs), mcAllester, 1e-8);
            VERIFY_NEAR(valueOf("honorio-jaakkola", inputs), honorio, 1e-7);
            QCOMPARE(proposalsNeeded(n, beta, q), proposals);
        }
        VERIFY_NEAR(
            logOrderings({.examples = 10, .parts = 6, .nonZeros = 2, .logOutputs = std::log(3)}),
            std::log(15) + 4 * std::log(30), 1e-12);
    }

    void undefinedBoundsAreRefused() {
        VERIFY_REFUSED(valueOf("mcallester", {.examples = 100, .parts = 10}), "0", "undefined");
        VERIFY_REFUSED(valueOf("mcallester", {.examples = 100, .parts = 10, .squaredNorm = 2000}),
                       "0", "undefined");
        VERIFY_REFUSED(valueOf("held-out", {.examples = 0}), "0", "examples");
        VERIFY_REFUSED(valueOf("held-out", {.examples = 5, .delta = 1}), "0", "delta");
        VERIFY_REFUSED(valueOf("nothing", {}), "0", "corollary-1");
    }

    void standingFollowsTheConditions() {
        QCOMPARE(evaluateBound("corollary-1", clique(), {}).standing(), "guarantee");
        QCOMPARE(evaluateBound("corollary-1", clique(0.74), {}).standing(), "vacuous guarantee");
        QCOMPARE(evaluateBound("theorem-1-ramp", clique(), {}).standing(), "diagnostic");
        for (const BoundEntry& entry : boundCatalogue()) {
            BoundInputs inputs = clique();
            inputs.parts = inputs.squaredNorm = inputs.draws = 1;
            QVERIFY(!evaluateBound(entry.name, inputs).guarantee());
        }
        const std::array broken{BrokenAssumption{Assumption::KnownFeatureBound, "measured"}};
        QCOMPARE(evaluateBound("risk", clique(), broken).unmet(),
                 std::vector<std::string>{"measured"});
        QVERIFY(evaluateBound("held-out", clique(), broken).guarantee());
    }

    void examplesNeededIsTheFewest() {
        const BoundReport report = evaluateBound("corollary-1", clique());
        const double needed = examplesNeeded(report, 0.3).value();
        QVERIFY(*boundWithExamples(report, needed) < 0.3);
        QVERIFY(*boundWithExamples(report, needed - 1) >= 0.3);
        QVERIFY(!examplesNeeded(report, 0.2));
    }
};

TIGHTROPE_TEST(BoundsTest)

} // namespace tightrope::test

#include "bounds_test.moc"

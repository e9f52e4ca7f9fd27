#include "tests/engine/inference/solver_checks.h"

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/tightening/tightening.h>

namespace tightrope::test {

class TighteningTest : public QObject {
    Q_OBJECT

    static std::vector<Obstruction> obstructionsOf(const Problem& problem) {
        return findObstructions(problem, solveRelaxed(problem).marginals, 10);
    }

    static void addOddRing(FactorGraph& graph, int length, double strength) {
        const int first = graph.variableCount();
        for (int index = 0; index < length; ++index) {
            graph.addVariable(2);
        }
        for (int index = 0; index < length; ++index) {
            graph.addFactor({first + index, first + (index + 1) % length},
                            {0, strength, strength, 0});
        }
    }

private slots:
    void theTriangleIsOneFrustratedCycle() {
        const FactorGraph graph = frustratedTriangle();
        const auto found = obstructionsOf(compile(graph));
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].cluster.variables, (std::vector{0, 1, 2}));
        VERIFY_NEAR(found[0].violation, 1, 1e-9);
        QVERIFY(describe(found[0], graph).starts_with("The cycle through x0, x1 and x2"));
        VERIFY_NEAR(solveRelaxed(compile(graph), {"auto", {found[0].cluster}}).value, 2.5, 1e-9);
    }

    void longCyclesAreFoundAndRankedByWhatTheyHoldUp() {
        FactorGraph graph;
        addOddRing(graph, 3, 0.5);
        addOddRing(graph, 11, 2);
        const auto found = obstructionsOf(compile(graph));
        QCOMPARE(found.size(), 2U);
        QCOMPARE(found[0].cluster.variables.size(), 11U);
        VERIFY_NEAR(found[0].promise, 2, 1e-6);
        VERIFY_NEAR(found[1].promise, 0.5, 1e-6);
        const TighteningResult result = tightenFully(compile(graph));
        VERIFY_NEAR(result.bounds.front(), 23.5, 1e-9);
        VERIFY_NEAR(result.relaxed.value, 21, 1e-9);
    }

    void aTripletCatchesWhatNoCycleInequalityCan() {
        // Two edges copy a state and the third shifts it, so no assignment pleases all three.
        FactorGraph graph;
        for (int variable = 0; variable < 3; ++variable) {
            graph.addVariable(3);
        }
        graph.addFactor({0, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1});
        graph.addFactor({1, 2}, {1, 0, 0, 0, 1, 0, 0, 0, 1});
        graph.addFactor({0, 2}, {0, 1, 0, 0, 0, 1, 1, 0, 0});
        const TighteningResult result = tightenFully(compile(graph));
        VERIFY_NEAR(result.bounds.front(), 3, 1e-9);
        VERIFY_NEAR(result.relaxed.value, 2, 1e-9);
    }

    void overlappingFactorsAreMadeToAgree() {
        FactorGraph graph;
        for (int variable = 0; variable < 4; ++variable) {
            graph.addVariable(2);
        }
        graph.addFactor({0, 1, 2}, {1, 1, 0, 0, 0, 0, 1, 1});
        graph.addFactor({0, 1, 3}, {0, 0, 1, 1, 1, 1, 0, 0});
        const TighteningResult result = tightenFully(compile(graph));
        QCOMPARE(result.clusters, (std::vector<Cluster>{{Cluster::Kind::Joint, {0, 1}}}));
        VERIFY_NEAR(result.bounds.front(), 2, 1e-9);
        VERIFY_NEAR(result.relaxed.value, 1, 1e-9);
    }

    void tighteningNeverCutsOffAnAssignment() {
        int lowered = 0;
        for (int seed = 0; seed < trials(300); ++seed) {
            const CaseName name(seed);
            const Problem problem =
                seed % 150 == 1 ? middlingProblem(seed / 150) : compile(awkwardModel(seed));
            const TighteningResult result = tightenFully(problem);
            checkRelaxed(problem, result.relaxed,
                         solveRelaxed(problem, {"glpk", result.clusters}).value);
            STOP_IF_FAILED();
            const double best = solveExact(problem).value;
            QVERIFY(result.relaxed.upperBound >=
                    best - allowedError(problem, best, exactTolerance));
            lowered +=
                result.relaxed.value < result.bounds.front() - allowedError(problem, best, 1e-3);
        }
        QVERIFY(lowered > 20);
    }

    void shortCyclesAreTrianglesAndFaces() {
        QCOMPARE(
            shortCycles(*compile(generateModel("grid", {.size = 4}).graph).coordinates, 100).size(),
            9U);
        QCOMPARE(shortCycles(*compile(generateModel("clique", {.size = 5}).graph).coordinates, 100)
                     .size(),
                 10U);
        QCOMPARE(
            shortCycles(*compile(generateModel("clique", {.size = 5}).graph).coordinates, 4).size(),
            4U);
    }
};

TIGHTROPE_TEST(TighteningTest)

} // namespace tightrope::test

#include "tightening_test.moc"

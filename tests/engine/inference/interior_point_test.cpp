#include "tests/engine/inference/solver_checks.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/dual/region_lp.h>
#include <tightrope/inference/tightening/tightening.h>

namespace tightrope::test {

class InteriorPointTest : public QObject {
    Q_OBJECT
private slots:
    /// Dual ascent uses it only on large parts, so here it is driven alone on awkward small ones.
    void agreesWithSimplexOrSaysThatItFailed() {
        int feasible = 0;
        int solved = 0;
        for (int seed = 0; seed < trials(300); ++seed) {
            const CaseName name(seed);
            const Problem problem =
                seed % 15 == 0 ? middlingProblem(seed / 15) : compile(awkwardModel(seed));
            const auto clusters = shortCycles(*problem.coordinates, seed % 4);
            const double optimum = solveRelaxed(problem, {"glpk", clusters}).value;
            const RegionGraph graph(problem.coordinates, clusters);
            DualPoint dual(graph, problem);
            LpWorkspace workspace(graph);
            workspace.activateEverything();
            feasible += optimum != forbidden;
            if (!RegionLp(dual, workspace, regionsBottomUp(graph), {}, problem.scale())
                     .solveFromInside({}) ||
                problem.constant == forbidden) {
                continue;
            }
            ++solved;
            VERIFY_NEAR(problem.value(workspace.marginals), optimum,
                        allowedError(problem, optimum, relaxedTolerance));
            // Where no table has a range, the program's unit is 1 and the tolerance's is 0.
            VERIFY_NEAR(dual.bound(), optimum,
                        problem.scale() > 0 ? allowedError(problem, optimum, relaxedTolerance)
                                            : 1e-8);
            VERIFY_NEAR(polytopeViolation(*problem.coordinates, workspace.marginals), 0, 1e-8);
        }
        QVERIFY2(solved > 0.95 * feasible,
                 qPrintable(QString("%1 of %2").arg(solved).arg(feasible)));
    }

    void aGlpkFailureIsAnErrorAndTheNextProgramWorks() {
        LpData data{.totals = {1}};
        data.addEntry(0, 1);
        data.endColumn(2);
        LpData repeatedEntry = data;
        repeatedEntry.addEntry(0, 1);
        repeatedEntry.addEntry(0, 1);
        repeatedEntry.endColumn(0);
        QVERIFY_THROWS_EXCEPTION(Error, LinearProgram{repeatedEntry});
        LinearProgram program(data);
        QVERIFY_THROWS_EXCEPTION(Error, program.setGains(std::array{std::nan("")}));
        QCOMPARE(program.solve(LinearProgram::Method::Dual, {}), LpStatus::Optimal);
        QCOMPARE(program.value(0), 1.0);
    }
};

TIGHTROPE_TEST(InteriorPointTest)

} // namespace tightrope::test

#include "interior_point_test.moc"

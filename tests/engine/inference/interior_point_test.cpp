#include "tests/engine/inference/solver_checks.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/dual/region_lp.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/lp/sparse_ldl.h>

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

    void roundingDoesNotStopAModelWithoutScores() {
        FactorGraph graph;
        graph.addFactor({graph.addVariable(2), graph.addVariable(2)}, {forbidden, 0, 0, forbidden});
        for (double bound : {-1e-16, 1e-16}) {
            QCOMPARE(settle(0, bound, relaxedTolerance, compile(graph)), Status::Optimal);
        }
    }

    /// The hub's column is so long that rounding errors along it once kept the method from ending.
    void solvesAWheel() {
        constexpr int spokes = 2000;
        Random random(0);
        FactorGraph graph;
        const auto addPotts = [&](int first, int second) {
            const double same = random.uniform(-1, 1);
            graph.addFactor({first, second}, {same, 0, 0, 0, same, 0, 0, 0, same});
        };
        for (int variable = 0; variable <= spokes; ++variable) {
            graph.addFactor({graph.addVariable(3)}, {0, random.uniform(-0.1, 0.1), 0});
        }
        for (int spoke = 1; spoke <= spokes; ++spoke) {
            addPotts(0, spoke);
            addPotts(spoke, spoke % spokes + 1);
        }
        const Problem problem = compile(graph, Sharing::Never);
        const RegionGraph regions(problem.coordinates, {});
        DualPoint dual(regions, problem);
        LpWorkspace workspace(regions);
        workspace.activateEverything();
        QVERIFY(RegionLp(dual, workspace, regionsBottomUp(regions), {}, 1).solveFromInside({}));
        VERIFY_NEAR(problem.value(workspace.marginals), dual.bound(), 1e-6);
    }

    /// The densest matrices need several panels, each of several blocks.
    void factorsSolveQuasiDefiniteSystems() {
        for (int seed = 0; seed < trials(30); ++seed) {
            const CaseName name(seed);
            Random random(seed);
            const int size = 1 + random.below(300);
            std::vector<std::pair<int, int>> entries(size * random.below(12));
            for (auto& [row, column] : entries) {
                row = random.below(size);
                column = random.below(size);
            }
            std::erase_if(entries, [](const auto& entry) { return entry.first == entry.second; });
            QCOMPARE(SparseLdl(size, entries, 0).fits(), entries.empty());
            SparseLdl factors(size, entries, 1e9);
            double* values = factors.clearedValues();
            std::vector<double> solution(size);
            std::vector<double> product(size);
            for (int row = 0; row < size; ++row) {
                solution[row] = random.normal();
                values[factors.slot(row, row)] = row % 3 == 0 ? -50 : 50;
                product[row] = values[factors.slot(row, row)] * solution[row];
            }
            for (const auto& [row, column] : entries) {
                const double value = random.uniform(-1, 1);
                values[factors.slot(row, column)] += value;
                product[row] += value * solution[column];
                product[column] += value * solution[row];
            }
            QVERIFY(factors.factorise({}));
            factors.solve(product);
            for (int row = 0; row < size; ++row) {
                VERIFY_NEAR(product[row], solution[row], 1e-12);
            }
        }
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

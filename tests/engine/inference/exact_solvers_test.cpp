#include "tests/engine/inference/solver_checks.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/exact/branch_and_bound.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/undecided_core.h>
#include <tightrope/inference/tightening/tightening.h>

#include <set>

namespace tightrope::test {

/// Every solver in the catalogue goes through all of this.
class ExactSolversTest : public QObject {
    Q_OBJECT

    static double bestOf(const FactorGraph& graph) {
        const std::vector<double> scores = allScores(graph);
        return scores.empty() ? forbidden : scores[0];
    }

    static void checkExact(const Problem& problem, const ExactResult& result, double best) {
        QCOMPARE(toString(result.status), best == forbidden ? "infeasible" : "optimal");
        VERIFY_NEAR(result.value, best, allowedError(problem, best, exactTolerance));
        if (best != forbidden) {
            QCOMPARE(problem.score(result.assignment), result.value);
        }
    }

private slots:
    void agreeWithEnumeration() {
        for (int seed = 0; seed < trials(150); ++seed) {
            const FactorGraph graph = awkwardModel(seed);
            const Problem problem = compile(graph);
            const double best = bestOf(graph);
            const RelaxedResult relaxed = solveRelaxed(problem);
            for (const ExactSolverEntry& entry : exactSolvers()) {
                const CaseName name(seed, entry.name);
                checkExact(problem, solveExact(problem, {std::string(entry.name)}), best);
                STOP_IF_FAILED();
            }
            const CaseName name(seed, "auto");
            checkExact(problem, solveExact(problem, {.relaxed = &relaxed}), best);
            STOP_IF_FAILED();
        }
    }

    void searchAgreesWithEliminationOnLargerModels() {
        for (int seed = 0; seed < trials(24); ++seed) {
            const CaseName name(seed);
            const Problem problem = middlingProblem(seed);
            const ExactResult reference = solveExact(problem, {"elimination"});
            checkExact(problem, solveExact(problem), reference.value);
            STOP_IF_FAILED();
        }
    }

    /// Search seldom needs these stages on models that can be enumerated, so they are driven alone.
    void eachStageOfSearchKeepsTheOptimum() {
        for (int seed = 0; seed < trials(400); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = awkwardModel(seed);
            const Problem problem = compile(graph);
            const double best = bestOf(graph);
            const double error = allowedError(problem, best, exactTolerance);
            const RunControl control;
            const RegionGraph regions(problem.coordinates,
                                      shortCycles(*problem.coordinates, seed % 4));
            Ascent ascent(regions);
            DualPoint dual(regions, problem);
            StageTimes stages;
            Effort effort{control, stages};
            Incumbent incumbent(problem, forbidden, effort);
            StateMask mask = allowedStates(problem);
            if (entriesLeft(*problem.coordinates, mask) == 0) {
                continue;
            }
            OpenNodes open;
            branchAndBound(dual, mask, ascent, open, incumbent, effort, 1e18, [](double) {});
            QVERIFY(open.empty());
            VERIFY_NEAR(incumbent.value(), best, error);

            ascent.sweep(dual, control);
            const Assignment guess = ascent.decode(dual);
            dropDominatedStates(problem, guess, mask, control);
            Assignment whole;
            VERIFY_NEAR(solveExact(restrictTo(problem, mask, whole).problem, {"elimination"}).value,
                        best, error);

            ascent.balance(dual, control);
            const CoreResult core =
                solveCore(dual, allowedStates(problem), guess, [](const Problem& part) {
                    const ExactResult result = solveExact(part, {"elimination"});
                    return ScoredAssignment{result.value, result.assignment};
                });
            QVERIFY(core.proven);
            VERIFY_NEAR(problem.score(core.assignment), best, error);
        }
    }

    void branchingAloneSolvesLargerModelsInShortTurns() {
        for (int seed = 0; seed < trials(8); ++seed) {
            const CaseName name(seed);
            const Problem problem = middlingProblem(seed);
            const RunControl control;
            const RegionGraph regions(problem.coordinates, {});
            Ascent ascent(regions);
            StageTimes stages;
            Effort effort{control, stages};
            Incumbent incumbent(problem, forbidden, effort);
            DualPoint root(regions, problem);
            OpenNodes open;
            do {
                branchAndBound(root, allowedStates(problem), ascent, open, incumbent, effort,
                               effort.spent + 1e4, [](double) {});
            } while (!open.empty());
            VERIFY_NEAR(incumbent.value(), solveExact(problem, {"elimination"}).value, 1e-8);
        }
    }

    /// Its largest tables are split among the threads.
    void eliminationIsTheSameOnAnyThreads() {
        const Problem problem = compile(generateModel("clique", {.size = 14, .states = 3}).graph);
        const ExactResult alone = solveExact(problem, {"elimination"}, {.threads = 1});
        QCOMPARE(alone.status, Status::Optimal);
        QCOMPARE(solveExact(problem, {"elimination"}, {.threads = 3}).assignment, alone.assignment);
    }

    void aLimitedSearchBracketsTheOptimum() {
        const Problem problem = compile(generateModel("clique", {.size = 21, .field = 0.2}).graph);
        const double best = solveExact(problem, {"elimination"}).value;
        for (const double limit : {1e3, 1e5, 5e5}) {
            const ExactResult result = solveExact(problem, {.workLimit = limit});
            QCOMPARE(result.status, Status::Stopped);
            QVERIFY(result.hasAssignment() && result.value <= best && best < result.upperBound);
            QCOMPARE(solveExact(problem, {.workLimit = limit}).upperBound, result.upperBound);
        }
        for (const ExactSolverEntry& entry : exactSolvers()) {
            const ExactResult result =
                solveExact(problem, {std::string(entry.name)}, alreadyStopped());
            QCOMPARE(result.status, Status::Stopped);
            QVERIFY(result.value <= best && best < result.upperBound);
        }
    }

    void eliminationHandlesManyStates() {
        const Problem problem =
            compile(generateModel("chain", {.size = 3, .states = 700, .seed = 1}).graph);
        checkExact(problem, solveExact(problem, {"elimination"}), solveRelaxed(problem).value);
    }

    void solversDeclineWhatWouldNotFit() {
        const Problem problem = compile(generateModel("clique", {.size = 40}).graph);
        QVERIFY_THROWS_EXCEPTION(Error, solveExact(problem, {"elimination"}));
        QVERIFY_THROWS_EXCEPTION(Error, solveExact(problem, {"enumeration"}));
    }

    void theBestAssignmentsMatchEnumeration() {
        constexpr int count = 7;
        for (int seed = 0; seed < trials(200); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = awkwardModel(seed);
            const Problem problem = compile(graph);
            const std::vector<double> scores = allScores(graph);
            const BestAssignments best = bestAssignments(problem, count);
            QVERIFY(!best.stopped);
            QCOMPARE(best.assignments.size(), std::min<std::size_t>(count, scores.size()));
            std::set<Assignment> distinct;
            for (std::size_t rank = 0; rank < best.assignments.size(); ++rank) {
                QVERIFY(distinct.insert(best.assignments[rank].assignment).second);
                VERIFY_NEAR(graph.score(best.assignments[rank].assignment), scores[rank],
                            allowedError(problem, scores[rank], exactTolerance));
            }
        }
    }
};

TIGHTROPE_TEST(ExactSolversTest)

} // namespace tightrope::test

#include "exact_solvers_test.moc"

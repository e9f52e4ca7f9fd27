#include "tests/engine/inference/solver_checks.h"
#include "tests/support/wide_models.h"

#include <tightrope/inference/analysis.h>
#include <tightrope/inference/clauses/core_guided_search.h>
#include <tightrope/inference/exact/improvement.h>
#include <tightrope/inference/exact/propagation_search.h>
#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_hooks.h>
#include <tightrope/inference/scaling/score_profile.h>

#include <numbers>
#include <set>

namespace tightrope::test {

/// On a model that can be enumerated, search ends before these get a turn, so they are driven
/// alone.
class SideSearchesTest : public QObject {
    Q_OBJECT

    struct Stage {
        explicit Stage(const Problem& problem) : incumbent(problem, forbidden, effort) {}

        RunControl control;
        StageTimes stages;
        Effort effort{control, stages};
        Incumbent incumbent;
    };

    /// Pairs of variables that are each forbidden, charged or free, with whole costs or not.
    static FactorGraph constraintModel(int seed, int variables, int states, int pairs) {
        Random random(seed);
        FactorGraph graph;
        const auto table = [&](int size, double hard) {
            std::vector<double> scores(size);
            for (double& score : scores) {
                const double cost = seed % 2 == 0 ? random.below(4) : random.uniform(0, 3);
                score = random.chance(hard) ? forbidden : -cost;
            }
            return scores;
        };
        for (int variable = 0; variable < variables; ++variable) {
            graph.addFactor(std::array{graph.addVariable(states)}, table(states, 0));
        }
        for (int pair = 0; pair < pairs; ++pair) {
            const int first = random.below(variables);
            const int second = (first + 1 + random.below(variables - 1)) % variables;
            graph.addFactor(std::array{first, second}, table(states * states, 0.1 * (seed % 4)));
        }
        return graph;
    }

    static void forEachModel(const std::function<void(const Problem&, double best)>& visit) {
        for (int seed = 0; seed < trials(450); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = seed % 3 == 0   ? awkwardModel(seed / 3)
                                      : seed % 3 == 1 ? wideModel(seed / 3)
                                      : seed % 5 == 0 ? constraintModel(seed, 4, 13, 7)
                                                      : constraintModel(seed, 12, 3, 24);
            const Problem problem =
                compile(graph, seed % 2 == 0 ? Sharing::Always : Sharing::Never);
            if (ScoreProfile(problem).isOrdinary() && problem.constant != forbidden &&
                entriesLeft(*problem.coordinates, allowedStates(problem)) > 0) {
                visit(problem, solveExact(problem, {"elimination"}).value);
                STOP_IF_FAILED();
            }
        }
    }

    /// Short turns make it stop and go on many times.
    static void checkToTheEnd(SideMethod& method, const Incumbent& incumbent,
                              const Problem& problem, double best) {
        const double error = allowedError(problem, best, exactTolerance);
        for (double allowance = 300; !method.advance(allowance); allowance *= 1.1) {
            QVERIFY(std::max(method.bound(), incumbent.value()) >= best - error);
        }
        VERIFY_NEAR(incumbent.value(), best, error);
    }

private slots:
    void coresReachTheOptimum() {
        forEachModel([](const Problem& problem, double best) {
            Stage stage(problem);
            CoreGuidedSearch search(problem, stage.incumbent, stage.control);
            checkToTheEnd(search, stage.incumbent, problem, best);
        });
    }

    void propagationReachesTheOptimumFromAnyMessages() {
        int sweeps = 0;
        forEachModel([&](const Problem& problem, double best) {
            Stage stage(problem);
            const RegionGraph regions(problem.coordinates, {});
            Ascent ascent(regions);
            DualPoint dual(regions, problem);
            sweeps = (sweeps + 1) % 4;
            for (int sweep = 0; sweep < sweeps; ++sweep) {
                ascent.sweep(dual, stage.control);
            }
            PropagationSearch search(dual, allowedStates(problem), stage.incumbent, stage.control);
            checkToTheEnd(search, stage.incumbent, problem, best);
        });
    }

    void annealingSolvesAFrustratedClique() {
        for (int seed = 0; seed < trials(4); ++seed) {
            const CaseName name(seed);
            const Problem problem = compile(constraintModel(4 * seed, 10, 4, 90));
            Stage stage(problem);
            stage.incumbent.offer(Assignment(10, 0));
            Annealing(problem, stage.incumbent, stage.effort).advance(3e6);
            QCOMPARE(stage.incumbent.value(), solveExact(problem, {"elimination"}).value);
        }
    }

    void neighbourhoodsGrowToAWholeNarrowGrid() {
        const Problem problem = compile(generateModel("grid", {.size = 8}).graph);
        Stage stage(problem);
        stage.incumbent.offer(Assignment(64, 0));
        QVERIFY(!Improvement(problem, stage.incumbent, stage.effort).advance(2e7));
        VERIFY_NEAR(stage.incumbent.value(), solveExact(problem, {"elimination"}).value, 1e-9);
    }

    void boundsRoundDownOnlyToScoresThatCanOccur() {
        FactorGraph graph;
        graph.addFactor({graph.addVariable(3)}, {0.05, -0.25, 0.65});
        graph.addFactor({graph.addVariable(2)}, {1, 0.1});
        const ScoreLattice lattice(compile(graph));
        VERIFY_NEAR(lattice.atOrBelow(1.6), 1.35, 1e-12);
        VERIFY_NEAR(lattice.atOrBelow(1.35 - 1e-13), 1.35, 1e-12);
        QVERIFY(lattice.highestBoundFor(1.05) > 1.34 && lattice.highestBoundFor(1.05) < 1.35);

        graph.addFactor({1}, {0, std::numbers::pi});
        QCOMPARE(ScoreLattice(compile(graph)).atOrBelow(1.6), 1.6);
    }

    /// Whole costs give many tied answers, so any race between the searches would show.
    void threadsChangeNothing() {
        std::set<std::string> finishers;
        for (int seed = 0; seed < trials(8); ++seed) {
            const CaseName name(seed);
            const Problem problem = compile(constraintModel(2 * seed, 45, 4, 150));
            const ExactOptions options{.workLimit = seed % 4 == 0 ? 2e7 : 3e8};
            const ExactResult alone = solveExact(problem, options, {.threads = 1});
            finishers.insert(alone.solver);
            for (const int threads : {2, 4}) {
                const ExactResult shared = solveExact(problem, options, {.threads = threads});
                QCOMPARE(shared.assignment, alone.assignment);
                QCOMPARE(shared.upperBound, alone.upperBound);
                QCOMPARE(shared.solver, alone.solver);
            }
        }
        QVERIFY(finishers.contains("soft arc consistency"));
    }

    void aPauseComesOnceAndChangesNothing() {
        const Problem problem = compile(constraintModel(0, 45, 4, 150));
        const ExactOptions options{.workLimit = 2e7};
        std::vector<Assignment> seen;
        const ExactResult paused = solveExact(
            problem, options, {},
            {.pauseAfter = 1e6, .onPause = [&](const Assignment& best) { seen.push_back(best); }});
        QCOMPARE(seen.size(), 1U);
        QVERIFY(problem.score(seen[0]) <= paused.value);
        const ExactResult straight = solveExact(problem, options);
        QCOMPARE(paused.assignment, straight.assignment);
        QCOMPARE(paused.upperBound, straight.upperBound);
    }

    void searchGoesOnFromTheRelaxationAndItsClusters() {
        for (int seed = 0; seed < trials(12); ++seed) {
            const CaseName name(seed);
            const Problem problem = compile(constraintModel(seed, 24, 3, 70));
            const double best = solveExact(problem, {"elimination"}).value;
            const Analysis analysis =
                analyse(problem, {.boundDistance = false, .tighten = seed % 3 == 0});
            VERIFY_NEAR(analysis.exact->value, best, allowedError(problem, best, exactTolerance));
        }
    }
};

TIGHTROPE_TEST(SideSearchesTest)

} // namespace tightrope::test

#include "side_searches_test.moc"

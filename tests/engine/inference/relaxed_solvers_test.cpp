#include "tests/engine/inference/solver_checks.h"

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/tightening/tightening.h>

namespace tightrope::test {

/// Every solver in the catalogue goes through all of this.
class RelaxedSolversTest : public QObject {
    Q_OBJECT

    static void checkAll(const Problem& problem, int seed,
                         const std::vector<Cluster>& clusters = {}) {
        const double optimum = solveRelaxed(problem, {"glpk", clusters}).value;
        for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
            const CaseName name(seed, entry.name);
            if (entry.supports(*problem.coordinates, clusters)) {
                checkRelaxed(problem, solveRelaxed(problem, {std::string(entry.name), clusters}),
                             optimum);
            }
            STOP_IF_FAILED();
        }
    }

private slots:
    void triangleIsHalfEverywhere() {
        const Problem problem = compile(frustratedTriangle());
        for (const char* solver : {"auto", "dual-ascent", "glpk"}) {
            const RelaxedResult result = solveRelaxed(problem, {solver});
            checkRelaxed(problem, result, 3.3);
            QCOMPARE(std::vector(result.marginals.begin(), result.marginals.begin() + 6),
                     std::vector(6, 0.5));
        }
    }

    void agreeWithSimplexAndBoundEnumeration() {
        for (int seed = 0; seed < trials(600); ++seed) {
            const FactorGraph graph = awkwardModel(seed);
            const Problem problem = compile(graph);
            checkAll(problem, seed);
            STOP_IF_FAILED();
            const CaseName name(seed);
            const std::vector<double> scores = allScores(graph);
            const double best = scores.empty() ? forbidden : scores[0];
            const RelaxedResult result = solveRelaxed(problem);
            QVERIFY(result.upperBound >= best - allowedError(problem, best, 1e-12));
            if (result.integral()) {
                VERIFY_NEAR(result.value, best, allowedError(problem, best, relaxedTolerance));
            }
        }
    }

    void agreeOnLargerModels() {
        for (int seed = 0; seed < trials(36); ++seed) {
            checkAll(middlingProblem(seed), seed);
            STOP_IF_FAILED();
        }
    }

    void agreeUnderTightening() {
        for (int seed = 0; seed < trials(200); ++seed) {
            const Problem problem = compile(awkwardModel(seed));
            checkAll(problem, seed, shortCycles(*problem.coordinates, 6));
            STOP_IF_FAILED();
        }
    }

    void warmStartsReachTheSameOptimum() {
        for (int seed = 0; seed < trials(120); ++seed) {
            for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
                Problem problem =
                    seed % 10 == 0 ? middlingProblem(seed / 10) : compile(awkwardModel(seed));
                if (!entry.supports(*problem.coordinates, {})) {
                    continue;
                }
                const CaseName name(seed, entry.name);
                const auto solver = entry.make(problem.coordinates, {});
                WarmStart warm;
                Random random(seed);
                for (int change = 0; change < 4; ++change) {
                    checkRelaxed(problem, solver->solve(problem, {}, {&warm, {}}),
                                 solveRelaxed(problem, {"glpk"}).value);
                    STOP_IF_FAILED();
                    const double score =
                        random.chance(0.2) ? forbidden : problem.scale() * random.uniform(-2, 2);
                    problem.scores[random.below(problem.coordinates->size())] = score;
                }
            }
        }
    }

    void editsInsideFractionalIslandsAreRepairedExactly() {
        int repairs = 0;
        for (int seed = 0; seed < trials(2); ++seed) {
            Problem problem =
                compile(generateModel("grid", {.size = 10,
                                               .states = 3,
                                               .coupling = Coupling::Potts,
                                               .field = 0.3,
                                               .seed = static_cast<std::uint64_t>(seed)})
                            .graph);
            const RelaxedOptions options{"dual-ascent",
                                         shortCycles(*problem.coordinates, 20 * (seed % 2))};
            const auto solver = makeRelaxedSolver(problem.coordinates, options);
            WarmStart warm;
            QVERIFY(solver->solve(problem, {}, {&warm, {}}).fractionalVariables > 0);
            Random random(seed);
            for (int change = 0; change < 12; ++change) {
                const CaseName name(seed, options.solver);
                problem.scores[random.below(problem.coordinates->size())] = random.uniform(-1, 1);
                std::int64_t steps = 0;
                const RelaxedResult result = solver->solve(
                    problem, {}, {&warm, [&](const Iterate& iterate) { steps = iterate.step; }});
                repairs += steps == 1 ? 1 : 0;
                checkRelaxed(problem, result, solveRelaxed(problem, options).value);
                STOP_IF_FAILED();
            }
        }
        QVERIFY(repairs > 6 * trials(2));
    }

    void warmStateOfAnotherModelIsHarmless() {
        for (const char* solver : {"auto", "dual-ascent", "glpk"}) {
            WarmStart warm;
            for (int seed = 0; seed < 40; ++seed) {
                const CaseName name(seed, solver);
                const Problem problem = compile(awkwardModel(seed));
                checkRelaxed(problem, solveRelaxed(problem, {solver}, {}, {&warm, {}}),
                             solveRelaxed(problem, {"glpk"}).value);
                STOP_IF_FAILED();
            }
        }
    }

    void answersDependOnNeitherThreadsNorEarlierCalls() {
        const Problem problem = compile(
            generateModel("grid", {.size = 40, .states = 3, .coupling = Coupling::Potts}).graph);
        const auto solver = makeRelaxedSolver(problem.coordinates);
        const RelaxedResult first = solver->solve(problem, {.threads = 1});
        QVERIFY(first.fractionalVariables > 0);
        QVERIFY(solver->solve(problem, {.threads = 4}).marginals == first.marginals);
    }

    void maxFlowResolvesTiesToIntegers() {
        FactorGraph graph;
        for (int variable = 0; variable < 4; ++variable) {
            graph.addVariable(2);
        }
        for (int variable = 0; variable < 4; ++variable) {
            graph.addFactor({variable, (variable + 1) % 4}, {0, 1, 1, 0});
        }
        const RelaxedResult result = solveRelaxed(compile(graph));
        QCOMPARE(result.solver, "max-flow");
        QVERIFY(result.integral());
        QCOMPARE(result.value, 4.0);
    }

    void maxFlowOnCliquesMatchesTheSparseNetwork() {
        int fractional = 0;
        for (int seed = 0; seed < trials(600); ++seed) {
            const CaseName name(seed);
            Random random(seed);
            const double field = std::pow(4, random.below(4) - 1);
            // Whole numbers make ties.
            const auto draw = [&](double size) {
                return seed % 2 == 0 ? size * random.normal() : std::round(size * random.normal());
            };
            FactorGraph graph;
            const int count = 3 + random.below(seed % 10 == 0 ? 40 : 8);
            for (int variable = 0; variable < count; ++variable) {
                graph.addFactor({graph.addVariable(2)}, {draw(field), draw(field)});
                for (int other = 0; other < variable; ++other) {
                    graph.addFactor({other, variable}, {draw(0.3), draw(0.3), 0, draw(1)});
                }
            }
            if (seed % 50 == 0) {
                graph.addFactor({0, 1}, {0, seed % 100 == 0 ? forbidden : -1e15, 0, 0});
            }
            const Problem clique = compile(graph);
            const RelaxedResult found = solveRelaxed(clique);
            // Variables that are joined to nothing make the same model sparse.
            while (graph.variableCount() < 3 * count) {
                graph.addVariable(1);
            }
            const RelaxedResult expected = solveRelaxed(compile(graph));
            QVERIFY(seed % 50 == 0 || found.solver == "max-flow");
            checkRelaxed(clique, found, expected.value);
            QCOMPARE(found.fractionalVariables, expected.fractionalVariables);
            fractional += found.integral() ? 0 : 1;
        }
        QVERIFY(fractional > 60);
    }

    void maxFlowInPiecesMatchesAscent() {
        const Problem problem = compile(generateModel("denoising", {.size = 170}).graph);
        const RelaxedResult flow = solveRelaxed(problem);
        QCOMPARE(flow.solver, "max-flow");
        checkRelaxed(problem, flow, solveRelaxed(problem, {"dual-ascent"}).value);
    }

    void maxFlowAroundHubsMatchesAscent() {
        for (int seed = 0; seed < trials(4); ++seed) {
            const CaseName name(seed);
            Random random(seed);
            FactorGraph graph =
                generateModel("cycle",
                              {.size = 300, .field = 0.2, .seed = static_cast<std::uint64_t>(seed)})
                    .graph;
            for (int hubs = 0; hubs <= seed % 2; ++hubs) {
                const int hub = graph.addVariable(2);
                for (int other = 0; other < hub; ++other) {
                    const double coupling = random.uniform(-1, 1);
                    graph.addFactor({other, hub}, {coupling, 0, 0, coupling});
                }
            }
            Problem problem = compile(graph);
            WarmStart warm;
            for (const double field : {0.0, 100.0}) {
                problem.scores[problem.coordinates->variableOffset(300)] = field;
                const RelaxedResult flow = solveRelaxed(problem, {}, {}, {&warm, {}});
                QCOMPARE(flow.solver, "max-flow");
                checkRelaxed(problem, flow, solveRelaxed(problem, {"dual-ascent"}).value);
            }
        }
    }

    void observersSeeTrueBoundsClose() {
        const Problem problem = middlingProblem(4);
        const double optimum = solveRelaxed(problem).value;
        for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
            if (!entry.hasIterates) {
                continue;
            }
            std::vector<std::pair<double, double>> seen;
            const auto observe = [&](const Iterate& iterate) {
                QCOMPARE(std::ssize(iterate.marginals), problem.coordinates->variableEntries());
                QVERIFY(iterate.value <= optimum + 1e-7 && optimum <= iterate.upperBound + 1e-7);
                seen.emplace_back(iterate.value, iterate.upperBound);
            };
            checkRelaxed(problem,
                         solveRelaxed(problem, {std::string(entry.name)}, {}, {nullptr, observe}),
                         optimum);
            QVERIFY(seen.size() > 3);
            VERIFY_NEAR(seen.back().first, seen.back().second, 1e-6);
        }
    }

    void aStoppedSolveStillBounds() {
        const Problem problem = middlingProblem(4);
        const double optimum = solveRelaxed(problem).value;
        for (const char* solver : {"dual-ascent", "glpk"}) {
            const RelaxedResult result = solveRelaxed(problem, {solver}, alreadyStopped());
            QCOMPARE(result.status, Status::Stopped);
            QVERIFY(result.value < optimum && optimum < result.upperBound);
        }
    }

    void anEmptyModelScoresItsConstant() {
        FactorGraph graph;
        graph.addFactor({}, {2.5});
        for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
            checkRelaxed(compile(graph), solveRelaxed(compile(graph), {std::string(entry.name)}),
                         2.5);
        }
    }

    void refusesUnknownAndUnsuitableSolvers() {
        const Problem problem = compile(frustratedTriangle());
        QVERIFY_THROWS_EXCEPTION(Error, solveRelaxed(problem, {"forest"}));
        QVERIFY_THROWS_EXCEPTION(Error, solveRelaxed(problem, {"guesswork"}));
        QVERIFY_THROWS_EXCEPTION(
            Error, solveRelaxed(problem, {"glpk", {{Cluster::Kind::Cycle, {0, 1, 7}}}}));
    }
};

TIGHTROPE_TEST(RelaxedSolversTest)

} // namespace tightrope::test

#include "relaxed_solvers_test.moc"

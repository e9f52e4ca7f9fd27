#include "tests/engine/inference/solver_checks.h"

#include <tightrope/core/random.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/tightening/tightening.h>

namespace tightrope::test {

/// Offsets, penalties and bonuses are added to a model, and every solver in the catalogues must
/// answer as it does for a twin that has none.
class ScoresOfAnySizeTest : public QObject {
    Q_OBJECT

    static constexpr std::array sizes{1e4, 1e6, 1e9, 123456789012.7, 1e16, 1e20, 1e30, 1e100};

    /// An awkward model with scores of about 1 that allows something, or else a frustrated one.
    static FactorGraph smallScores(int seed) {
        FactorGraph graph = awkwardModel(seed);
        const Problem problem = compile(graph);
        const bool isSmall = std::ranges::all_of(problem.scores, [](double score) {
            return score == forbidden || std::abs(score) < 50;
        });
        if (isSmall && problem.scale() > 0.1 && !allScores(graph).empty()) {
            return graph;
        }
        return generateModel("clique", {.size = 5,
                                        .states = 2 + seed % 2,
                                        .field = 0.4,
                                        .seed = static_cast<std::uint64_t>(seed)})
            .graph;
    }

    /// Adds, beside each factor, one with the given entries.
    static FactorGraph withFactorsBeside(const FactorGraph& graph, const auto& entryFor) {
        FactorGraph result = graph;
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            std::vector<double> table(graph.scores(factor).size());
            for (int entry = 0; entry < std::ssize(table); ++entry) {
                table[entry] = entryFor(factor, entry);
            }
            result.addFactor(graph.scope(factor), table);
        }
        return result;
    }

    static FactorGraph withPenaltiesForForbidden(FactorGraph graph, const auto& penalty) {
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            std::vector<double> table(graph.scores(factor).begin(), graph.scores(factor).end());
            for (double& score : table) {
                score = score == forbidden ? -penalty() : score;
            }
            graph.setScores(factor, table);
        }
        return graph;
    }

    /// Answers for `graph` are scored in the twin, whose scores are small enough to compare.
    static void checkSolvers(const FactorGraph& graph, const FactorGraph& twin, int seed) {
        const Problem problem = compile(graph);
        const Problem reference = compile(twin);
        const double optimum =
            makeRelaxedSolver(reference.coordinates, {"glpk"})->solveOrdinary(reference).value;
        const std::vector<double> ranked = allScores(twin);
        for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
            if (entry.supports(*problem.coordinates, {})) {
                const CaseName name(seed, entry.name);
                const RelaxedResult result = solveRelaxed(problem, {std::string(entry.name)});
                QCOMPARE(toString(result.status), "optimal");
                VERIFY_NEAR(reference.value(result.marginals), optimum,
                            1e-5 + 1e-7 * std::abs(optimum));
                VERIFY_NEAR(polytopeViolation(*problem.coordinates, result.marginals), 0, 1e-8);
            }
        }
        for (const ExactSolverEntry& entry : exactSolvers()) {
            const CaseName name(seed, entry.name);
            const ExactResult result = solveExact(problem, {std::string(entry.name)});
            QCOMPARE(toString(result.status), "optimal");
            VERIFY_NEAR(twin.score(result.assignment), ranked[0], 1e-7);
            VERIFY_NEAR(result.value, graph.score(result.assignment),
                        1e-15 * std::abs(result.value) + 1e-9);
        }
        const CaseName name(seed, "ranking");
        const int count = std::min(6, static_cast<int>(ranked.size()));
        const BestAssignments best = bestAssignments(problem, count);
        QCOMPARE(std::ssize(best.assignments), count);
        for (int place = 0; place < count; ++place) {
            VERIFY_NEAR(twin.score(best.assignments[place].assignment), ranked[place], 1e-7);
        }
    }

    static void checkVerdict(const FactorGraph& graph, const FactorGraph& twin, int seed,
                             bool tighten) {
        const CaseName name(seed, tighten ? "tightened verdict" : "verdict");
        const Analysis found = analyse(compile(graph), {.tighten = tighten});
        const Analysis expected = analyse(compile(twin), {.relaxed = {"auto", found.clusters}});
        QCOMPARE(found.tight.value(), expected.tight.value());
        // A larger gap is one in the penalties, whose size the twin does not share.
        if (*expected.integralityGap < 100) {
            VERIFY_NEAR(found.integralityGap.value(), *expected.integralityGap, 1e-5);
        }
        const double distance = found.integralityDistance.value();
        QVERIFY(found.distanceBounds->lower <= distance + 1e-9);
        QVERIFY(distance <= found.distanceBounds->upper + 1e-9);
    }

    static void checkAgainstTwin(const FactorGraph& graph, const FactorGraph& twin, int seed) {
        checkSolvers(graph, twin, seed);
        STOP_IF_FAILED();
        checkVerdict(graph, twin, seed, false);
        STOP_IF_FAILED();
        checkVerdict(graph, twin, seed, true);
    }

    static FactorGraph oneVariable(std::initializer_list<std::vector<double>> tables) {
        FactorGraph graph;
        const int variable = graph.addVariable(static_cast<int>(tables.begin()->size()));
        for (const std::vector<double>& table : tables) {
            graph.addFactor(std::span(&variable, 1), table);
        }
        return graph;
    }

private slots:
    void offsetsChangeNothing() {
        for (int seed = 0; seed < trials(64); ++seed) {
            const FactorGraph twin = smallScores(seed);
            const double size = sizes[seed % 6];
            const FactorGraph graph = withFactorsBeside(
                twin, [&](int factor, int) { return size * std::array{1, -2, 0, 3}[factor % 4]; });
            checkAgainstTwin(graph, twin, seed);
            STOP_IF_FAILED();
        }
    }

    void penaltiesActAsForbiddenEntries() {
        for (int seed = 0; seed < trials(96); ++seed) {
            Random random(seed);
            const FactorGraph twin = withFactorsBeside(
                smallScores(seed), [&](int, int) { return random.chance(0.08) ? forbidden : 0; });
            if (allScores(twin).empty()) {
                continue;
            }
            const auto penalty = [&] {
                return seed % 5 == 0 ? std::pow(10, random.uniform(5, 25))
                                     : sizes[seed % sizes.size()];
            };
            checkAgainstTwin(withPenaltiesForForbidden(twin, penalty), twin, seed);
            STOP_IF_FAILED();
        }
    }

    void aBonusActsAsAClamp() {
        for (int seed = 0; seed < trials(64); ++seed) {
            FactorGraph graph = smallScores(seed);
            FactorGraph twin = graph;
            const int variable = graph.variableCount() - 1;
            const int state = seed % graph.states(variable);
            twin.clamp(variable, state);
            std::vector<double> bonus(graph.states(variable), 0);
            bonus[state] = sizes[seed % sizes.size()];
            graph.addFactor(std::span(&variable, 1), bonus);
            if (!allScores(twin).empty()) {
                checkAgainstTwin(graph, twin, seed);
                STOP_IF_FAILED();
            }
        }
    }

    /// Some penalties must be paid and some bonuses forgone. In the twin they are just large enough
    /// to come first.
    void unavoidablePenaltiesComeFirst() {
        for (int seed = 0; seed < trials(96); ++seed) {
            const FactorGraph small = smallScores(seed);
            const auto withPenalties = [&](double size) {
                Random random(seed);
                return withFactorsBeside(small, [&](int, int) {
                    return size * std::array{0, 0, 0, -1, -1, -2, 1}[random.below(7)];
                });
            };
            const double size = std::array{1e6, 1e9, 1e12, 1e16, 1e20, 0x1p200}[seed % 6];
            checkAgainstTwin(withPenalties(size), withPenalties(4096), seed);
            STOP_IF_FAILED();
        }
    }

    void penaltiesOfSeveralSizesComeInOrder() {
        for (int seed = 0; seed < trials(48); ++seed) {
            const FactorGraph small = smallScores(seed);
            const auto withPenalties = [&](double lesser, double greater) {
                Random random(seed);
                return withFactorsBeside(small, [&](int, int) {
                    return -std::array{0.0, 0.0, lesser, lesser, greater}[random.below(5)];
                });
            };
            const CaseName name(seed);
            const FactorGraph twin = withPenalties(0x1p8, 0x1p16);
            const ExactResult found = solveExact(compile(withPenalties(1e9, 1e20)));
            QCOMPARE(toString(found.status), "optimal");
            VERIFY_NEAR(twin.score(found.assignment), allScores(twin)[0], 1e-7);
        }
    }

    void searchTakesTheSameStepsAsForTheTwin() {
        const FactorGraph twin =
            generateModel("colouring", {.size = 60, .states = 4, .degree = 6}).graph;
        const auto stepsFor = [](const FactorGraph& graph) {
            std::vector<double> bounds;
            solveExact(compile(graph), {.workLimit = 1e7},
                       {.onProgress = [&](const Progress& progress) {
                           bounds.push_back(*progress.upperBound);
                       }});
            return bounds;
        };
        const std::vector<double> expected = stepsFor(twin);
        std::vector<double> found = stepsFor(withPenaltiesForForbidden(twin, [] { return 1e6; }));
        QVERIFY(expected.size() > 3);
        found.resize(expected.size());
        QCOMPARE(found, expected);
    }

    void distanceBoundsAreThoseOfTheTwin() {
        FactorGraph twin = frustratedTriangle();
        twin.addFactor({twin.addVariable(3)}, {0, 1.6, forbidden});
        for (const double size : sizes) {
            const FactorGraph penalised = withPenaltiesForForbidden(twin, [&] { return size; });
            const FactorGraph offset = withFactorsBeside(twin, [&](int, int) { return size; });
            for (const FactorGraph& graph : {penalised, offset}) {
                VERIFY_NEAR(analyse(compile(graph)).distanceBounds->upper, 0.5, 1e-6);
            }
        }
    }

    void smallScoresSurviveBeingSummedWithHugeOnes() {
        const FactorGraph graph =
            oneVariable({{0.48, 0.62, 0, 0.1}, {0, 0, 1e16, 0}, {1e20, 1e20, 1e20, 1e20}});
        for (const FactorGraph& form : {graph, toFactorGraph(compile(graph))}) {
            std::vector<int> order;
            for (const ScoredAssignment& listed : bestAssignments(compile(form), 4).assignments) {
                order.push_back(listed.assignment[0]);
            }
            QCOMPARE(order, (std::vector{2, 1, 0, 3}));
        }
    }

    void offsetsThatCancelLeaveTheScore() {
        FactorGraph graph = frustratedTriangle();
        graph.addFactor({0}, {1e18, 1e18});
        graph.addFactor({1, 2}, {-1e18, -1e18, -1e18, -1e18});
        const Analysis analysis = analyse(compile(graph));
        VERIFY_NEAR(analysis.relaxed->value, 3.3, 1e-9);
        VERIFY_NEAR(analysis.exact->value, 2.5, 1e-9);
        VERIFY_NEAR(graph.score(analysis.exact->assignment), 2.5, 1e-9);
    }

    void stoppedSolvesAndProgressStillBound() {
        const FactorGraph small =
            generateModel("colouring", {.size = 12, .states = 3, .degree = 6}).graph;
        for (const double size : {1e6, 1e12}) {
            const Problem problem = compile(withPenaltiesForForbidden(small, [&] { return size; }));
            const double best = solveExact(problem, {"elimination"}).value;
            const double rounding = 1e-15 * std::abs(best) + 1e-9;
            int reports = 0;
            const RunControl watched{.onProgress = [&](const Progress& progress) {
                ++reports;
                QVERIFY(progress.upperBound.value_or(best) >= best - rounding);
            }};
            VERIFY_NEAR(solveExact(problem, {}, watched).value, best, rounding);
            QVERIFY(solveRelaxed(problem, {}, watched).value >= best - rounding);
            QVERIFY(reports > 0);
            const ExactResult stopped = solveExact(problem, {}, alreadyStopped());
            QCOMPARE(stopped.status, Status::Stopped);
            QVERIFY(stopped.value <= best && best <= stopped.upperBound);
        }
    }

    void onlyAssignmentsThatBeatTheScoreToBeatAreAllowed() {
        FactorGraph graph = frustratedTriangle(); // Relaxed 3.3; exact 2.5, 2.4, 2.3, ...
        graph.setScoreToBeat(2.35);
        Analysis analysis = analyse(compile(graph), {.best = 5});
        VERIFY_NEAR(analysis.exact->value, 2.5, 1e-12);
        QCOMPARE(analysis.best->assignments.size(), 2U);
        QVERIFY(!analysis.rounded->feasible());
        for (const double bound : {2.5, 3.0, 3.5}) {
            graph.setScoreToBeat(bound);
            analysis = analyse(compile(graph));
            QCOMPARE(analysis.exact->status, Status::Infeasible);
            QCOMPARE(analysis.relaxed->status, bound < 3.3 ? Status::Optimal : Status::Infeasible);
            for (const ExactSolverEntry& entry : exactSolvers()) {
                QCOMPARE(solveExact(compile(graph), {std::string(entry.name)}).status,
                         Status::Infeasible);
            }
        }
        FactorGraph sum = oneVariable({{0.1, 0}, {0.2, 0}});
        sum.setScoreToBeat(0.3);
        QCOMPARE(sum.score(Assignment{0}), forbidden);
        QCOMPARE(solveExact(compile(sum)).status, Status::Infeasible);
    }
};

TIGHTROPE_TEST(ScoresOfAnySizeTest)

} // namespace tightrope::test

#include "scores_of_any_size_test.moc"

#include "tests/engine/inference/solver_checks.h"
#include "tests/support/wide_models.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/rounding/schemes.h>
#include <tightrope/inference/tables/distances.h>
#include <tightrope/inference/tables/max_plus.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <numeric>

namespace tightrope::test {

/// Rules and shared tables go through every solver, against their own expanded tables.
class WideFactorsTest : public QObject {
    Q_OBJECT

    static std::vector<int> firstVariables(int count) {
        std::vector<int> variables(count);
        std::iota(variables.begin(), variables.end(), 0);
        return variables;
    }

    static FactorGraph binaryVariables(int count) {
        FactorGraph graph;
        for (int variable = 0; variable < count; ++variable) {
            graph.addVariable(2);
        }
        return graph;
    }

    /// Too large to enumerate: rules over a third of the variables of a loose grid.
    static FactorGraph middlingWideModel(int seed) {
        Random random(seed);
        FactorGraph graph = generateModel("grid", {.size = 5,
                                                   .states = 2 + seed % 3,
                                                   .seed = static_cast<std::uint64_t>(seed)})
                                .graph;
        std::vector<int> order = firstVariables(graph.variableCount());
        for (int rules = 0; rules < 3 + seed % 4; ++rules) {
            random.shuffle(order);
            const auto scope = std::span(order).first(4 + random.below(6));
            graph.addWideFactor(scope, randomRule(random, graph.stateCountsOf(scope)));
        }
        return graph;
    }

private slots:
    void diagramsScoreAsTheirRules() {
        for (int seed = 0; seed < trials(1500); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = wideModel(seed);
            const Problem problem = compile(graph, Sharing::Always);
            Random random(seed);
            for (int draw = 0; draw < 30; ++draw) {
                Assignment assignment;
                for (const int states : graph.stateCounts()) {
                    assignment.push_back(random.below(states));
                }
                const double score = graph.score(assignment);
                VERIFY_NEAR(problem.score(assignment), score, allowedError(problem, score, 1e-13));
            }
        }
    }

    void relaxAsTheirTablesWould() {
        int fractional = 0;
        int shared = 0;
        for (int seed = 0; seed < trials(500); ++seed) {
            const FactorGraph graph = wideModel(seed);
            const Problem problem = compile(graph, Sharing::Always);
            const Problem tables = compile(withRulesAsTables(graph));
            const std::vector<Cluster> clusters = shortCycles(*problem.coordinates, seed % 3);
            const bool isTightened = !clusters.empty() && tables.coordinates->isPairwise();
            const RelaxedResult reference =
                solveRelaxed(tables, {"glpk", isTightened ? clusters : std::vector<Cluster>()});
            fractional += reference.fractionalVariables > 0 ? 1 : 0;
            shared += problem.coordinates->sharedTables().empty() ? 0 : 1;
            for (const RelaxedSolverEntry& entry : relaxedSolvers()) {
                const CaseName name(seed, entry.name);
                const RelaxedOptions options{std::string(entry.name),
                                             isTightened ? clusters : std::vector<Cluster>()};
                if (entry.supports(*problem.coordinates, options.clusters)) {
                    checkRelaxed(problem, solveRelaxed(problem, options), reference.value);
                }
                STOP_IF_FAILED();
            }
        }
        QVERIFY(fractional > trials(40));
        QVERIFY(shared > trials(100));
    }

    void solversAgreeOnLargerModels() {
        for (int seed = 0; seed < trials(40); ++seed) {
            const CaseName name(seed);
            Problem problem = compile(middlingWideModel(seed));
            const RelaxedOptions options{"dual-ascent",
                                         shortCycles(*problem.coordinates, seed % 5)};
            const auto solver = makeRelaxedSolver(problem.coordinates, options);
            WarmStart warm;
            for (int change = 0; change < 2; ++change) {
                problem.scores[seed % problem.coordinates->variableEntries()] += change;
                checkRelaxed(problem, solver->solve(problem, {}, {&warm}),
                             solveRelaxed(problem, {"glpk", options.clusters}).value);
                STOP_IF_FAILED();
            }
            const double best =
                solveExact(compile(withRulesAsTables(middlingWideModel(seed))), {"search"}).value;
            problem = compile(middlingWideModel(seed));
            const ExactResult result = solveExact(problem);
            QVERIFY(result.status != Status::Stopped);
            VERIFY_NEAR(result.value, best, allowedError(problem, best, exactTolerance));
        }
    }

    void exactSolversAndRankingAgreeWithEnumeration() {
        for (int seed = 0; seed < trials(200); ++seed) {
            const FactorGraph graph = wideModel(seed);
            const Problem problem = compile(graph, Sharing::Always);
            const std::vector<double> scores = allScores(graph);
            const double best = scores.empty() ? forbidden : scores[0];
            for (const ExactSolverEntry& entry : exactSolvers()) {
                const CaseName name(seed, entry.name);
                if (entry.declines != nullptr && entry.declines(problem, {})) {
                    continue;
                }
                const ExactResult result = solveExact(problem, {std::string(entry.name)});
                QCOMPARE(toString(result.status), scores.empty() ? "infeasible" : "optimal");
                VERIFY_NEAR(result.value, best, allowedError(problem, best, exactTolerance));
            }
            const CaseName name(seed, "ranking");
            const BestAssignments ranked = bestAssignments(problem, 4);
            QCOMPARE(ranked.assignments.size(), std::min<std::size_t>(4, scores.size()));
            for (std::size_t place = 0; place < ranked.assignments.size(); ++place) {
                VERIFY_NEAR(graph.score(ranked.assignments[place].assignment), scores[place],
                            allowedError(problem, scores[place], exactTolerance));
            }
        }
    }

    void theAnalysisHoldsTogether() {
        for (int seed = 0; seed < trials(250); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = wideModel(seed);
            const Problem problem = compile(graph, Sharing::Always);
            const Analysis analysis = analyse(
                problem, {.tighten = seed % 2 == 0,
                          .rounding = {.scheme = std::string(
                                           roundingSchemes()[seed % roundingSchemes().size()].name),
                                       .polish = seed % 3 == 0}});
            if (!analysis.exact->hasAssignment()) {
                continue;
            }
            const double error = allowedError(problem, analysis.exact->value, relaxedTolerance);
            QCOMPARE(toString(analysis.relaxed->status), "optimal");
            QVERIFY(analysis.relaxed->value >= analysis.exact->value - error);
            VERIFY_NEAR(analysis.rounded->value, graph.score(analysis.rounded->assignment),
                        allowedError(problem, analysis.rounded->value, exactTolerance));
            QVERIFY(analysis.distanceBounds->lower <= *analysis.integralityDistance + 1e-6);
            QVERIFY(analysis.distanceBounds->upper >= *analysis.integralityDistance - 1e-6);
            QVERIFY(roundMarginals(problem, analysis.relaxed->marginals, {.scheme = "sequential"})
                        .feasible());
        }
    }

    void distancesPassTheSameMessagesAsTheirTables() {
        using enum maxplus::Distance::Kind;
        const auto check = [](int states, maxplus::Distance::Kind kind, const auto& score) {
            std::vector<double> table(static_cast<std::size_t>(states) * states);
            for (int entry = 0; entry < std::ssize(table); ++entry) {
                table[entry] = score(std::abs(entry / states - entry % states));
            }
            const maxplus::Distance distance = maxplus::recogniseDistance(table.data(), states);
            QVERIFY(distance.kind == kind);
            Random random(states);
            std::vector<double> in(states);
            std::vector<double> quick(states);
            std::vector<double> plain(states);
            for (int draw = 0; kind != None && draw < 50; ++draw) {
                std::ranges::generate(
                    in, [&] { return random.chance(0.3) ? std::nan("") : random.uniform(-9, 9); });
                maxplus::throughDistance(distance, table.data(), states, in.data(), quick.data());
                maxplus::ontoRows(table.data(), states, states, in.data(), plain.data());
                for (int state = 0; state < states; ++state) {
                    VERIFY_NEAR(quick[state], plain[state], 1e-13);
                }
            }
        };
        check(5, Potts, [](int apart) { return apart == 0 ? -1.0 : 0.5; });
        check(16, Band, [](int apart) { return -10.0 * std::min(apart, 2); });
        check(16, Band, [](int apart) { return apart <= 3 ? -0.3 * apart * apart : forbidden; });
        check(40, Linear, [](int apart) { return 1 - 0.1 * apart; });
        check(40, Linear, [](int apart) { return -std::min(0.3 * apart, 5.0); });
        check(40, None, [](int apart) { return -0.01 * apart * apart; });
        check(16, None, [](int apart) { return apart < 2 ? -1.0 : 0; });
    }

    void aLargeModelKeepsOneCopyOfASharedTable() {
        constexpr int states = 64;
        constexpr int length = 400;
        Random random(1);
        std::vector<double> table(static_cast<std::size_t>(states) * states);
        std::ranges::generate(table, [&] { return random.uniform(); });
        FactorGraph graph;
        graph.addFactor(std::array{graph.addVariable(states), graph.addVariable(states)}, table);
        for (int variable = 2; variable < length; ++variable) {
            graph.addFactorLike(std::array{variable - 1, graph.addVariable(states)}, 0);
        }
        const Problem problem = compile(graph);
        QCOMPARE(std::ssize(problem.scores), length * states + states * states);
        const Analysis analysis = analyse(problem);
        VERIFY_NEAR(analysis.exact->value, solveExact(compile(graph, Sharing::Never)).value, 1e-9);
        const std::vector<double> joint =
            jointOfFactor(graph, 7, *problem.coordinates, analysis.relaxed->marginals);
        const Assignment& best = analysis.exact->assignment;
        QCOMPARE(joint[best[7] * states + best[8]], 1);
        QCOMPARE(std::accumulate(joint.begin(), joint.end(), 0.0), 1);
    }

    void aCountStaysNarrowEvenWithACost() {
        constexpr int variables = 3000;
        FactorGraph graph = binaryVariables(variables);
        for (const auto growth : {SumRule::Growth::Fixed, SumRule::Growth::Linear}) {
            const int factor =
                graph.addWideFactor(firstVariables(variables),
                                    SumRule{StateNumbers(variables, {0, 1}), 0, 3, 2.5, growth});
            QVERIFY(graph.wideFactor(factor).arcCount() <= 10 * variables);
        }
    }

    void aDiagramThatIsTooLargeIsRefusedAndNothingChanges() {
        constexpr int variables = 60;
        FactorGraph graph = binaryVariables(variables);
        const FactorGraph before = graph;
        Random random(1);
        SumRule rule{{}, 15'000'000'000, 15'000'000'000};
        for (int variable = 0; variable < variables; ++variable) {
            rule.weights.push_back({0, random.below(1'000'000'000)});
        }
        QVERIFY_THROWS_EXCEPTION(Error, graph.addWideFactor(firstVariables(variables), rule));
        for (const WideRule& senseless :
             {WideRule(SumRule{{{0, 1}}}), WideRule(SumRule{{{0, 1}, {0, 1}}, 2, 1}),
              WideRule(ParityRule{{{0, 1}, {0, 1}}, false, -1}),
              WideRule(SparseTable{0, {0, 2}, {1}}), WideRule(SparseTable{0, {0, 1, 0, 1}, {1, 2}}),
              WideRule(Automaton{{0}, {0}, {{0, 0, 1}}})}) {
            QVERIFY_THROWS_EXCEPTION(Error, graph.addWideFactor(firstVariables(2), senseless));
        }
        QVERIFY(graph == before);
    }
};

TIGHTROPE_TEST(WideFactorsTest)

} // namespace tightrope::test

#include "wide_factors_test.moc"

#include "tests/support/random_models.h"
#include "tests/support/test.h"

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/model/evidence.h>
#include <tightrope/model/generators.h>
#include <tightrope/model/marginals.h>

#include <array>
#include <map>

namespace tightrope::test {

class FactorGraphTest : public QObject {
    Q_OBJECT
private slots:
    void aCopySharesItsScoresUntilATableChanges() {
        FactorGraph graph;
        graph.addFactor({graph.addVariable(2)}, {1, 2});
        FactorGraph clamped = graph;
        clamped.clamp(0, 1);
        QCOMPARE(clamped.scores(0).data(), graph.scores(0).data());
        FactorGraph longer = graph;
        longer.addFactor(longer.scope(0), longer.scores(0));
        graph.setScores(0, std::vector{3.0, 4.0});
        QCOMPARE(graph.scores(0)[1], 4);
        QCOMPARE(clamped.scores(0)[1], 2);
        QCOMPARE(longer.scores(0)[1], 2);
        QCOMPARE(longer.scores(1)[1], 2);
    }

    void aRefusedEditChangesNothing() {
        FactorGraph graph = frustratedTriangle();
        QVERIFY_THROWS_EXCEPTION(Error, graph.addFactor({0, 0}, {1, 2, 3, 4}));
        QVERIFY_THROWS_EXCEPTION(Error, graph.addFactor({0, 3}, {1, 2, 3, 4}));
        QVERIFY_THROWS_EXCEPTION(Error, graph.addFactor({0, 1}, {1, 2, 3}));
        QVERIFY_THROWS_EXCEPTION(Error, graph.addFactor({0}, {1, std::nan("")}));
        QVERIFY_THROWS_EXCEPTION(Error, graph.addFactor({0}, {1, -forbidden}));
        QVERIFY_THROWS_EXCEPTION(Error, graph.addVariable(0));
        QVERIFY_THROWS_EXCEPTION(Error, graph.addVariable(600'000'000));
        QVERIFY_THROWS_EXCEPTION(Error, graph.clamp(0, 2));
        QVERIFY(graph == frustratedTriangle());
    }

    void aSharedTableIsCopiedWhenChanged() {
        FactorGraph graph = frustratedTriangle();
        const int twin = graph.addFactorLike(graph.scope(3), 3);
        QCOMPARE(graph.scores(twin).data(), graph.scores(3).data());
        graph.setScores(twin, std::array{5.0, 6.0, 7.0, 8.0});
        QCOMPARE(graph.scores(twin)[1], 6.0);
        QCOMPARE(graph.scores(3)[1], 1.0);
    }

    void namesOutrankIndicesAndMayHoldEqualsSigns() {
        FactorGraph graph;
        graph.addVariable(2, "1");
        graph.setStateNames(graph.addVariable(2, "a=b"), {"<5", ">=5"});
        QCOMPARE(graph.findVariable("1"), std::optional(0));
        QVERIFY(!graph.findVariable("x1"));
        QCOMPARE(findVariableState(graph, "a=b=>=5"), std::pair(1, 1));
    }

    void compilingKeepsEveryScore() {
        for (int seed = 0; seed < 200; ++seed) {
            const FactorGraph graph = awkwardModel(seed);
            const Problem problem = compile(graph);
            Random random(seed);
            Assignment assignment;
            for (const int states : graph.stateCounts()) {
                assignment.push_back(random.below(states));
            }
            const double score = graph.score(assignment);
            const double error =
                score == forbidden ? 0 : 1e-9 * std::max(problem.scale(), std::abs(score));
            VERIFY_NEAR(problem.score(assignment), score, error);
            VERIFY_NEAR(problem.value(indicators(*problem.coordinates, assignment)), score, error);
            VERIFY_NEAR(toFactorGraph(problem).score(assignment), score, error);
        }
    }

    void generatorsHaveTheirShapesAndFollowTheSeed() {
        const std::map<std::string_view, int> scopes{
            {"chain", 5},   {"tree", 5},   {"cycle", 6},      {"grid", 60},
            {"clique", 15}, {"random", 9}, {"denoising", 60}, {"colouring", 9},
            {"stereo", 60}, {"sudoku", 0}, {"timetable", 0},  {"knapsack", 0}};
        for (const ModelGenerator& generator : modelGenerators()) {
            const FactorGraph graph = generateModel(generator.name, {.size = 6, .states = 3}).graph;
            QCOMPARE(compile(graph).coordinates->scopeCount(), scopes.at(generator.name));
            QVERIFY(graph == generateModel(generator.name, {.size = 6, .states = 3}).graph);
            QVERIFY(graph !=
                    generateModel(generator.name, {.size = 6, .states = 3, .seed = 1}).graph);
            if (generator.usualSize > 0) {
                QVERIFY_THROWS_EXCEPTION(Error,
                                         generateModel(generator.name, {.size = 2'000'000'000}));
            }
        }
    }
};

TIGHTROPE_TEST(FactorGraphTest)

} // namespace tightrope::test

#include "factor_graph_test.moc"

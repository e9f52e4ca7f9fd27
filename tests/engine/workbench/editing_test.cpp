#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/model/editing/graph_edits.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/editing/state_edits.h>
#include <tightrope/model/editing/table_text.h>
#include <tightrope/model/generators.h>

namespace tightrope::test {

using Scores = std::vector<double>;

class EditingTest : public QObject {
    Q_OBJECT
private slots:
    void aRuleFollowsItsVariablesStates() {
        FactorGraph graph;
        graph.setStateNames(graph.addVariable(3), {"Mon", "Tue", "Wed"});
        graph.setStateNames(graph.addVariable(3), {"Tue", "Wed", "Mon"});
        const std::vector both{0, 1};
        const int differ = addRule(graph, both, {"Disagree", 2});
        const int monday = addRule(graph, both, {"At most one", -forbidden, "Mon"});
        const int plain = graph.addFactorLike(both, differ);
        scaleFactors(graph, std::vector{differ, monday}, 3);
        QCOMPARE(growthWithStateCount(graph, both, 4).paddedFactors, std::vector{plain});

        const FactorGraph wider = selectedPart(withStateCount(graph, both, 4), {both, {}}).graph;
        for (int entry = 0; entry < 16; ++entry) {
            QCOMPARE(wider.scores(differ)[entry],
                     wider.stateName(0, entry / 4) == wider.stateName(1, entry % 4) ? 0.0 : 6.0);
            QCOMPARE(wider.scores(monday)[entry] == forbidden, entry == 2);
        }
        QCOMPARE(wider.scores(plain)[3], 0.0);

        // The second variable loses Monday, and the state that later takes its place is another.
        const FactorGraph regrown = withStateCount(withStateCount(graph, both, 2), both, 3);
        QCOMPARE(std::ranges::count(regrown.scores(monday), forbidden), 0);
        graph.setScores(differ, std::vector(9, 1.0));
        QVERIFY(!ruleOf(graph, differ) && ruleOf(graph, monday)->state == "Mon");
        QVERIFY_THROWS_EXCEPTION(Error, addRule(graph, both, {"Parity", 1, "0"}));
    }
    void deletingKeepsNamesEvidenceAndWholeClusters() {
        FactorGraph graph = generateModel("clique", {.size = 5}).graph;
        graph.clamp(3, 1);
        const Subgraph rest = remainingPart(graph, {{1}, {}});
        QCOMPARE(rest.graph.factorCount(), 4 + 6);
        QCOMPARE(rest.graph.variableName(2), "x3");
        QCOMPARE(rest.graph.clampedState(2), 1);
        const std::vector<Cluster> clusters{{Cluster::Kind::Cycle, {0, 1, 2}},
                                            {Cluster::Kind::Cycle, {0, 3, 4}}};
        QCOMPARE(clustersWithin(rest, clusters),
                 (std::vector<Cluster>{{Cluster::Kind::Cycle, {0, 2, 3}}}));
        const Subgraph cut = remainingPart(graph, {{}, factorsAround(graph, std::vector{3, 4})});
        QCOMPARE(clustersWithin(cut, clusters), std::vector{clusters[0]});

        FactorGraph grown = rest.graph;
        QCOMPARE(grown.variableName(addFreshVariable(grown, 2)), "x5");
        VERIFY_REFUSED(renameVariable(grown, 0, "x3"), "", "already called x3");
        VERIFY_REFUSED(renameState(grown, std::vector{0}, 0, "1"), "", "already has a state");
    }

    void aCopyScoresAsItsOriginal() {
        FactorGraph graph = generateModel("cycle", {.size = 3}).graph;
        graph.setVariableName(0, "rain");
        const double once = graph.score(Assignment{1, 0, 1});
        const Selection added = appendGraph(graph, selectedPart(graph, {{0, 1, 2}, {}}).graph);
        QCOMPARE(added.variables, (std::vector{3, 4, 5}));
        QCOMPARE(graph.score(Assignment{1, 0, 1, 1, 0, 1}), 2 * once);
        QCOMPARE(graph.variableName(3), "rain 2");
        QCOMPARE(findByName(graph, "RAIN").variables, (std::vector{0, 3}));
        QCOMPARE(findByName(graph, "rain").variables, std::vector{0});
    }

    void resizingAndScalingKeepEntriesInPlace() {
        FactorGraph graph;
        graph.addVariable(2);
        graph.addVariable(2);
        graph.addFactor({1, 0}, {1, 2, 3, forbidden});
        graph.clamp(0, 1);
        FactorGraph wider = withStateCount(graph, std::vector{0}, 3);
        QVERIFY(std::ranges::equal(wider.scores(0), Scores{1, 2, 0, 3, forbidden, 0}));
        QCOMPARE(wider.clampedState(0), 1);
        QVERIFY(withStateCount(wider, std::vector{0}, 2) == graph);
        scaleFactors(wider, std::vector{0}, 0);
        QVERIFY(std::ranges::equal(wider.scores(0), Scores{0, 0, 0, 0, forbidden, 0}));
    }

    void presetsFollowTheirRules() {
        const FactorGraph binary = generateModel("chain", {.size = 3}).graph;
        const FactorGraph ternary = generateModel("chain", {.size = 2, .states = 3}).graph;
        const std::vector three{0, 1, 2};
        const std::vector two{0, 1};
        constexpr double no = forbidden;
        QCOMPARE(presetTable("Agree", binary, three, 2), (Scores{2, 0, 0, 0, 0, 0, 0, 2}));
        QCOMPARE(presetTable("Disagree", binary, two, 1), (Scores{0, 1, 1, 0}));
        QCOMPARE(presetTable("Potts", binary, three, 1), (Scores{0, -2, -2, -2, -2, -2, -2, 0}));
        QCOMPARE(presetTable("Distance", ternary, two, 1),
                 (Scores{0, -1, -2, -1, 0, -1, -2, -1, 0}));
        QCOMPARE(presetTable("At most one", binary, three, -no),
                 (Scores{0, 0, 0, no, 0, no, no, no}));
        QCOMPARE(presetTable("Exactly one", binary, three, -no),
                 (Scores{no, 0, 0, no, 0, no, no, no}));
        QCOMPARE(presetTable("Parity", binary, three, -no), (Scores{0, no, no, 0, no, 0, 0, no}));
        QCOMPARE(presetTable("Implication", binary, two, 3), (Scores{0, 0, -3, 0}));
        QCOMPARE(presetTable("Disagree", binary, three, -no), Scores(8, no));
    }

    void pastedTablesReadAlike() {
        for (const char* text :
             {"1\t2.5\n3\t4\n", "1\t2,5\r\n3\t4\r\n\r\n", "1;2,5\n3;4", "1,2.5\n3,4",
              "(1 2.5 / 3 4)", "[[1, 2.5], [3, 4]]", "1 2,5 3 4", "\t0\t1\n0\t1\t2.5\n1\t3\t4",
              "off\ton\n1\t2.5\n3\t4", "off\t1\t2.5\non\t3\t4", "x\toff\ton\noff\t1\t2.5\non\t3\t4",
              "\"1\",\"250%\"\n+3,4e0"}) {
            QVERIFY2((parseScores(text, TableUnit::Score, 4) == Scores{1, 2.5, 3, 4}), text);
        }
        QCOMPARE(parseScores("(1, 1.5), (0, 1)", TableUnit::Probability, 2, 2),
                 (Scores{0, std::log(1.5), forbidden, 0}));
        QCOMPARE(parseScores("−2 forbidden inf", TableUnit::Cost, 3),
                 (Scores{2, forbidden, forbidden}));
        for (const TableUnit unit : {TableUnit::Score, TableUnit::Cost}) {
            const Scores table{0.1, forbidden, -1e-200, 1.0 / 3};
            QCOMPARE(parseScores(formatScores(table, unit, 2), unit, 4), table);
        }
    }

    void badPastesNameTheCause() {
        VERIFY_REFUSED(parseScores("1 2 3", TableUnit::Score, 4), "",
                       "has 4 entries, but the text has 3");
        VERIFY_REFUSED(parseScores("1\t2\n3\t4", TableUnit::Score, 2), "", "the text has 4");
        VERIFY_REFUSED(parseScores("1 two", TableUnit::Score, 2), "", "two” is not a number");
        VERIFY_REFUSED(parseScores("1\t\t3", TableUnit::Score, 3), "", "empty");
        VERIFY_REFUSED(parseScores("", TableUnit::Score, 2), "", "the text has 0");
        VERIFY_REFUSED(parseScore("-1", TableUnit::Probability), "", "negative");
        VERIFY_REFUSED(parseScore("inf", TableUnit::Score), "", "infinitely good");
        VERIFY_REFUSED(parseScore("nan", TableUnit::Score), "", "not a number");
    }
};

TIGHTROPE_TEST(EditingTest)

} // namespace tightrope::test

#include "editing_test.moc"

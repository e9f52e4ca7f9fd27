#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/inference/explore/formulas.h>
#include <tightrope/inference/explore/islands.h>
#include <tightrope/inference/explore/replay.h>
#include <tightrope/inference/explore/score_gaps.h>
#include <tightrope/model/editing/changes.h>
#include <tightrope/model/editing/rule_numbers.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/editing/state_edits.h>
#include <tightrope/model/layout/layout.h>

#include <numeric>

namespace tightrope::test {

/// Rules keep their meaning through every edit, whether they are held as tables or wide.
class RuleEditsTest : public QObject {
    Q_OBJECT

    static FactorGraph exams(int count) {
        FactorGraph graph;
        for (int exam = 0; exam < count; ++exam) {
            graph.setStateNames(graph.addVariable(3), {"Mon", "Tue", "Wed"});
        }
        return graph;
    }

    static std::vector<int> upTo(int count) {
        std::vector<int> numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0);
        return numbers;
    }

    static std::vector<Assignment> everyAssignment(const FactorGraph& graph) {
        std::vector<Assignment> all{{}};
        for (const int states : graph.stateCounts()) {
            std::vector<Assignment> longer;
            for (const Assignment& start : all) {
                for (int state = 0; state < states; ++state) {
                    longer.emplace_back(start).push_back(state);
                }
            }
            all = std::move(longer);
        }
        return all;
    }

    /// Four exams under one soft wide rule of each kind, a preset, and a table.
    static FactorGraph everyKind() {
        FactorGraph graph = exams(4);
        const std::vector scope{2, 0, 3, 1};
        const StateNumbers places = stateIndices(graph.stateCountsOf(scope));
        graph.addWideFactor(scope, SparseTable{0.5, {0, 1, 2, 0, 2, 2, 1, 1}, {3, -2}});
        graph.addWideFactor(scope, SumRule{{{0, 4, 1}, {2, 0, 3}, {1, 1, 5}, {0, 2, -1}},
                                           3,
                                           6,
                                           0.25,
                                           SumRule::Growth::Quadratic});
        graph.addWideFactor(scope, ParityRule{places, true, 0.125});
        graph.addWideFactor(scope, AllDifferentRule{places, 1.5});
        graph.addWideFactor(scope, AllDifferentRule{places, 0.75, true});
        graph.addWideFactor(scope, CardinalityRule{places, {{0, 2, 3}, {2, 0, 1}}, 2});
        addRule(graph, scope, {.preset = "Count", .strength = 4, .state = "Tue", .most = 1});
        addRule(graph, std::vector{0, 1}, {"Disagree", 8});
        graph.addFactor({3, 0}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
        graph.setSwitchedOff(addRule(graph, scope, {"Agree", 16}), true);
        return graph;
    }

    static FactorGraph withAutomaton(FactorGraph graph) {
        graph.addWideFactor(upTo(4), Automaton{{0, forbidden},
                                               {0, 1},
                                               {{0, 0, 0, 0},
                                                {0, 1, 1, 2},
                                                {0, 2, 0, 1},
                                                {1, 0, 0, 3},
                                                {1, 1, 1, 0},
                                                {1, 2, 1, -1}}});
        return graph;
    }

private slots:
    void aWidePresetScoresAsItsTable() {
        FactorGraph graph = exams(4);
        graph.setStateNames(1, {"Wed", "Mon", "Tue"});
        const std::vector scope{3, 1, 0};
        int compared = 0;
        for (const FactorPreset& preset : factorPresets()) {
            for (const double strength : {2.0, hardCost}) {
                const FactorRule rule{std::string(preset.name), strength, {1, 2, 1}};
                const std::optional<WideRule> wide = presetAsWideRule(rule, graph, scope);
                if (wide && preset.score != nullptr) {
                    QCOMPARE(graph.expandedScores(graph.addWideFactor(scope, *wide)),
                             presetTable(preset.name, graph, scope, strength, rule.countedStates));
                    ++compared;
                }
            }
        }
        QCOMPARE(compared, 13);
    }

    void aRuleGoesWideAndBackWithItsSize() {
        FactorGraph graph = exams(40);
        addRule(graph, upTo(40), {"At most one", hardCost, "Mon"});
        QVERIFY(graph.isWide(0));
        QCOMPARE(factorTitle(graph, 0), "At most one on Mon");
        QCOMPARE(findByName(graph, "on mon").factors, std::vector{0});
        QVERIFY(!withScope(graph, 0, upTo(3)).isWide(0));
        QCOMPARE(withScope(graph, 0, upTo(3)).score(Assignment(40, 0)), forbidden);

        const FactorGraph fewer = remainingPart(graph, {{0, 7}, {}}).graph;
        QCOMPARE(fewer.scope(0).size(), 38);
        QCOMPARE(ruleOf(fewer, 0), ruleOf(graph, 0));
        VERIFY_REFUSED(addRule(graph, upTo(40), {"Disagree"}), "", "use All different");
    }

    void reorderedStatesKeepEveryScore() {
        const std::vector order{2, 0, 1};
        for (const std::vector<int>& moved : {std::vector{0}, upTo(4)}) {
            FactorGraph graph = moved.size() == 1 ? everyKind() : withAutomaton(everyKind());
            graph.setAllowed(0, 1, false);
            const FactorGraph reordered = withStates(graph, moved, order);
            QCOMPARE(reordered.stateName(0, 0), "Wed");
            for (const Assignment& after : everyAssignment(reordered)) {
                Assignment before = after;
                for (const int variable : moved) {
                    before[variable] = order[after[variable]];
                }
                QCOMPARE(reordered.score(after), graph.score(before));
            }
        }
        VERIFY_REFUSED(withStates(withAutomaton(exams(4)), std::vector{0}, order), "",
                       "change together");
    }

    void rulesCoverNewStatesAndForgetRemovedOnes() {
        FactorGraph graph = exams(3);
        addRule(graph, upTo(3), {"All different", hardCost});
        const FactorGraph wider = withStateCount(graph, upTo(3), 4);
        QCOMPARE(wider.score(Assignment{3, 0, 1}), 0.0);
        QCOMPARE(wider.score(Assignment{3, 3, 1}), forbidden);

        const FactorGraph whole = withAutomaton(everyKind());
        const FactorGraph narrower = withStates(whole, upTo(4), std::vector{1, 2});
        for (const Assignment& after : everyAssignment(narrower)) {
            QCOMPARE(narrower.score(after), whole.score(Assignment{after[0] + 1, after[1] + 1,
                                                                   after[2] + 1, after[3] + 1}));
        }
    }

    void copiesAndScalesScoreAsTheyShould() {
        const FactorGraph graph = withAutomaton(everyKind());
        FactorGraph doubled = graph;
        scaleFactors(doubled, upTo(graph.factorCount()), 2);
        FactorGraph twice = graph;
        appendGraph(twice, selectedPart(graph, {upTo(4), {}}).graph);
        QCOMPARE(twice.switchedOff().size(), 2);
        for (Assignment states : everyAssignment(graph)) {
            const double score = graph.score(states);
            QCOMPARE(doubled.score(states), 2 * score);
            states.insert(states.end(), {states[0], states[1], states[2], states[3]});
            QCOMPARE(twice.score(states), 2 * score);
        }
    }

    void sharedTablesStayShared() {
        FactorGraph graph = exams(4);
        graph.addFactor({0, 1}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
        graph.addFactorLike(std::vector{1, 2}, 0);
        graph.addFactorLike(std::vector{2, 3}, 0);
        graph = withStateCount(remainingPart(graph, {{0}, {}}).graph, upTo(3), 4);
        scaleFactors(graph, upTo(2), 3);
        QVERIFY(graph.sharesTable(0) && graph.sharesTable(1));
        QCOMPARE(graph.scores(1)[4], 12.0);
    }

    void anExtractScoresAsTheWholeDoesUpToAConstant() {
        for (const FactorGraph& graph : {everyKind(), withAutomaton(everyKind())}) {
            const Problem problem = compile(graph);
            for (const Assignment& held :
                 {Assignment{0, 0, 0, 0}, Assignment{1, 2, 0, 2}, Assignment{2, 1, 1, 0}}) {
                const Subgraph part = extractPart(graph, {}, *problem.coordinates,
                                                  indicators(*problem.coordinates, held), {0, 2})
                                          .part;
                std::set<double> differences;
                for (const Assignment& states : everyAssignment(part.graph)) {
                    Assignment whole = held;
                    whole[0] = states[0];
                    whole[2] = states[part.variables.size() / 2];
                    if (part.graph.score(states) != forbidden) {
                        differences.insert(graph.score(whole) - part.graph.score(states));
                    }
                }
                QCOMPARE(differences.size(), 1);
            }
        }
    }

    void aSumKeepsItsWeightsThroughOtherEdits() {
        FactorGraph graph = exams(3);
        addRule(graph, std::vector{0, 1},
                {.preset = "Weighted sum", .strength = hardCost, .most = 2});
        setNumbersOfRule(graph, 0, std::vector<double>{0, 5, 7, 0, 30, 1});
        RuleChoice rule = *ruleOf(graph, 0);
        rule.most = 34;
        applyRule(graph, 0, rule);
        graph = withScope(graph, 0, std::vector{2, 1, 0});
        QCOMPARE(numbersOfRule(graph, 0).values, (std::vector<double>{0, 0, 0, 0, 30, 1, 0, 5, 7}));
        QCOMPARE(factorTitle(graph, 0), "Sum at most 34");
        QCOMPARE(graph.score(Assignment{1, 1, 0}), forbidden);
        VERIFY_REFUSED(setNumbersOfRule(graph, 0, std::vector(9, 0.5)), "", "whole numbers");
    }

    void aBrokenWideRuleIsBlamedAndJoinsAnIsland() {
        FactorGraph graph = exams(5);
        addRule(graph, std::vector{0, 2, 4},
                {.preset = "Count", .strength = hardCost, .state = "Mon", .most = 1});
        const Problem problem = compile(graph);
        QCOMPARE(forbiddenSteps(problem, Assignment{0, 0, 0, 0, 1}, upTo(5)), std::vector{2});
        QCOMPARE(fractionalIslands(*problem.coordinates, std::vector(15, 1.0 / 3))[0],
                 (std::vector{0, 2, 4}));
    }

    void aBoardIsLaidOutInItsRows() {
        FactorGraph graph = exams(9);
        for (int line = 0; line < 3; ++line) {
            addRule(graph, std::vector{3 * line, 3 * line + 1, 3 * line + 2},
                    {"All different", hardCost});
            addRule(graph, std::vector{line, line + 3, line + 6}, {"All different", hardCost});
        }
        QCOMPARE(automaticLayout(graph), rowLayout(9, 3));
    }

    void whatChangedIsFound() {
        const FactorGraph graph = everyKind();
        FactorGraph edited = graph;
        edited.setSwitchedOff(3, true);
        QCOMPARE(changedPart(edited, graph), (Selection{{}, {3}}));
        QCOMPARE(changedPart(remainingPart(graph, {{}, {7}}).graph, graph), (Selection{{}, {7}}));
        QCOMPARE(changedPart(graph, remainingPart(graph, {{}, {7}}).graph),
                 (Selection{{0, 1}, {}}));
        QCOMPARE(changedPart(remainingPart(graph, {{1}, {}}).graph, graph), (Selection{{1}, {}}));
    }

    void aSmallRelaxationIsWrittenOut() {
        FactorGraph graph;
        graph.setStateNames(graph.addVariable(2, "A"), {"no", "yes"});
        graph.addVariable(2, "B");
        graph.addFactor({0}, {0, -1.5});
        graph.addFactor({1, 0}, {0, 1, 0, forbidden});
        const std::vector<FormulaGroup> groups = relaxationAsFormulas(graph, {});
        QCOMPARE(groups.size(), 4);
        QCOMPARE(groups[0].lines[0], "−1.5 μ(A=yes) + μ(A=yes, B=0)");
        QCOMPARE(groups[1].lines[1], "μ(B=0) + μ(B=1) = 1");
        QCOMPARE(groups[2].lines[3], "μ(A=no, B=1) + μ(A=yes, B=1) = μ(B=1)");
        QCOMPARE(groups[3].lines[0], "μ(A=yes, B=1) = 0");
        VERIFY_REFUSED(relaxationAsFormulas(exams(700), {}), "", "up to 2000");
    }

    void theKBestStartFromTheAnswerThatTies() {
        const Problem problem = compile(exams(3));
        const Assignment last{2, 2, 2};
        const auto best = bestAssignmentsFrom(problem, last, 4, {}).assignments;
        QVERIFY(best.size() == 4 && best[0].assignment == last && best[1].assignment != last);
        QVERIFY(findsTie(problem, analyse(problem)));
    }
};

TIGHTROPE_TEST(RuleEditsTest)

} // namespace tightrope::test

#include "rule_edits_test.moc"

#include "tests/support/test.h"

#include <tightrope/inference/analysis.h>
#include <tightrope/model/examples.h>

#include <numeric>

namespace tightrope::test {

/// The gallery's models with rules and shared tables show what their notes say.
class RuleExamplesTest : public QObject {
    Q_OBJECT

    static GeneratedModel example(std::string_view title) {
        return std::ranges::find(modelExamples(), title, &ModelExample::title)->make().model;
    }
    static Analysis answer(const FactorGraph& graph, int best = 0) {
        return analyse(compile(graph), {.boundDistance = false, .best = best});
    }

private slots:
    void theSudokuNeedsNoSearchAndEveryClue() {
        const GeneratedModel sudoku = example("Sudoku puzzle");
        const Analysis whole = answer(sudoku.graph, 2);
        QVERIFY(whole.relaxed->integral());
        QCOMPARE(whole.rounded->assignment, sudoku.truth);
        QCOMPARE(whole.best->assignments.size(), 1U);
        for (int cell = 0; cell < sudoku.graph.variableCount(); ++cell) {
            if (sudoku.graph.clampedState(cell)) {
                FactorGraph other = sudoku.graph;
                other.clearEvidence(cell);
                other.setAllowed(cell, sudoku.truth[cell], false);
                QVERIFY(solveExact(compile(other)).hasAssignment());
            }
        }
    }

    void theTimetableIsTightWithOnlyItsClasses() {
        FactorGraph graph = example("School timetable").graph;
        QCOMPARE(answer(graph).tight, false);
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            graph.setSwitchedOff(factor, graph.isWide(factor) &&
                                             !graph.factorName(factor).starts_with("class"));
        }
        QCOMPARE(graph.switchedOff().size(), 6U);
        QCOMPARE(answer(graph).tight, true);
    }

    void theKnapsackIsTightWithEitherLimit() {
        const FactorGraph graph = example("Packing a knapsack").graph;
        QCOMPARE(answer(graph).tight, false);
        for (const int limit : {1, 2}) {
            FactorGraph eased = graph;
            eased.setSwitchedOff(graph.factorCount() - limit, true);
            QCOMPARE(answer(eased).tight, true);
        }
    }

    void neighboursFindTheDepthsOfTheStereoPair() {
        GeneratedModel stereo = example("Stereo pair");
        const auto mistakes = [&](const Analysis& analysis) {
            return std::inner_product(stereo.truth.begin(), stereo.truth.end(),
                                      analysis.exact->assignment.begin(), 0, std::plus(),
                                      std::not_equal_to());
        };
        const Analysis together = answer(stereo.graph);
        QVERIFY(together.relaxed->integral());
        for (int factor = stereo.graph.variableCount(); factor < stereo.graph.factorCount();
             ++factor) {
            stereo.graph.setSwitchedOff(factor, true);
        }
        QVERIFY(2 * mistakes(together) < mistakes(answer(stereo.graph)));
    }
};

TIGHTROPE_TEST(RuleExamplesTest)

} // namespace tightrope::test

#include "rule_examples_test.moc"

#include "tests/engine/questions/enumeration.h"

#include <tightrope/inference/questions/conflict.h>

namespace tightrope::test {
namespace {

/// Whether some assignment breaks none of the conflict's members but `spared`, counting factors
/// first.
bool canHold(const FactorGraph& graph, const Conflict& conflict, int spared = -1) {
    bool can = false;
    forEachAssignment(graph, [&](const Assignment& assignment) {
        int member = 0;
        bool holds = true;
        for (const int factor : conflict.factors) {
            holds &= member++ == spared || graph.factorScore(factor, assignment) != forbidden;
        }
        for (const auto& [variable, state] : conflict.evidence) {
            holds &= member++ == spared || assignment[variable] != state;
        }
        can = can || holds;
    });
    return can;
}

FactorGraph withEvidenceUntilInfeasible(FactorGraph graph, Random random) {
    graph.setScoreToBeat({});
    for (int tries = 0; tries < 30 && !allScores(graph).empty(); ++tries) {
        const int variable = random.below(graph.variableCount());
        const int state = random.below(graph.states(variable));
        if (graph.states(variable) > 1 && !graph.clampedState(variable)) {
            graph.setAllowed(variable, state, false);
        }
    }
    return graph;
}

FactorGraph crowdedTimetable(int courses, int periods) {
    FactorGraph graph;
    std::vector<int> all(courses);
    std::ranges::generate(all, [&] { return graph.addVariable(periods); });
    graph.addFactor({graph.addVariable(2)}, {0, forbidden});
    graph.addWideFactor(all, AllDifferentRule{stateIndices(graph.stateCountsOf(all))});
    return graph;
}

} // namespace

class ConflictsTest : public QObject {
    Q_OBJECT
private slots:
    void areInfeasibleAndMinimal() {
        int mixed = 0;
        for (int seed = 0; seed < trials(500); ++seed) {
            const CaseName name(seed);
            if (smallModel(seed).variableCount() == 0) {
                continue;
            }
            const FactorGraph graph = withEvidenceUntilInfeasible(smallModel(seed), Random(seed));
            const std::optional<Conflict> conflict = findConflict(graph, {.threads = 1});
            QCOMPARE(conflict.has_value(), allScores(graph).empty());
            if (!conflict) {
                continue;
            }
            QVERIFY(conflict->isMinimal && !conflict->needsScoreToBeat);
            QVERIFY(!canHold(graph, *conflict));
            const auto members = std::ssize(conflict->factors) + std::ssize(conflict->evidence);
            for (int member = 0; member < members; ++member) {
                QVERIFY(canHold(graph, *conflict, member));
            }
            for (const auto& [variable, state] : conflict->evidence) {
                QVERIFY(!graph.isAllowed(variable, state));
            }
            mixed += !conflict->factors.empty() && !conflict->evidence.empty() ? 1 : 0;
        }
        QVERIFY2(mixed > 30, qPrintable(QString::number(mixed)));
    }

    void namesTheObservationsThatClash() {
        FactorGraph graph;
        for (const char* name : {"cough", "flu", "ill"}) {
            graph.setStateNames(graph.addVariable(2, name), {"no", "yes"});
        }
        graph.setFactorName(graph.addFactor({1, 2}, {0, 0, forbidden, 0}), "flu makes ill");
        graph.addFactor({0, 1}, {0, -1, -1, 0});
        graph.clamp(0, 1);
        graph.clamp(1, 1);
        graph.clamp(2, 0);
        QCOMPARE(conflictInWords(graph, findConflict(graph).value()),
                 R"(The observations "flu = yes" and "ill = no" cannot both hold under )"
                 R"("flu makes ill". Without any one of these, the others can hold.)");
    }

    void countsWhereClausesCannot() {
        const Conflict conflict = findConflict(crowdedTimetable(15, 14)).value();
        QVERIFY(conflict.isMinimal);
        QCOMPARE(conflict.factors, std::vector{1});
    }

    void blamesTheBoundAndTheFactorsThatFallShortOfIt() {
        FactorGraph graph;
        for (const double least : {1.0, 0.0, 2.0}) {
            graph.addFactor({graph.addVariable(2)}, {-least, -5});
        }
        graph.setScoreToBeat(-2.5);
        const Conflict conflict = findConflict(graph).value();
        QVERIFY(conflict.needsScoreToBeat && conflict.isMinimal);
        QCOMPARE(conflict.factors, (std::vector{0, 2}));
    }

    void aStoppedSearchSaysThatItIsNotMinimal() {
        const FactorGraph graph = crowdedTimetable(4, 3);
        const std::stop_source stop;
        stop.request_stop();
        const Conflict conflict = findConflict(graph, {.stop = stop.get_token()}).value();
        QVERIFY(!conflict.isMinimal && !canHold(graph, conflict));
        QVERIFY(conflictInWords(graph, conflict).find("stopped") != std::string::npos);
    }
};

TIGHTROPE_TEST(ConflictsTest)

} // namespace tightrope::test

#include "conflicts_test.moc"

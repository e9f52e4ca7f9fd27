#include "tests/engine/proofs/proof_cases.h"

#include <tightrope/inference/persistency/persistency.h>

#include <set>

namespace tightrope::test {
namespace {

/// Few distinct scores, so that ties abound, and some forbidden entries.
FactorGraph tiedModel(int seed) {
    Random random(seed);
    FactorGraph graph;
    const int variables = 3 + random.below(5);
    for (int variable = 0; variable < variables; ++variable) {
        graph.addVariable(2 + random.below(2));
    }
    // Tenths tie only within rounding, and a millionth is a real difference.
    const std::array scores{
        0.0, 0.1, 0.2, 0.3, 0.3, seed % 3 == 0 ? 0.300001 : 0.0, seed % 4 == 0 ? -1e9 : forbidden};
    for (int factor = 0; factor < 3 * variables / 2; ++factor) {
        const int first = random.below(variables);
        const std::array scope{first, (first + 1 + random.below(variables - 1)) % variables};
        std::vector<double> table(graph.tableSize(scope));
        std::ranges::generate(
            table, [&] { return scores[random.below(static_cast<int>(scores.size()))]; });
        graph.addFactor(scope, table);
    }
    return graph;
}

std::vector<Assignment> bestByEnumeration(const FactorGraph& graph) {
    const Problem problem = compile(graph);
    std::vector<std::pair<PreciseSum, Assignment>> allowed;
    Assignment assignment(graph.variableCount(), 0);
    for (int place = 0; place < graph.variableCount();) {
        if (graph.score(assignment) != forbidden) {
            allowed.emplace_back(problem.preciseScore(assignment), assignment);
        }
        for (place = 0; place < graph.variableCount() && ++assignment[place] == graph.states(place);
             ++place) {
            assignment[place] = 0;
        }
    }
    PreciseSum most(forbidden);
    for (const auto& [score, candidate] : allowed) {
        most = std::max(most, score);
    }
    std::vector<Assignment> best;
    for (const auto& [score, candidate] : allowed) {
        if ((most - score).rounded() <= 1e-10 * problem.scale()) {
            best.push_back(candidate);
        }
    }
    return best;
}

std::vector<std::vector<int>> statesTaken(const FactorGraph& graph,
                                          const std::vector<Assignment>& assignments) {
    std::vector<std::vector<int>> taken;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        std::set<int> states;
        for (const Assignment& assignment : assignments) {
            states.insert(assignment[variable]);
        }
        taken.emplace_back(states.begin(), states.end());
    }
    return taken;
}

} // namespace

class PersistencyTest : public QObject {
    Q_OBJECT
private slots:
    void equalsEnumeration() {
        int tied = 0;
        int misled = 0;
        for (int seed = 0; seed < trials(600); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = seed % 2 == 0 ? tiedModel(seed / 2) : smallModel(seed / 2);
            const Problem problem = compile(graph);
            const Analysis analysis = analyse(problem, {}, {.threads = 1});
            const Persistency persistency = findPersistency(problem, analysis, {.threads = 1});
            const std::vector<Assignment> best = bestByEnumeration(graph);
            QCOMPARE(persistency.status, analysis.exact->status);
            QCOMPARE(persistency.possibleStates, statesTaken(graph, best));
            QCOMPARE(persistency.count(Trust::Open), 0);
            const auto range = narrowedDistance(persistency, analysis);
            for (const Assignment& assignment :
                 analysis.relaxed->integral() ? std::vector<Assignment>() : best) {
                const double apart =
                    distance(*problem.coordinates, analysis.relaxed->marginals, assignment);
                QVERIFY(range.value().lower <= apart + 1e-9 && apart <= range->upper + 1e-6);
            }
            if (best.size() == 1) {
                VERIFY_NEAR(range->lower, range->upper, 1e-6);
            }
            for (const int variable : integralButWrong(persistency, analysis)) {
                QVERIFY(problem.coordinates->ofVariable(analysis.relaxed->marginals,
                                                        variable)[best.at(0)[variable]] < 1e-5);
                ++misled;
            }
            tied += persistency.count(Trust::Tied);
        }
        QVERIFY(tied > 100 && misled > 0);
    }

    void stoppingOnlyLeavesMoreStatesPossible() {
        int open = 0;
        for (int seed = 0; seed < trials(100); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = tiedModel(seed);
            const Problem problem = compile(graph);
            // By turns the search for the best assignment is missing, and the time for the rest.
            const Analysis analysis =
                analyse(problem, {.solveExactly = seed % 2 == 0}, {.threads = 1});
            const Persistency persistency = findPersistency(
                problem, analysis, seed % 2 == 0 ? RunControl().within(0) : RunControl());
            const auto taken = statesTaken(graph, bestByEnumeration(graph));
            for (int variable = 0; variable < graph.variableCount(); ++variable) {
                QVERIFY(
                    std::ranges::includes(persistency.possibleStates[variable], taken[variable]));
                QVERIFY(persistency.trustIn(variable) != Trust::Tied || taken[variable].size() > 1);
            }
            QVERIFY(persistency.status != Status::Optimal || persistency.possibleStates == taken);
            open += persistency.count(Trust::Open);
        }
        QVERIFY(open > 0);
    }
};

TIGHTROPE_TEST(PersistencyTest)

} // namespace tightrope::test

#include "persistency_test.moc"

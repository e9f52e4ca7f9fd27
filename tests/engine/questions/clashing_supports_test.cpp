#include "tests/engine/questions/enumeration.h"

#include <tightrope/inference/explore/clashing_supports.h>
#include <tightrope/inference/explore/crossed_rules.h>
#include <tightrope/inference/explore/islands.h>
#include <tightrope/inference/explore/supports.h>
#include <tightrope/model/wide/diagram.h>

namespace tightrope::test {
namespace {

bool keepsTo(const FactorGraph& graph, const Support& support, const Assignment& assignment) {
    int at = 0;
    for (int place = 0; const int variable : support.variables) {
        if (!support.shape) {
            at = at * graph.states(variable) + assignment[variable];
            continue;
        }
        const int label = support.shape->labels(place++)[assignment[variable]];
        const int arc = support.shape->follow(at, label);
        if (arc < 0 || support.scores[arc] == forbidden) {
            return false;
        }
        at = support.shape->arcs[arc].to;
    }
    return support.shape || support.scores[at] == 0;
}

} // namespace

class ClashingSupportsTest : public QObject {
    Q_OBJECT
private slots:
    void everyLooseModelHasOneThatNoAssignmentEscapes() {
        int loose = 0;
        for (int seed = 0; seed < trials(600); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = wideModel(seed);
            const Problem problem = compile(graph);
            const Coordinates& coordinates = *problem.coordinates;
            const Analysis analysis = analyse(problem, {}, {.threads = 1});
            if (analysis.tight != false || !analysis.relaxed->hasPoint()) {
                continue;
            }
            ++loose;
            const Marginals& marginals = analysis.relaxed->marginals;
            int found = 0;
            for (const std::vector<int>& island : fractionalIslands(coordinates, marginals)) {
                const auto clash = findClashingSupports(island, graph, coordinates, marginals);
                if (!clash) {
                    continue;
                }
                ++found;
                std::vector<Support> named = supportsAround(island, graph, coordinates, marginals);
                std::erase_if(named, [&](const Support& support) {
                    return std::ranges::count(clash->law.events, supportInWords(graph, support),
                                              &BrokenLaw::Event::words) == 0;
                });
                bool escapes = false;
                forEachAssignment(graph, [&](const Assignment& assignment) {
                    escapes = escapes || std::ranges::all_of(named, [&](const Support& support) {
                                  return keepsTo(graph, support, assignment);
                              });
                });
                QVERIFY(!escapes);
            }
            QVERIFY(found > 0);
        }
        QVERIFY2(loose >= 20, qPrintable(QString::number(loose)));
    }

    void softRulesAreExplainedInTheirOwnNames() {
        FactorGraph graph;
        for (const char* name : {"Ana", "Bo", "Cy", "Di"}) {
            const int worker = graph.addVariable(2, name);
            graph.setStateNames(worker, {"off", "on"});
            graph.addFactor({worker}, {0, worker == 3 ? -9.0 : -1.0});
        }
        for (int day = 0; const char* name : {"Mon", "Tue", "Wed"}) {
            const std::array scope{day, (day + 1) % 3, 3};
            const SumRule someone{stateIndices(graph.stateCountsOf(scope)), 1, SumRule::unbounded,
                                  5};
            graph.setFactorName(graph.addWideFactor(scope, someone), name);
            ++day;
        }
        const Problem problem = compile(graph);
        const std::vector<MixedRule> found =
            findCrossedRules(graph, *problem.coordinates, solveRelaxed(problem).marginals);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].factors, (std::vector{4, 5, 6}));
        QCOMPARE(found[0].law.events[0].words,
                 R"(in "Mon", exactly 1 of Ana = on, Bo = on, and the rest stay as relaxed)");
        QCOMPARE(found[0].law.breach, "In the relaxed solution they add up to 3.");
    }
};

TIGHTROPE_TEST(ClashingSupportsTest)

} // namespace tightrope::test

#include "clashing_supports_test.moc"

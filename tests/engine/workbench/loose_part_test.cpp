#include "tests/support/test.h"

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/inference/explore/broken_law.h>
#include <tightrope/inference/explore/crossed_rules.h>
#include <tightrope/inference/explore/islands.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/generators.h>

#include <QRegularExpression>

namespace tightrope::test {

class LoosePartTest : public QObject {
    Q_OBJECT

    static FactorGraph looseGrid(int states, std::uint64_t seed) {
        return generateModel("grid", {.size = 7, .states = states, .field = 1.3, .seed = seed})
            .graph;
    }

    /// Reads an event as a user would: "just one of x0 = 1 and x4 = 0".
    static bool happens(const BrokenLaw::Event& event, const Assignment& assignment) {
        static const QRegularExpression form(
            R"(^(just one|both or neither) of x(\d+) = (\d+) and x(\d+) = (\d+)$)");
        const auto match = form.match(QString::fromStdString(event.words));
        const auto holds = [&](int at) {
            return assignment.at(match.captured(at).toInt()) == match.captured(at + 1).toInt();
        };
        return match.hasMatch() && (holds(2) != holds(4)) == (match.captured(1) == "just one");
    }

    static FactorGraph crossedExams(std::uint64_t seed) {
        constexpr int exams = 7;
        Random random(seed);
        FactorGraph graph;
        std::vector<int> order;
        for (int exam = 0; exam < exams; ++exam) {
            order.push_back(graph.addVariable(3));
            graph.addFactor({exam}, {random.uniform(0, 3), random.uniform(0, 1), 0});
        }
        for (int rule = 0; rule < 4; ++rule) {
            random.shuffle(order);
            addRule(graph, std::span(order).first(3), {"All different", hardCost});
        }
        return graph;
    }

    /// Over all assignments that keep the rules, reading each event as "NAME = A or B".
    static int mostTrue(const FactorGraph& graph, const MixedRule& rule) {
        int most = 0;
        Assignment states(graph.variableCount());
        for (std::size_t at = 0; at < states.size();) {
            const auto isKept = [&](int each) {
                return graph.factorScore(each, states) != forbidden;
            };
            const auto holds = [&](const BrokenLaw::Event& event) {
                const QStringList sides = QString::fromStdString(event.words).split(" = ");
                const int variable = graph.findVariable(sides[0].toStdString()).value();
                return sides[1].split(" or ").contains(
                    QString::fromStdString(graph.stateName(variable, states[variable])));
            };
            if (std::ranges::all_of(rule.factors, isKept)) {
                most = std::max<int>(most, std::ranges::count_if(rule.law.events, holds));
            }
            for (at = 0; at < states.size() && ++states[at] == graph.stateCounts()[at]; ++at) {
                states[at] = 0;
            }
        }
        return most;
    }

private slots:
    void anExtractedIslandScoresAsItDidAndStaysFractional() {
        int extracted = 0;
        for (std::uint64_t seed = 0; seed < 12; ++seed) {
            const FactorGraph graph = looseGrid(2 + static_cast<int>(seed % 2), seed);
            const Problem problem = compile(graph);
            const RelaxedResult relaxed = solveRelaxed(problem);
            const auto islands = fractionalIslands(*problem.coordinates, relaxed.marginals);
            QVERIFY(std::ranges::is_sorted(islands, std::greater(), &std::vector<int>::size));
            std::size_t listed = 0;
            for (const std::vector<int>& island : islands) {
                listed += island.size();
                const Extract extract =
                    extractPart(graph, {}, *problem.coordinates, relaxed.marginals, island);
                const FactorGraph& part = extract.part.graph;
                QCOMPARE(part.variableName(0), graph.variableName(island[0]));
                QVERIFY(extract.notes.find("rounded") == std::string::npos);
                QCOMPARE(solveRelaxed(compile(part)).fractionalVariables, std::ssize(island));

                Assignment whole = largestMarginals(*problem.coordinates, relaxed.marginals);
                Assignment inside(island.size());
                std::optional<double> shift;
                for (Random random(seed, listed); !shift || random.chance(0.9);) {
                    for (std::size_t at = 0; at < island.size(); ++at) {
                        whole[island[at]] = inside[at] = random.below(graph.states(island[at]));
                    }
                    const double difference = graph.score(whole) - part.score(inside);
                    VERIFY_NEAR(difference, shift.value_or(difference), 1e-9);
                    shift = difference;
                }
                ++extracted;
            }
            QCOMPARE(listed, relaxed.fractionalVariables);
        }
        QVERIFY(extracted > 5);
    }

    void anIslandThatFoldingTightensSaysSo() {
        // Both factors hold x0 and x1, and are summed once their third variables are fixed.
        FactorGraph graph;
        for (int variable = 0; variable < 4; ++variable) {
            graph.addVariable(2);
        }
        graph.clamp(2, 0);
        graph.clamp(3, 0);
        addRule(graph, std::vector{0, 1, 2}, {"Parity"});
        addRule(graph, std::vector{0, 1, 3}, {"Exactly one"});
        graph.addFactor({0}, {0, 0.1});
        const Problem problem = compile(graph);
        const Marginals marginals = solveRelaxed(problem).marginals;
        QCOMPARE(fractionalIslands(*problem.coordinates, marginals),
                 (std::vector<std::vector<int>>{{0, 1}}));
        QVERIFY(extractPart(graph, {}, *problem.coordinates, marginals, {0, 1})
                    .notes.find("summing them") != std::string::npos);
        QVERIFY(extractPart(graph, {}, *problem.coordinates, marginals, {0})
                    .notes.find("1 had to be rounded") != std::string::npos);
        QCOMPARE(withNeighbours(graph, std::vector{2}), (std::vector{0, 1, 2}));

        const auto broken =
            findBrokenLaw({Cluster::Kind::Joint, {0, 1}}, graph, *problem.coordinates, marginals);
        QVERIFY(broken && broken->law.find("x0 = 0 and x1 = 0") != std::string::npos);
        QCOMPARE(broken->events[0].words, "by the factor over x0, x1, x2");
        VERIFY_NEAR(broken->events[0].probability - broken->events[1].probability, 0.5, 1e-6);
    }

    void everyAssignmentObeysTheLawThatTheRelaxationBreaks() {
        int laws = 0;
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            const FactorGraph graph = looseGrid(2 + static_cast<int>(seed % 2), seed);
            const Problem problem = compile(graph);
            const Coordinates& coordinates = *problem.coordinates;
            const Marginals marginals = solveRelaxed(problem).marginals;
            for (const Obstruction& found : findObstructions(problem, marginals, 5)) {
                const auto broken = findBrokenLaw(found.cluster, graph, coordinates, marginals);
                QVERIFY(broken || graph.maxStates() > 2);
                double total = 0;
                for (const auto& event : broken.value_or(BrokenLaw()).events) {
                    total += event.probability;
                }
                QVERIFY(total < 1);
                Random random(seed, laws);
                for (int trial = 0; broken && trial < 200; ++trial) {
                    Assignment assignment(graph.variableCount());
                    std::ranges::generate(assignment,
                                          [&] { return random.below(graph.maxStates()); });
                    QVERIFY(std::ranges::any_of(broken->events, [&](const auto& event) {
                        return happens(event, assignment);
                    }));
                    QVERIFY(!findBrokenLaw(found.cluster, graph, coordinates,
                                           indicators(coordinates, assignment)));
                }
                laws += broken ? 1 : 0;
            }
        }
        QVERIFY(laws > 10);
    }

    void noAssignmentBreaksTheLawOfCrossedRules() {
        int laws = 0;
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            const FactorGraph graph =
                seed % 2 == 0 ? generateModel("knapsack", {.size = 9, .seed = seed}).graph
                              : crossedExams(seed);
            const Problem problem = compile(graph);
            const Marginals marginals = solveRelaxed(problem).marginals;
            if (marginals.empty()) {
                continue;
            }
            for (const MixedRule& rule : findCrossedRules(graph, *problem.coordinates, marginals)) {
                if (!rule.sentence.starts_with("No mixture")) {
                    continue; // Clashing supports have a test of their own.
                }
                double total = 0;
                for (const auto& event : rule.law.events) {
                    total += event.probability;
                }
                const int stated = QRegularExpression(R"(add up to (\d+))")
                                       .match(QString::fromStdString(rule.law.law))
                                       .captured(1)
                                       .toInt();
                QVERIFY(total > stated);
                QVERIFY(mostTrue(graph, rule) <= stated);
                ++laws;
            }
        }
        QVERIFY2(laws >= 20, qPrintable(QString::number(laws)));
    }

    void copiesCountUpAndNamesCanBePasted() {
        FactorGraph graph;
        graph.addVariable(2, "Algebra");
        for (int last = 0; last < 2; ++last) {
            appendGraph(graph, selectedPart(graph, {{last}, {}}).graph);
        }
        QCOMPARE(graph.variableName(2), "Algebra 3");
        const std::vector two{0, 1};
        QVERIFY_THROWS_EXCEPTION(Error, renameVariables(graph, two, "one"));
        QVERIFY_THROWS_EXCEPTION(Error, renameVariables(graph, two, "one\nAlgebra 3"));
        renameVariables(graph, two, "Algebra 2\r\n Botany, advanced \r\n");
        QCOMPARE(graph.variableName(1), "Botany, advanced");
    }
};

TIGHTROPE_TEST(LoosePartTest)

} // namespace tightrope::test

#include "loose_part_test.moc"

#include "tests/engine/questions/enumeration.h"

#include <tightrope/inference/questions/probabilities.h>

namespace tightrope::test {
namespace {

double logZByEnumeration(const FactorGraph& graph) {
    double sum = 0;
    for (const Shortfall& each : shortfalls(graph)) {
        sum += std::exp(-each.below);
    }
    return optimumOf(graph) + std::log(sum);
}

Probabilities probabilitiesOf(const FactorGraph& graph,
                              const RunControl& control = {.threads = 1}) {
    const Problem problem = compile(graph);
    return findProbabilities(graph, problem, solveExact(problem).assignment, control);
}

} // namespace

class ProbabilitiesTest : public QObject {
    Q_OBJECT
private slots:
    void equalEnumeration() {
        int exact = 0;
        int observed = 0;
        const int count = trials(600);
        for (int seed = 0; seed < count; ++seed) {
            const CaseName name(seed);
            FactorGraph graph = smallModel(seed);
            graph.setScoreToBeat({});
            const Probabilities found = probabilitiesOf(graph);
            const std::vector<Shortfall> allowed = shortfalls(graph);
            if (found.status == ProbabilityStatus::Estimated) {
                continue;
            }
            ++exact;
            QCOMPARE(found.status == ProbabilityStatus::Infeasible, allowed.empty());
            if (allowed.empty()) {
                continue;
            }
            const Problem problem = compile(graph);
            std::vector<double> weights(problem.coordinates->variableEntries(), 0);
            double sum = 0;
            for (const auto& [assignment, below] : allowed) {
                sum += std::exp(-below);
                for (int variable = 0; variable < graph.variableCount(); ++variable) {
                    weights[problem.coordinates->variableOffset(variable) + assignment[variable]] +=
                        std::exp(-below);
                }
            }
            QCOMPARE(found.marginals.size(), weights.size());
            for (std::size_t entry = 0; entry < weights.size(); ++entry) {
                VERIFY_NEAR(found.marginals[entry], weights[entry] / sum, 1e-6);
            }
            const double logZ = logZByEnumeration(graph);
            const double slack = 1e-6 + 1e-14 * std::abs(logZ);
            VERIFY_NEAR(found.logZ, logZ, slack);
            if (found.logChanceOfBest) {
                VERIFY_NEAR(*found.logChanceOfBest, -std::log(sum), slack);
            }
            if (found.logChanceOfEvidence) {
                for (int variable = 0; variable < graph.variableCount(); ++variable) {
                    graph.clearEvidence(variable);
                }
                VERIFY_NEAR(*found.logChanceOfEvidence, logZ - logZByEnumeration(graph), slack);
                ++observed;
            }
        }
        QVERIFY2(exact > 0.95 * count, qPrintable(QString::number(exact)));
        QVERIFY2(observed > 20, qPrintable(QString::number(observed)));
    }

    void aLongChainOfRareObservationsDoesNotUnderflow() {
        constexpr int steps = 400;
        const double rare = std::log(1e-5);
        FactorGraph graph;
        for (int step = 0; step < steps; ++step) {
            graph.addVariable(2);
            graph.addVariable(2);
            const int hidden = 2 * step;
            graph.addFactor({hidden, hidden + 1},
                            {std::log1p(-1e-5), rare, std::log1p(-1e-5), rare});
            graph.clamp(hidden + 1, 1);
            if (step > 0) {
                graph.addFactor({hidden - 2, hidden}, {0, forbidden, forbidden, 0});
            }
        }
        graph.addFactor({0}, {std::log(0.25), std::log(0.75)});
        const Probabilities found = probabilitiesOf(graph);
        QCOMPARE(found.status, ProbabilityStatus::Exact);
        VERIFY_NEAR(found.logChanceOfEvidence.value(), steps * rare, 1e-8);
        VERIFY_NEAR(found.marginals[found.marginals.size() - 3], 0.75, 1e-12);
        QCOMPARE(chanceInDigits(*found.logChanceOfEvidence), "1e-2000");
    }

    void weightsThatPullFarApartAreSummedAsLogarithms() {
        FactorGraph graph;
        graph.addVariable(2);
        graph.addVariable(2);
        graph.addFactor({0}, {0, -2000});
        graph.addFactor({1}, {-2000 - std::log(3.0), 0});
        graph.addFactor({0, 1}, {0, forbidden, forbidden, 0});
        const Probabilities found = probabilitiesOf(graph);
        QCOMPARE(found.status, ProbabilityStatus::Exact);
        VERIFY_NEAR(found.marginals[0], 0.25, 1e-10);
    }

    void perturbAndMapOverstatesLogZByTheKnownAmount() {
        const FactorGraph graph = frustratedTriangle();
        VERIFY_NEAR(probabilitiesOf(graph).logZ, 4.14578736, 1e-8);
        const Probabilities found = perturbAndMap(compile(graph), {}, {.threads = 1}, 1, 20000);
        QCOMPARE(found.status, ProbabilityStatus::Estimated);
        QVERIFY(found.margin > 0.005 && found.margin < 0.05);
        VERIFY_NEAR(found.logZ, 4.301, 0.005 + 2 * found.margin);
    }

    void perturbAndMapSamplesIndependentVariablesExactly() {
        FactorGraph graph;
        graph.addVariable(3);
        graph.addFactor({0}, {std::log(0.5), std::log(0.3), std::log(0.2)});
        const Problem problem = compile(graph);
        const Probabilities found = perturbAndMap(problem, Assignment{0}, {.threads = 1}, 2, 5000);
        VERIFY_NEAR(found.marginals[1], 0.3, 0.025);
        VERIFY_NEAR(found.logZ, 0, 2 * found.margin);
        QCOMPARE(perturbAndMap(problem, Assignment{0}, {.threads = 2}, 2, 5000).logZ, found.logZ);
    }

    void aModelTooWideToEliminateIsMarkedAsEstimated() {
        const FactorGraph graph =
            generateModel("grid", {.size = 40, .coupling = Coupling::Attractive}).graph;
        const Probabilities found = probabilitiesOf(graph);
        QCOMPARE(found.status, ProbabilityStatus::Estimated);
        QVERIFY(found.draws >= 20 && found.margin > 0 && !whyEstimated(found).empty());
    }

    void aBoundThatCutsOffWeightIsAdmitted() {
        FactorGraph graph = frustratedTriangle();
        graph.setScoreToBeat(1);
        QVERIFY(probabilitiesOf(graph).ignoresScoreToBeat);
        graph.setScoreToBeat(-1000);
        QCOMPARE(probabilitiesOf(graph).status, ProbabilityStatus::Exact);
    }
};

TIGHTROPE_TEST(ProbabilitiesTest)

} // namespace tightrope::test

#include "probabilities_test.moc"

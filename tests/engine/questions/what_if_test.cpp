#include "tests/engine/questions/enumeration.h"

#include <tightrope/inference/questions/answer_change.h>
#include <tightrope/inference/questions/losses.h>
#include <tightrope/inference/questions/state_costs.h>
#include <tightrope/inference/questions/what_if.h>

#include <numeric>

namespace tightrope::test {
namespace {

double totalLoss(const std::vector<FactorLoss>& losses) {
    return std::transform_reduce(losses.begin(), losses.end(), 0.0, std::plus(),
                                 [](const FactorLoss& each) { return each.loses; });
}

} // namespace

/// What if, why not, and where the points go.
class WhatIfTest : public QObject {
    Q_OBJECT
private slots:
    void costsOfStatesEqualEnumeration() {
        int impossible = 0;
        for (int seed = 0; seed < trials(400); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = smallModel(seed);
            const Problem problem = compile(graph);
            const ExactResult best = solveExact(problem, {}, {.threads = 1});
            if (!best.hasAssignment()) {
                continue;
            }
            const StateCosts costs = findStateCosts(problem, best, {}, {.threads = 1});
            const std::vector<Shortfall> allowed = shortfalls(graph);
            for (int variable = 0, entry = 0; variable < graph.variableCount(); ++variable) {
                for (int state = 0; state < graph.states(variable); ++state, ++entry) {
                    double least = hardCost;
                    for (const auto& [assignment, below] : allowed) {
                        least = assignment[variable] == state ? std::min(least, below) : least;
                    }
                    const double slack =
                        least == hardCost ? 0 : 1e-6 * problem.scale() + 1e-12 * least;
                    QVERIFY(costs[entry].isProven());
                    VERIFY_NEAR(costs[entry].least, least, slack);
                    impossible += least == hardCost ? 1 : 0;
                    if (entry == seed % std::ssize(costs)) {
                        const ExactResult with =
                            bestWithState(problem, variable, state, best.assignment);
                        QCOMPARE(with.hasAssignment(), least != hardCost);
                        QVERIFY(least == hardCost ||
                                std::ranges::any_of(allowed, [&](const Shortfall& each) {
                                    return each.assignment == with.assignment &&
                                           each.assignment[variable] == state &&
                                           each.below <= least + slack;
                                }));
                    }
                }
            }
        }
        QVERIFY(impossible > 50);
    }

    void aWideModelGetsItsCostsBySearch() {
        const FactorGraph graph =
            generateModel("grid", {.size = 40, .coupling = Coupling::Attractive}).graph;
        const Problem problem = compile(graph);
        const ExactResult best = solveExact(problem);
        constexpr int variable = 820;
        const int other = 1 - best.assignment[variable];
        const StateCosts costs = findStateCosts(problem, best, std::array{variable});
        FactorGraph clamped = graph;
        clamped.clamp(variable, other);
        const StateCost cost = costs[problem.coordinates->variableOffset(variable) + other];
        QVERIFY(cost.isProven() && cost.least > 0);
        VERIFY_NEAR(cost.least, best.value - solveExact(compile(clamped)).value, 1e-8);
    }

    void lossesAddUpToWhatAnAnswerFallsShortBy() {
        int checked = 0;
        for (int seed = 0; seed < trials(400); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph = smallModel(seed);
            const Problem problem = compile(graph);
            const Analysis analysis = analyse(problem, {}, {.threads = 1});
            if (!analysis.exact->hasAssignment()) {
                continue;
            }
            double ceiling = 0;
            double size = 1e-300;
            for (int factor = 0; factor < graph.factorCount(); ++factor) {
                const double best = std::ranges::max(graph.expandedScores(factor));
                VERIFY_NEAR(bestScoreOf(graph, factor), best, 1e-9 * std::abs(best) + 1e-9);
                ceiling += graph.isSwitchedOff(factor) ? 0 : best;
                size += std::abs(best);
            }
            size += std::abs(analysis.exact->value);
            const std::vector<FactorLoss> losses = lossesOf(graph, analysis.exact->assignment);
            QVERIFY(std::ranges::is_sorted(losses, std::greater(), &FactorLoss::loses));
            VERIFY_NEAR(totalLoss(losses), ceiling - analysis.exact->value, 1e-9 * size);
            VERIFY_NEAR(totalLoss(relaxedLossesOf(graph, *problem.coordinates,
                                                  analysis.relaxed->marginals)),
                        ceiling - analysis.relaxed->value, 1e-6 * size);
            checked += losses.empty() ? 0 : 1;
        }
        QVERIFY(checked > 100);
    }

    void aWarmStartChangesNoScore() {
        int nearChange = 0;
        for (int seed = 0; seed < trials(240); ++seed) {
            const CaseName name(seed);
            const FactorGraph graph =
                seed % 8 != 0 ? smallModel(seed)
                              : generateModel("grid", {.size = 8,
                                                       .states = 2 + seed / 8 % 2,
                                                       .field = 0.4,
                                                       .seed = static_cast<std::uint64_t>(seed)})
                                    .graph;
            if (graph.variableCount() == 0) {
                continue;
            }
            const Problem problem = compile(graph);
            const RunControl control{.threads = 1};
            const auto start = prepareWhatIf(problem, {}, analyse(problem, {}, control), control);
            Random random(seed);
            for (int change = 0; change < 3; ++change) {
                FactorGraph changed = graph;
                const int variable = random.below(graph.variableCount());
                if (change == 0) {
                    std::vector<double> scores(graph.states(variable));
                    std::ranges::generate(scores, [&] { return random.uniform(-2, 2); });
                    changed.addFactor(std::span(&variable, 1), scores);
                } else if (change == 1 || graph.ruledOut().empty()) {
                    changed.clamp(variable, random.below(graph.states(variable)));
                } else {
                    changed.clearEvidence(graph.ruledOut().begin()->first);
                }
                const Problem later = compile(changed);
                const Analysis warm = whatIf(later, {}, *start, control);
                const Analysis cold = analyse(later, {}, control);
                QCOMPARE(warm.exact->status, cold.exact->status);
                QCOMPARE(warm.relaxed->status, cold.relaxed->status);
                const double slack = 1e-6 * later.scale() + 1e-12 * std::abs(cold.exact->value);
                VERIFY_NEAR(warm.exact->value, cold.exact->value, slack);
                VERIFY_NEAR(warm.relaxed->value, cold.relaxed->value,
                            1e-5 * later.scale() + 1e-9 * std::abs(cold.relaxed->value));
                QCOMPARE(warm.tight, cold.tight);
                nearChange += warm.exact->solver == "elimination near the change" ? 1 : 0;
            }
        }
        QVERIFY2(nearChange > 20, qPrintable(QString::number(nearChange)));
    }

    void aChangeTellsMovesFromTiesAndFollowsNames() {
        FactorGraph earlier;
        for (const char* name : {"a", "b", "idle"}) {
            earlier.addVariable(2, name);
        }
        earlier.addFactor({0, 1}, {2, 0, 0, 1});
        FactorGraph later;
        for (const char* name : {"new", "a", "b", "idle"}) {
            later.addVariable(2, name);
        }
        later.addFactor({1, 2}, {2, 0, 0, 1});
        later.clamp(1, 1);
        const AnswerChange change = changeBetween({earlier, compile(earlier), Assignment{0, 0, 0}},
                                                  {later, compile(later), Assignment{0, 1, 1, 1}});
        QCOMPARE(change.score, -1);
        QCOMPARE(change.before, (Assignment{-1, 0, 0, 0}));
        QCOMPARE(change.moved, (std::vector{1, 2}));
        QCOMPARE(change.movedByTie, std::vector{3});
    }
};

TIGHTROPE_TEST(WhatIfTest)

} // namespace tightrope::test

#include "what_if_test.moc"

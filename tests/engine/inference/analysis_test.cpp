#include "tests/engine/inference/solver_checks.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/rounding/local_search.h>
#include <tightrope/inference/rounding/schemes.h>

namespace tightrope::test {

class AnalysisTest : public QObject {
    Q_OBJECT
private slots:
    void triangle() {
        const Analysis analysis = analyse(compile(frustratedTriangle()));
        QCOMPARE(analysis.exact->assignment, (Assignment{1, 1, 0}));
        QCOMPARE(analysis.rounded->assignment, (Assignment{0, 0, 0}));
        QCOMPARE(analysis.tight, std::optional(false));
        VERIFY_NEAR(analysis.integralityGap.value(), 0.8, 1e-12);
        VERIFY_NEAR(analysis.integralityDistance.value(), 0.5, 1e-12);
        VERIFY_NEAR(analysis.fullIntegralityDistance.value(), 7, 1e-12);
        VERIFY_NEAR(analysis.roundingDistance.value(), 2.0 / 3, 1e-12);
        VERIFY_NEAR(analysis.distanceBounds->lower, 0.5, 1e-12);
        VERIFY_NEAR(analysis.distanceBounds->upper, 0.5, 1e-9);
    }

    void aStopGivesItsReason() {
        const Problem problem = middlingProblem(4);
        QVERIFY(!analyse(problem).relaxed->stopReason && !analyse(problem).exact->stopReason);
        std::stop_source source;
        source.request_stop();
        Problem shifted = problem;
        shifted.scores[0] += 1e12;
        for (const Problem& each : {problem, shifted}) {
            for (const auto& [control, reason] :
                 {std::pair(RunControl{.stop = source.get_token()}, StopReason::Interrupted),
                  std::pair(RunControl().within(0), StopReason::TimeLimit)}) {
                const Analysis analysis = analyse(each, {}, control);
                QCOMPARE(analysis.relaxed->stopReason, std::optional(reason));
                QCOMPARE(analysis.exact->stopReason, std::optional(reason));
            }
            QCOMPARE(solveExact(each, {.workLimit = 1}).stopReason,
                     std::optional(StopReason::WorkLimit));
        }
        QCOMPARE(stopReasonFor(Status::Stopped, {}, 0), std::optional(StopReason::Numerical));
    }

    void stagesAreListedOnceAndCountNoTimeTwice() {
        const Stopwatch stopwatch;
        const Analysis analysis = analyse(compile(frustratedTriangle()), {.best = 2});
        const double whole = stopwatch.seconds();
        std::vector<std::string_view> names;
        double total = 0;
        for (const auto& [stage, seconds] : analysis.stages) {
            names.push_back(stage);
            total += seconds;
        }
        QCOMPARE(names, (std::vector<std::string_view>{"relaxation", "rounding", "exact search",
                                                       "distance bounds", "best assignments"}));
        QVERIFY(total > 0 && total <= whole);

        StageTimes nested;
        {
            const StageTimer outer(nested, "outer");
            addTime(nested, {"inner", 1000});
        }
        QVERIFY(nested[0].stage == "outer" && nested[0].seconds + nested[1].seconds < 1000);
    }

    void boundsHoldTheDistanceAndTheRounding() {
        int informative = 0;
        for (int seed = 0; seed < trials(500); ++seed) {
            const CaseName name(seed);
            const Problem problem =
                seed % 25 == 0 ? middlingProblem(seed / 25) : compile(awkwardModel(seed));
            const Analysis analysis = analyse(problem);
            if (analysis.exact->status == Status::Infeasible) {
                QVERIFY(!analysis.integralityDistance && !analysis.roundingDistance &&
                        !analysis.distanceBounds);
                continue;
            }
            const double distance = analysis.integralityDistance.value();
            const DistanceBounds blind =
                boundDistance(problem, *analysis.relaxed, *makeRelaxedSolver(problem.coordinates));
            for (const DistanceBounds& bounds : {*analysis.distanceBounds, blind}) {
                QVERIFY(bounds.lower <= distance + 1e-9 && distance <= bounds.upper + 1e-9 &&
                        bounds.upper <= 1);
            }
            QVERIFY(*analysis.roundingDistance <= *analysis.roundingBound + 1e-9);
            informative += distance > 0 && blind.upper < distance + 0.1;
        }
        QVERIFY(informative > 20);
    }

    void uIsTheOptimumOfItsLinearProgram() {
        // Beside the triangle, a fourth variable gains 1.6 in state 1. Up to half of its weight can
        // move before the score falls by the triangle's gap of 0.8.
        FactorGraph graph = frustratedTriangle();
        graph.addFactor({graph.addVariable(2)}, {0, 1.6});
        VERIFY_NEAR(analyse(compile(graph)).distanceBounds->upper, (1.5 + 0.5) / 4, 1e-6);
    }

    void uTakesAFewSolvesAtMost() {
        class CountingSolver : public RelaxedSolver {
        public:
            double work = 0;

        private:
            RelaxedResult run(const Problem& problem, const RunControl& control,
                              const SolveHooks& hooks) override {
                RelaxedResult result = solveRelaxed(problem, {}, control, hooks);
                work += result.work;
                return result;
            }
        };
        const Problem problem = compile(
            generateModel("grid",
                          {.size = 14, .states = 6, .coupling = Coupling::Potts, .field = 0.4})
                .graph);
        const RelaxedResult relaxed = solveRelaxed(problem);
        const ExactResult exact = solveExact(problem, {.relaxed = &relaxed});
        CountingSolver solver;
        const double upper = boundDistance(problem, relaxed, solver, {}, exact.assignment).upper;
        QVERIFY(solver.work > 0 && solver.work < 4 * std::max(relaxed.work, 1e7));
        QVERIFY(distance(*problem.coordinates, relaxed.marginals, exact.assignment) <= upper);
        QVERIFY(upper < 0.7);
    }

    void aStoppedRankingEndsAtOnce() {
        const Problem problem = compile(generateModel("chain", {.size = 50}).graph);
        std::stop_source source;
        const RunControl control{.stop = source.get_token(),
                                 .onProgress = [&](const Progress&) { source.request_stop(); }};
        const BestAssignments best = bestAssignments(problem, 40, {}, control);
        QVERIFY(best.stopped);
        QCOMPARE(best.assignments.size(), 1U);
    }

    void drawsBeyondThoseListedStillCount() {
        const Problem problem = compile(frustratedTriangle());
        RoundingOptions options{.scheme = "independent", .draws = mostDrawsListed + 5};
        const Analysis analysis = analyse(problem, {.rounding = options});
        QCOMPARE(analysis.rounded->drawCount, options.draws);
        QCOMPARE(std::ssize(analysis.rounded->draws), mostDrawsListed);
        QVERIFY(analysis.rounded->draws.back().distanceToReference.has_value());
        options.draws = mostDraws + 1;
        QVERIFY_THROWS_EXCEPTION(Error, analyse(problem, {.rounding = options}));
    }

    void anUnprovenPointBoundsNoDistance() {
        const Problem problem = compile(frustratedTriangle());
        RelaxedResult relaxed = solveRelaxed(problem);
        relaxed.status = Status::Stopped;
        const DistanceBounds bounds =
            boundDistance(problem, relaxed, *makeRelaxedSolver(problem.coordinates));
        QVERIFY(bounds.lower == 0 && bounds.upper == 1);
    }

    void nothingUnprovenIsReported() {
        const Problem problem = compile(generateModel("clique", {.size = 40, .field = 0.1}).graph);
        const Analysis analysis = analyse(problem, {.exact = {.workLimit = 1e5}});
        QCOMPARE(analysis.exact->status, Status::Stopped);
        QVERIFY(!analysis.integralityGap && !analysis.integralityDistance &&
                !analysis.roundingDistance);
        QVERIFY(analysis.distanceBounds.has_value());
    }

    void everySchemeKeepsAnIntegralSolution() {
        const Problem problem = compile(generateModel("tree", {.size = 30, .states = 4}).graph);
        const RelaxedResult relaxed = solveRelaxed(problem);
        for (const RoundingScheme& scheme : roundingSchemes()) {
            RoundingResult rounded =
                roundMarginals(problem, relaxed.marginals, {std::string(scheme.name)});
            QCOMPARE(rounded.value, relaxed.value);
            std::ranges::sort(rounded.order);
            QVERIFY(rounded.order.size() == 30 &&
                    std::ranges::adjacent_find(rounded.order) == rounded.order.end());
        }
    }

    void sequentialRoundingFindsAnAllowedAssignment() {
        int rescued = 0;
        for (int seed = 0; seed < trials(600); ++seed) {
            const CaseName name(seed);
            const Problem problem = compile(awkwardModel(seed));
            const RelaxedResult relaxed = solveRelaxed(problem);
            if (relaxed.hasPoint()) {
                const bool feasible =
                    roundMarginals(problem, relaxed.marginals, {"sequential"}).feasible();
                QCOMPARE(feasible, solveExact(problem).hasAssignment());
                rescued += feasible && !roundMarginals(problem, relaxed.marginals).feasible();
            }
        }
        QVERIFY(rescued > 5);
    }

    void randomisedRoundingsFollowTheMarginals() {
        FactorGraph graph;
        graph.addFactor({graph.addVariable(3), graph.addVariable(3)}, {1, 0, 0, 0, 1, 0, 0, 0, 1});
        const Problem problem = compile(graph);
        const std::vector marginals{0.2, 0.0, 0.8, 0.2, 0.0, 0.8};
        const std::vector<std::pair<std::string, double>> agreements{{"independent", 0.68},
                                                                     {"kleinberg-tardos", 1}};
        for (const auto& [scheme, agreement] : agreements) {
            constexpr int draws = 4000;
            double agreeing = 0;
            double away = 0;
            for (const RoundingDraw& draw :
                 roundMarginals(problem, marginals, {scheme, false, draws}, {}, Assignment{2, 2})
                     .draws) {
                agreeing += draw.value / draws;
                away += draw.distanceToReference.value() / draws;
            }
            VERIFY_NEAR(agreeing, agreement, 0.03);
            VERIFY_NEAR(away, 0.2, 0.03);
        }
    }

    void localSearchEndsWhereNoSingleChangeHelps() {
        const Problem problem = middlingProblem(5);
        Assignment assignment(problem.coordinates->variableCount(), 0);
        improveLocally(problem, assignment);
        for (int variable = 0; variable < std::ssize(assignment); ++variable) {
            Assignment changed = assignment;
            for (changed[variable] = 0; changed[variable] < problem.coordinates->states(variable);
                 ++changed[variable]) {
                QVERIFY(problem.score(changed) <= problem.score(assignment) + 1e-9);
            }
        }
    }
};

TIGHTROPE_TEST(AnalysisTest)

} // namespace tightrope::test

#include "analysis_test.moc"

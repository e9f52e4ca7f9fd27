#include "tests/support/test.h"

#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/explore/projection.h>
#include <tightrope/inference/explore/replay.h>
#include <tightrope/inference/explore/scale_sweep.h>
#include <tightrope/inference/explore/solver_comparison.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/model/editing/graph_edits.h>
#include <tightrope/model/examples.h>

namespace tightrope::test {
namespace {

FactorGraph exampleGraph(std::string_view title) {
    return std::ranges::find(modelExamples(), title, &ModelExample::title)->make().model.graph;
}

Analysis exampleAnswer(std::string_view title, bool tighten = false) {
    return analyse(compile(exampleGraph(title)), {.boundDistance = false, .tighten = tighten});
}

double reachOf(const Outline& outline, Point direction) {
    const Point at = furthestVertex(outline, direction)->at;
    return direction.x * at.x + direction.y * at.y;
}

} // namespace

class ExplorationTest : public QObject {
    Q_OBJECT
private slots:
    void examplesShowWhatTheirNotesSay() {
        for (const ModelExample& example : modelExamples()) {
            const PlacedModel made = example.make();
            QCOMPARE(std::ssize(made.layout), made.model.graph.variableCount());
        }
        for (const char* title :
             {"Trees are tight", "Attractive grid", "Image denoising", "Matching"}) {
            QVERIFY2(exampleAnswer(title).relaxed->integral(), title);
        }
        for (const char* title : {"Frustrated triangle", "Spin glass", "Independent set"}) {
            QVERIFY2(exampleAnswer(title).tight == false, title);
            QVERIFY2(exampleAnswer(title, true).tight == true, title);
        }
        for (const char* title : {"Spin glass", "Three-state grid"}) {
            const Analysis answer = exampleAnswer(title);
            const int count = answer.coordinates->variableCount();
            QVERIFY2(answer.relaxed->fractionalVariables > count / 5 &&
                         answer.relaxed->fractionalVariables < count * 4 / 5,
                     title);
        }
        QCOMPARE(exampleAnswer("Independent set").rounded->assignment, Assignment(5, 0));
        QCOMPARE(exampleAnswer("Hamming code").tight, false);
        QCOMPARE(exampleAnswer("Hamming code").exact->assignment, Assignment(7, 0));
        const Analysis colouring = exampleAnswer("Impossible colouring");
        QVERIFY(colouring.relaxed->hasPoint() && colouring.exact->status == Status::Infeasible);
    }

    void aSweepFindsWhereTheTriangleSnaps() {
        const FactorGraph graph = exampleGraph("Frustrated triangle");
        const std::vector<ScaleAxis> axes{{jointFactors(graph), 0, 1, 11},
                                          {unaryFactors(graph), 1, 2, 2}};
        const std::vector<ScalePoint> points = sweepScales(graph, {}, axes);
        QCOMPARE(points.size(), 22);
        for (const ScalePoint& point : points) {
            const double halves = 3 * std::log(4) * axes[0].scale(point.column) +
                                  std::log(1.5 * 1.2 * 1.1) / 2 * axes[1].scale(point.row);
            const double best = 2 * std::log(4) * axes[0].scale(point.column) +
                                std::log(1.5 * 1.2 * 1.1) * axes[1].scale(point.row);
            VERIFY_NEAR(point.gap.value(), std::max(0.0, halves - best), 1e-9);
            QCOMPARE(point.tight, halves <= best);
            VERIFY_NEAR(point.distance.value(), halves <= best ? 0 : 0.5, 1e-9);
        }
    }

    void outlinesReachAsFarAsTheSolvers() {
        using enum ProjectionAxis::Kind;
        for (std::uint64_t seed = 0; seed < 4; ++seed) {
            const FactorGraph graph =
                generateModel("clique",
                              {.size = 5, .states = 2 + static_cast<int>(seed % 2), .seed = seed})
                    .graph;
            const Projection projection =
                projectPolytopes(compile(graph), {}, {OwnScores}, {JointScores}).value();
            for (int turn = 0; turn < 12; ++turn) {
                const Point direction{std::cos(turn * 0.53), std::sin(turn * 0.53)};
                FactorGraph tilted = graph;
                scaleFactors(tilted, unaryFactors(graph), direction.x);
                scaleFactors(tilted, jointFactors(graph), direction.y);
                VERIFY_NEAR(reachOf(projection.local, direction),
                            solveRelaxed(compile(tilted)).value, 1e-3);
                VERIFY_NEAR(reachOf(projection.marginal, direction),
                            solveExact(compile(tilted), {"enumeration"}).value, 1e-3);
            }
        }
    }

    void tighteningCutsTheFractionalCorner() {
        using enum ProjectionAxis::Kind;
        const Problem triangle = compile(exampleGraph("Frustrated triangle"));
        const std::vector<Cluster> cycle{{Cluster::Kind::Cycle, {0, 1, 2}}};
        const Projection projection =
            projectPolytopes(triangle, cycle, {MeanState}, {Agreement}).value();
        QCOMPARE(projection.marginal.size(), 4);
        QCOMPARE(std::ranges::count(projection.local, false, &ProjectedVertex::integral), 1);
        VERIFY_NEAR(reachOf(projection.local, {0, -1}), 0, 1e-9);
        VERIFY_NEAR(reachOf(*projection.tightened, {0, -1}), -1.0 / 3, 1e-6);
        QVERIFY(std::ranges::all_of(*projection.tightened, &ProjectedVertex::integral));
        QVERIFY(!projectPolytopes(triangle, {}, {MeanState}, {Agreement}, RunControl().within(0)));
        QVERIFY(projectPolytopes(compile(exampleGraph("Impossible colouring")), {}, {MeanState},
                                 {Marginal})
                    ->marginal.empty());
    }

    void aRecordingStaysWithinItsBudgetAndEvenlySpaced() {
        const std::vector<double> marginals(1000, 0.5);
        constexpr std::size_t budget = 200'000;
        ReplayRecorder recorder(1000, budget);
        for (int step = 0; step < 10'000; ++step) {
            recorder.record({.step = step, .marginals = marginals});
        }
        const std::vector<ReplayFrame> frames =
            std::move(recorder).finish({.step = 10'000, .marginals = marginals});
        const std::size_t bytes = frames.size() * 1000 * sizeof(float);
        QVERIFY(bytes <= budget && bytes > budget / 3);
        for (int frame = 0; frame + 1 < std::ssize(frames); ++frame) {
            QCOMPARE(frames[frame].step, frame * frames[1].step);
        }
        QCOMPARE(frames.back().step, 10'000);
    }

    void aReplayIteratesEvenWhereMaxFlowWouldAnswer() {
        const Problem problem = compile(exampleGraph("Spin glass"));
        const Replay replay = recordReplay(problem);
        const double optimum = solveRelaxed(problem).value;
        QVERIFY(replay.frames.size() > 3);
        for (const ReplayFrame& frame : replay.frames) {
            QVERIFY(frame.upperBound >= optimum - 1e-6 && frame.value <= optimum + 1e-6);
        }
        VERIFY_NEAR(replay.frames.back().value, optimum, 1e-3);
    }

    void findsTheStepThatBreaksARule() {
        const Problem ring = compile(exampleGraph("Independent set"));
        QCOMPARE(forbiddenSteps(ring, Assignment{1, 1, 0, 0, 1}, std::vector{1, 4, 2, 0, 3}),
                 std::vector{3});
    }

    void comparedSolversAgreeOrDecline() {
        int answers = 0;
        int refusals = 0;
        compareSolvers(compile(exampleGraph("Frustrated triangle")), {}, 60, {},
                       [&](const SolverTrial& trial) {
                           refusals += trial.refusal.empty() ? 0 : 1;
                           answers +=
                               std::abs(trial.value - (trial.exact ? 3.455686 : 4.500432)) < 1e-5
                                   ? 1
                                   : 0;
                       });
        QVERIFY(answers >= 4 && refusals >= 1);
        QCOMPARE(answers + refusals, std::ssize(relaxedSolvers()) + std::ssize(exactSolvers()));
    }
};

TIGHTROPE_TEST(ExplorationTest)

} // namespace tightrope::test

#include "exploration_test.moc"

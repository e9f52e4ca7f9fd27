#include "tests/support/random_models.h"
#include "tests/support/test.h"

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/learning/cliques/clique_solver.h>
#include <tightrope/learning/cliques/tightened_clique.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

namespace tightrope::test {

/// The quick ways with fully joined labels, against the general ones.
class CliquesTest : public QObject {
    Q_OBJECT

    static RunData labelled(int labels, int examples, std::uint64_t seed = 0) {
        return generateData(fmt::format("multi-label:{}:3", labels),
                            {.examples = examples, .seed = seed});
    }

    /// By turns with ties, with most of them 0, and of very different sizes.
    static std::vector<double> awkwardWeights(int count, Random& random) {
        const double scale = std::pow(10, random.uniform(-3, 2));
        const double zeros = random.chance(0.5) ? 0.7 : 0;
        const bool whole = random.chance(0.3);
        std::vector<double> weights(count);
        for (double& weight : weights) {
            weight = random.chance(zeros) ? 0
                     : whole              ? random.below(3) - 1
                                          : scale * random.normal();
        }
        return weights;
    }

private slots:
    void theHingeAndTheOptimumAreThoseOfTheLinearProgram() {
        int fractional = 0;
        for (int seed = 0; seed < 150; ++seed) {
            Random random(seed);
            const PreparedRun run({{.costs = seed % 2 == 0 ? "uniform" : "balanced"}},
                                  labelled(1 + seed % 14, 8, seed));
            const GraphSet& graphs = run.taught->graphs();
            const std::vector<double> weights = awkwardWeights(run.dimension(), random);
            Oracle oracle(graphs, Inference::Relaxed);
            const Problem problem = oracle.load(0, weights);
            const double tolerance = 1e-7 * (1 + std::sqrt(squaredNorm(weights)));
            CliqueSolver& clique = oracle.loadClique(0, weights);
            VERIFY_NEAR(clique.hinge(graphs.labels(0), graphs.costs(), {}).value(),
                        oracle.solveAugmented(graphs.labels(0), {}).upperBound, tolerance);
            const double optimum = solveRelaxed(problem, {"glpk"}).value;
            if (const auto best = clique.integralOptimum({})) {
                VERIFY_NEAR(problem.score(*best), optimum, tolerance);
                VERIFY_NEAR(clique.score(*best), optimum, tolerance);
            } else {
                QVERIFY(allScores(toFactorGraph(problem)).front() < optimum + tolerance);
                ++fractional;
            }
        }
        QVERIFY(fractional > 5 && fractional < 100);
    }

    void trianglesGiveTheOptimumOfTheLinearProgram() {
        int bySimplex = 0;
        int stillFractional = 0;
        for (int seed = 0; seed < 200; ++seed) {
            Random random(seed);
            const int count = 3 + seed % 7;
            Problem problem{pairwiseShape(std::vector<int>(count, 2), everyPair(count))};
            problem.scores = awkwardWeights(problem.coordinates->size(), random);
            for (int scope = 0; seed % 3 == 0 && scope < problem.coordinates->scopeCount();
                 ++scope) {
                const double apart = 1 + random.uniform(); // Triangles cannot settle these.
                std::ranges::copy(std::array{0.0, apart, apart, 0.0},
                                  &problem.scores[problem.coordinates->scopeOffset(scope)]);
            }
            if (seed % 20 == 1) {
                problem.scores.back() = forbidden;
            }
            const std::vector<Cluster> triangles = shortCycles(*problem.coordinates, 1000);
            const RelaxedResult result =
                makeTightenedCliqueSolver(problem.coordinates, triangles)->solveOrdinary(problem);
            QCOMPARE(result.status, Status::Optimal);
            VERIFY_NEAR(result.value, solveRelaxed(problem, {"glpk", triangles}).value,
                        1e-6 * (1 + std::abs(result.value)));
            QVERIFY(polytopeViolation(*problem.coordinates, result.marginals) < 1e-8);
            bySimplex += result.solver == "triangles" ? 1 : 0;
            stillFractional += result.integral() ? 0 : 1;
        }
        QVERIFY(bySimplex > 60 && stillFractional > 5);
    }

    void proximalAndFrankWolfeBracketOneOptimum() {
        for (int seed = 0; seed < 24; ++seed) {
            Random random(seed);
            auto data = std::make_shared<Dataset>(*labelled(1 + seed % 8, 30, seed).train);
            for (Example& example : data->examples) {
                example.weight = seed % 4 == 1 ? random.uniform(0.2, 3) : 1;
                if (seed % 4 == 2 && random.chance(0.3)) {
                    example.labels[random.below(data->labelCount())] = unknownLabel;
                }
            }
            std::vector<Figures> ends;
            for (const char* trainer : {"proximal", "bcfw"}) {
                const RunRecord record = train(
                    {{.structure = std::array{"full", "full", "tree", "full", "none"}[seed % 5],
                      .trainer = trainer,
                      .costs = std::array{"uniform", "balanced", "on>off:4;y0=off>*:0"}[seed % 3],
                      .lambda = seed < 12 ? 0.5 : 0.02,
                      .gap = 1e-3}},
                    {data}, {.threads = 1}, {.curves = false});
                QCOMPARE(record.status, RunStatus::Converged);
                ends.push_back(record.checkpoints.back().figures);
                QVERIFY(ends.back().at("gap") <= 1.001e-3);
            }
            for (const Figures& lower : ends) {
                for (const Figures& upper : ends) {
                    QVERIFY(lower.at("dual") <= upper.at("primal") + 1e-9);
                }
            }
        }
    }

    void proximalIsTheDefaultForManyJoinedLabels() {
        const RunData many = labelled(20, 5);
        QCOMPARE(resolve({}, *many.train).trainer, "proximal");
        QCOMPARE(resolve({.inference = "exact"}, *many.train).trainer, "bcfw");
        QCOMPARE(resolve({}, *labelled(19, 5).train).trainer, "bcfw");
        QVERIFY_THROWS_EXCEPTION(
            Error, resolve({.trainer = "proximal", .inference = "exact"}, *many.train));
        QVERIFY_THROWS_EXCEPTION(Error,
                                 resolve({.trainer = "proximal"},
                                         *generateData("segmentation:3", {.examples = 2}).train));
    }
};

TIGHTROPE_TEST(CliquesTest)

} // namespace tightrope::test

#include "cliques_test.moc"

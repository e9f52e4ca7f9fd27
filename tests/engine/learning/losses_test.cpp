#include "tests/support/random_models.h"
#include "tests/support/test.h"

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/structured/synthetic.h>

#include <numeric>

namespace tightrope::test {
namespace {

/// One example whose weights are its scores.
class ScoresAsWeights final : public VisitedGraphSet<ScoresAsWeights> {
public:
    ScoresAsWeights(const Problem& problem, const Assignment& truth) {
        setDimension(problem.coordinates->size());
        addExample(problem.coordinates, truth);
    }
    void visit(int /*example*/, int coordinate, auto use) const { use(coordinate, 1); }
    double featureBound(int /*example*/) const override { return dimension(); }
    std::string weightName(int /*index*/) const override { return {}; }
};

ExampleFigures figuresOf(const Problem& problem, const Assignment& truth, Inference inference) {
    const ScoresAsWeights graphs(problem, truth);
    Oracle oracle(graphs, inference);
    return measureExample(oracle, graphs, 0, problem.scores, Depth::Full);
}

/// A clique of two or three states, now and then with a triple, at scales on both sides of 1/n.
Problem randomClique(Random& random) {
    FactorGraph graph;
    const int count = 3 + random.below(3);
    const double scale = std::pow(10, random.uniform(-2, 0.5));
    const auto addTable = [&](const std::vector<int>& scope) {
        std::vector<double> scores(graph.tableSize(scope));
        std::ranges::generate(
            scores, [&] { return scale * random.normal() * (scope.size() == 1 ? 0.2 : 1); });
        graph.addFactor(scope, scores);
    };
    const int most = random.below(2);
    for (int variable = 0; variable < count; ++variable) {
        graph.addVariable(2 + random.below(most + 1));
        addTable({variable});
        for (int other = 0; other < variable; ++other) {
            addTable({other, variable});
        }
    }
    if (random.chance(0.2)) {
        addTable({0, 1, 2});
    }
    return compile(graph);
}

} // namespace

class LossesTest : public QObject {
    Q_OBJECT
private slots:
    void triangleMatchesKnownValues() {
        const ExampleFigures figures =
            figuresOf(compile(frustratedTriangle()), {1, 0, 0}, Inference::Relaxed);
        QCOMPARE(figures.exact, (Assignment{1, 1, 0}));
        VERIFY_NEAR(*figures.integralityDistance, 0.5, 1e-9);
        VERIFY_NEAR(*figures.integralityGap, 0.8, 1e-9);
        VERIFY_NEAR(figures.againstExact->ramp, 0.5, 1e-9);
        VERIFY_NEAR(figures.againstExact->hinge, 1.3, 1e-9);
        VERIFY_NEAR(figures.againstTruth->ramp, 0.5, 1e-9);
        VERIFY_NEAR(figures.againstTruth->hinge, 1.5, 1e-9);
        QVERIFY(figuresOf(compile(frustratedTriangle()), {1, 0, 0}, Inference::Tightened).integral);
    }

    void inequalitiesHoldOnRandomModels() {
        constexpr double slack = 1e-5;
        int fractional = 0;
        for (int seed = 0; seed < 300; ++seed) {
            Random random(seed);
            const Problem problem = randomClique(random);
            Assignment truth;
            for (const int states : problem.coordinates->stateCounts()) {
                truth.push_back(random.below(states));
            }
            const ExampleFigures found = figuresOf(
                problem, truth, seed % 4 == 0 ? Inference::Tightened : Inference::Relaxed);
            fractional += found.integral ? 0 : 1;
            for (const Losses& losses : {found.againstTruth.value(), found.againstExact.value()}) {
                QVERIFY(losses.l1 <= losses.ramp + slack);
                QVERIFY(losses.ramp <= losses.hinge + slack);
            }
            const double distance = found.integralityDistance.value();
            QVERIFY(found.againstExact->hinge <= 2 * found.againstTruth->hinge + slack);
            QVERIFY(*found.roundingDistance <= 2 * distance + slack);
            QVERIFY(found.distanceLower <= distance + slack);
            QVERIFY(distance <= found.distanceUpper + slack);
        }
        QVERIFY(fractional > 40);
    }

    /// Scores, sums of features and their products are written separately for speed.
    void everyModelIsLinearInItsWeights() {
        auto reversed =
            std::make_shared<Dataset>(*generateData("segmentation:3", {.examples = 2}).train);
        std::swap(reversed->examples[0].edges[1].from, reversed->examples[0].edges[1].to);
        reversed->examples[0].edges[2] = {reversed->examples[0].edges[0].to,
                                          reversed->examples[0].edges[0].from};
        auto chains = std::make_shared<Dataset>(*reversed);
        chains->kind = DataKind::Sequences;
        chains->recipe = nullptr;
        auto sparse =
            std::make_shared<Dataset>(*generateData("multi-label:4:3", {.examples = 2}).train);
        sparse->features = {50};
        const auto graph = std::make_shared<const FactorGraph>(frustratedTriangle());
        for (const RunData& data : {RunData{reversed}, RunData{chains}, RunData{sparse},
                                    generateData("multi-label:4:3", {.examples = 2}),
                                    generateData("planted-clique", {.examples = 2}),
                                    generateData("drawn-graph", {.examples = 2, .graph = graph})}) {
            const PreparedRun run({}, data);
            const GraphSet& graphs = run.train.graphs();
            const std::vector<double> weights = randomWeights(run.settings, run.dimension(), 0);
            std::vector<double> scores(graphs.coordinates(0)->size());
            graphs.fillScores(0, weights, scores);
            std::vector<int> featured;
            std::vector<double> amounts;
            double expected = 0;
            for (int coordinate = 0; coordinate < std::ssize(scores); ++coordinate) {
                QVERIFY(graphs.hasFeatures(coordinate) || scores[coordinate] == 0);
                if (graphs.hasFeatures(coordinate)) {
                    featured.push_back(coordinate);
                    expected += amounts.emplace_back(std::sin(coordinate)) * scores[coordinate];
                }
            }
            std::vector<double> sum(graphs.dimension());
            graphs.addFeatures(0, featured, amounts, sum);
            VERIFY_NEAR(std::inner_product(sum.begin(), sum.end(), weights.begin(), 0.0), expected,
                        1e-9);
            std::vector<double> found(featured.size());
            graphs.scoresAt(0, weights, featured, found);
            VERIFY_NEAR(std::inner_product(found.begin(), found.end(), amounts.begin(), 0.0),
                        expected, 1e-9);
            ZeroBuffer scratch;
            graphs.productsWith(0, featured, amounts, featured, found, scratch);
            VERIFY_NEAR(std::inner_product(found.begin(), found.end(), amounts.begin(), 0.0),
                        squaredNorm(sum), 1e-9);
            QCOMPARE(squaredNorm(scratch.take(graphs.dimension())), 0.0);
            std::vector<Feature> terms;
            graphs.listFeatures(0, featured, amounts, terms);
            for (const auto [index, value] : terms) {
                sum[index] -= value;
            }
            VERIFY_NEAR(squaredNorm(sum), 0, 1e-18);

            // B must cover whatever point the weights pick out.
            Oracle oracle(graphs, Inference::Relaxed);
            oracle.load(0, weights);
            const RelaxedResult best = oracle.solve({});
            std::ranges::transform(featured, amounts.begin(),
                                   [&](int at) { return best.marginals[at]; });
            graphs.addFeatures(0, featured, amounts, sum);
            QVERIFY(std::sqrt(squaredNorm(sum)) <= graphs.featureBound(0) + 1e-9);
            QVERIFY(graphs.featureBound(0) <= run.facts.at("feature_bound") + 1e-9);
        }
    }
};

TIGHTROPE_TEST(LossesTest)

} // namespace tightrope::test

#include "losses_test.moc"

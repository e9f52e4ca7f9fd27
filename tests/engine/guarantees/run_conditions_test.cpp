#include "tests/engine/guarantees/guaranteed_runs.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/learning/oracle.h>

namespace tightrope::test {

/// What tuning, costs, constraints and the structure do to a run's bounds.
class RunConditionsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    RunData tagged(const std::string& more = {}) const {
        const std::string text = "Ann B-per\nLee I-per\nmet O\nAnn B-per\nin O\nRome B-loc\n\n"
                                 "New B-loc\nYork I-loc\nis O\nNew B-loc\nYork I-loc\n\n";
        return importData(scratch_.write("tags.conll", text + more)).data;
    }

    /// Under random weights, by a solver that knows nothing of chains.
    static int fractionalDraws(const RunSpec& spec, const RunData& data) {
        const PreparedRun run({spec}, data);
        Oracle oracle(run.train.graphs(), Inference::Relaxed);
        int fractional = 0;
        for (int draw = 0; draw < 200; ++draw) {
            std::vector<double> weights = randomWeights(run.settings, run.dimension(), draw);
            // The tables of the edges come last, and words would drown them.
            for (std::size_t index = 0; index + 50 < weights.size(); ++index) {
                weights[index] /= 20;
            }
            const Problem& problem = oracle.load(draw % run.train.size(), weights);
            const auto solver = makeRelaxedSolver(problem.coordinates, {"glpk"});
            fractional += solver->solve(problem, {}).integral() ? 0 : 1;
        }
        return fractional;
    }

private slots:
    void aChainIsTightUnderConstraintsAndASkipChainIsNot() {
        const RunData data = tagged();
        for (const std::string structure : {"chain", "none", "skip-chain"}) {
            const RunSpec spec{.structure = structure, .constraints = "bio"};
            const RunRecord record = trainWithoutCurves({spec}, data);
            const bool tight = structure != "skip-chain";
            QCOMPARE(fractionalDraws(spec, data) == 0, tight);
            QCOMPARE(tightByStructure(record).value_or("").starts_with("The model is a chain"),
                     tight);
            const auto shown = boundsToShow(record, boundsAt(record, 0));
            QCOMPARE(std::ranges::count(shown, "corollary-1", &BoundReport::name), tight ? 0 : 1);
            // The tags, and so the rules, come from the sample.
            QVERIFY(std::ranges::none_of(shown, &BoundReport::guarantee));
        }
    }

    void onlyAShapeThatEveryInputHasIsTight() {
        const auto isTight = [](const RunData& data, const char* structure = "auto") {
            const RunSpec spec{.structure = structure, .passes = 1};
            return tightByStructure(trainWithoutCurves({spec}, data)).has_value();
        };
        QVERIFY(isTight({fileRows(10, 1)}, "tree") && isTight({fileRows(10, 1)}, "none"));
        QVERIFY(isTight({fileRows(10, 1, "multi-label:2:2")}) && !isTight({fileRows(10, 1)}));
        QVERIFY(!isTight(importData(sampleFile("graphs.jsonl")).data));
        QVERIFY(!isTight(importData(scratch_.write("a.conll", "a X\nb Y\n")).data, "skip-chain"));
        QVERIFY(!isTight(importData(sampleFile("trees.conllu")).data, "parse"));
    }

    void illegalTagsVoidTheBoundOnTheTruth() {
        const RunRecord record =
            trainWithoutCurves({{.constraints = "bio"}}, tagged("in O\nYork I-loc\n"));
        QVERIFY(finalBound(record, "risk").unmet().back().ends_with("tags are illegal"));
    }

    void costsLeaveThePlainHingeInTheBounds() {
        const RunData data{fileRows(40, 1)};
        const RunSpec spec{.scale = "unit", .costs = "on>off:0.3", .lambda = 0.01};
        const RunRecord record = trainWithoutCurves({spec}, data);
        const Weights weights = *record.checkpoints.back().weights;
        const PreparedRun plain({{.scale = "unit", .costs = "uniform"}}, data);
        Oracle oracle(plain.train.graphs(), Inference::Relaxed);
        double hinge = 0;
        for (int example = 0; example < 40; ++example) {
            hinge += *oracle.hinge(example, weights, plain.train.graphs().labels(example), {}) / 40;
        }
        const BoundReport bound = finalBound(record, "corollary-1");
        VERIFY_NEAR(inputNamed(bound, "empirical"), hinge, 1e-7);
        QVERIFY(bound.guarantee());
        const double trained = record.checkpoints.back().figures.at("primal");
        QVERIFY(std::abs(trained - hinge - 0.005 * squaredNorm(weights)) > 0.01);

        const RunRecord dear = trainWithoutCurves(
            {{.scale = "unit", .costs = "on>off:900;off>on:900", .lambda = 10}}, data);
        QVERIFY(
            finalBound(dear, "corollary-1").unmet().at(0).starts_with("the weights have length"));
    }

    void theRadiusOfAGuaranteeIgnoresTheSample() {
        for (const char* costs : {"auto", "balanced"}) {
            const RunSpec spec{.scale = "unit", .costs = costs};
            const auto rare = fileRows(80, 2);
            for (Example& example : std::span(rare->examples).subspan(2)) {
                example.labels = {0, 0, 0};
            }
            QCOMPARE(resolve(spec, *rare).lambda, resolve(spec, *fileRows(80, 1)).lambda);
        }
    }

    void tuningPaysOnTheTrainingSetAndNeverSeesTheRest() {
        const RunSpec spec{.scale = "unit", .holdout = 0.25, .tune = "lambda=0.01,0.1,1"};
        const auto data = fileRows(80, 1);
        const RunRecord record = trainWithoutCurves({spec}, {data});
        const BoundReport onTraining = finalBound(record, "corollary-1");
        const BoundReport heldOut = finalBound(record, "held-out-error");
        QVERIFY(onTraining.guarantee() && inputNamed(onTraining, "runs") == 3);
        QVERIFY(heldOut.guarantee() && inputNamed(heldOut, "runs") == 1);

        const auto flipped = std::make_shared<Dataset>(*data);
        const PreparedRun run(record, {data});
        for (const Example& aside : run.test->data->examples) {
            for (int& label : std::ranges::find(flipped->examples, aside)->labels) {
                label = 1 - label;
            }
        }
        const Tuning again = tuningOf(trainWithoutCurves({spec}, {flipped})).value();
        QVERIFY(std::ranges::equal(again.trials, tuningOf(record)->trials, {}, &TuningTrial::scores,
                                   &TuningTrial::scores));
    }

    void rowsThatChoseAnOptionAreNotFreshForIt() {
        const RunData data{fileRows(80, 1)};
        const RunRecord tuned = trainWithoutCurves({{.tune = "lambda=0.02,0.2"}}, data);
        Project project;
        project.add(ProjectRun{.dataset = project.add(ProjectDataset()),
                               .record = std::make_shared<const RunRecord>(tuned)});
        const auto isGuaranteed = [&](RunSpec spec, const RunData& given) {
            spec.holdout = 0.25;
            return finalBound(trainWithoutCurves(withHistory(project, {spec}, given), given),
                              "held-out-error")
                .guarantee();
        };
        QVERIFY(!isGuaranteed({.lambda = tuned.spec.lambda}, data));
        QVERIFY(isGuaranteed({.lambda = tuned.spec.lambda}, {data.train, fileRows(40, 2)}));
        QVERIFY(isGuaranteed(tuned.spec, data) && isGuaranteed({}, data));
    }
};

TIGHTROPE_TEST(RunConditionsTest)

} // namespace tightrope::test

#include "run_conditions_test.moc"

#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/model_edits.h>
#include <tightrope/experiment/project/model_results.h>
#include <tightrope/experiment/project/project_edits.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/inference/explore/score_gaps.h>

#include <numeric>
#include <random>

using namespace tightrope;
using namespace tightrope::test;

class ScenariosTest : public QObject {
    Q_OBJECT

    static ProjectModel placed(const FactorGraph& graph) {
        return {.name = "model",
                .graph = std::make_shared<FactorGraph>(graph),
                .positions = std::make_shared<std::vector<Point>>(graph.variableCount())};
    }

    static ProjectModel afterSaving(const ProjectModel& model) {
        const Scratch scratch;
        Project project;
        project.add(model);
        ProjectStore(scratch.path("a.tightrope")).save(project);
        return ProjectStore(scratch.path("a.tightrope")).load().models.at(0);
    }

    static void keep(ProjectModel& model, const auto& result) {
        model.results[result.name] = std::make_shared<std::string>(result.encodeFor(model));
    }

private slots:
    void editingAndThenApplyingIsApplyingAndThenEditing() {
        for (int seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            const auto below = [&](int count) { return static_cast<int>(random() % count); };
            ProjectModel model = placed(awkwardModel(seed));
            const FactorGraph graph = *model.graph;
            if (graph.factorCount() == 0) {
                continue;
            }
            Scenario scenario{.name = "case", .switchedOff = {below(graph.factorCount())}};
            for (int count = 0; count < 4; ++count) {
                const int variable = below(graph.variableCount());
                scenario.ruledOut.emplace(variable, below(graph.states(variable)));
            }
            model.scenarios = {scenario};
            ProjectModel applied = withScenario(model, scenario);
            QVERIFY(isInForce(scenario, applied));

            const std::vector variable{below(graph.variableCount())};
            std::vector<int> order(graph.states(variable[0]) + 1);
            std::iota(order.begin(), order.end(), 0);
            std::ranges::shuffle(order, random);
            order.resize(order.size() - below(2));
            const Selection removed{{below(graph.variableCount())}, {below(graph.factorCount())}};
            for (ProjectModel* each : {&model, &applied}) {
                changeStates(*each, variable, order);
                removePart(*each, removed);
            }
            QVERIFY(*withScenario(model, model.scenarios[0]).graph == *applied.graph);
            QVERIFY(afterSaving(model).scenarios == model.scenarios);
        }
    }

    void aTrialGivesWayToTheEvidence() {
        ProjectModel model = placed(frustratedTriangle());
        setEvidence(model, {{0, 0}});
        tryOut(model, [](FactorGraph& graph) { toggleClamps(graph, std::vector{0, 2}, 0); });
        QCOMPARE(variablesOnTrial(model), (std::vector{0, 2}));
        QVERIFY(evidenceOf(afterSaving(model)) == (StatesRuledOut{{0, 0}}));

        tryOut(model, [](FactorGraph& graph) { toggleClamp(graph, 0, 0); });
        QCOMPARE(model.graph->clampedState(0), 1);
        removePart(model, {{1}, {}});
        QCOMPARE(variablesOnTrial(model), std::vector{1});
        setEvidence(model, evidenceOf(model));
        QVERIFY(model.graph->ruledOut() == (StatesRuledOut{{0, 0}}));
        QVERIFY(!model.evidenceUnderTrial);
    }

    void aModelAndItsScenarioAreChosenByName() {
        Project project;
        VERIFY_REFUSED(chosenModel(project, "p", ""), "0: ", "holds no model");
        ProjectModel model = placed(frustratedTriangle());
        model.scenarios = {{.name = "first off", .switchedOff = {0}}};
        project.add(model);
        QVERIFY(chosenModel(project, "p", "", "first off").graph->isSwitchedOff(0));
        VERIFY_REFUSED(chosenModel(project, "p", "", "other"), "0: ", "first off");
        project.add(model);
        VERIFY_REFUSED(chosenModel(project, "p", ""), "0: ", "--model");
        VERIFY_REFUSED(chosenModel(project, "p", "model"), "0: ", "several");
    }

    void aScenarioThatDoesNotFitIsRefused() {
        ProjectModel model = placed(frustratedTriangle());
        model.scenarios = {{.name = "a", .ruledOut = {{0, 2}}}};
        VERIFY_REFUSED(afterSaving(model), "0: ", "does not fit");
        model.scenarios = {{.name = "a", .switchedOff = {99}}};
        VERIFY_REFUSED(afterSaving(model), "0: ", "does not fit");
    }

    void resultsComeBackForTheSameProblemAlone() {
        for (int seed = 0; seed < 60; ++seed) {
            ProjectModel model = placed(awkwardModel(seed));
            const Problem problem = compile(*model.graph);
            const Analysis made =
                analyse(problem, {.best = 3, .rounding = {.scheme = "independent", .draws = 5}});
            keep(model, SavedAnswer{made, true});
            keep(model, SavedBest{3, *made.best});
            model = afterSaving(model);

            const auto answer = SavedAnswer::in(model, problem);
            QVERIFY(answer && answer->tied);
            QCOMPARE(answer->analysis.relaxed->marginals, made.relaxed->marginals);
            QCOMPARE(answer->analysis.exact->assignment, made.exact->assignment);
            QCOMPARE(answer->analysis.tight, made.tight);
            QCOMPARE(scoreGaps(problem, answer->analysis).relaxedOverExact,
                     scoreGaps(problem, made).relaxedOverExact);
            QCOMPARE(answer->encodeFor(model), *model.results.at("answer"));
            QCOMPARE(SavedBest::in(model, problem)->encodeFor(model), *model.results.at("best"));

            ProjectModel polished = model;
            polished.solvers.polish = true;
            QVERIFY(!SavedAnswer::in(polished, problem));
            appendVariable(model, {});
            QVERIFY(!SavedBest::in(model, compile(*model.graph)));
        }
    }

    void aSweepComesBack() {
        ProjectModel model = placed(frustratedTriangle());
        const std::vector<ScaleAxis> axes{{jointFactors(*model.graph), 0, 2, 5}};
        const SavedSweep made{axes, sweepScales(*model.graph, {}, axes)};
        keep(model, made);
        const auto sweep = SavedSweep::in(afterSaving(model));
        QCOMPARE(sweep->axes.at(0).factors, axes[0].factors);
        QCOMPARE(sweep->points.at(4).gap, made.points[4].gap);
        QCOMPARE(sweep->points.at(4).tight, std::optional(false));
    }

    void anAnswerWithAFalseScoreIsPassedOver() {
        ProjectModel model = placed(frustratedTriangle());
        const Problem problem = compile(*model.graph);
        SavedAnswer answer{analyse(problem)};
        answer.analysis.exact->value += 1;
        keep(model, answer);
        QVERIFY(!SavedAnswer::in(model, problem));
        model.results["answer"] = std::make_shared<std::string>("not CBOR");
        QVERIFY(!SavedAnswer::in(model, problem));
    }

    void resultsReachTheFileWithoutUnsavedEdits() {
        Project saved;
        const ItemId id = saved.add(placed(frustratedTriangle()));
        Project current = saved;
        keep(current.models[0], SavedBest{});
        current.models[0].notes = "unsaved";
        QCOMPARE(withProgressOf(saved, current).models[0].results.size(), 1);
        QCOMPARE(withItemsOf(current, saved, std::vector{id}).models[0].results.size(), 1);
        current.models[0].solvers.seconds = 1;
        QVERIFY(withProgressOf(saved, current) == saved);
    }
};

TIGHTROPE_TEST(ScenariosTest)
#include "scenarios_test.moc"

#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/ui/questions/asker.h"
#include "ui/pages/model/model_edits.h"
#include "ui/support/labels.h"

#include <tightrope/core/random.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>

namespace tightrope::test {

class WhatIfPageTest : public QObject {
    Q_OBJECT

    static void clamp(Asker& asker, int variable, int state) {
        ui::toggleClamps(asker.session(), std::vector{variable}, state);
    }

private slots:
    void anEditSaysWhatChanged() {
        Asker asker;
        asker.open(keenExams());
        clamp(asker, 1, 0);
        WAIT_FOR(asker.label("verdictChange") ==
                 "Since the last answer, the best score falls by 4, and 2 variables move: "
                 "Algebra to Tue, Botany to Mon.");
        using enum ui::Shading::Mark;
        QCOMPARE(asker.shading().marks, (std::vector{Moved, None, None}));
        QCOMPARE(asker.shading().onTrial, std::vector{1});
        asker.panel("What if");
        WAIT_FOR(asker.rows("Differences") == QStringList({"Algebra|Mon|Tue", "Botany|Tue|Mon"}));

        asker.undo();
        WAIT_FOR(asker.label("verdictChange").contains("rises by 4"));
        asker.press("Forget the earlier answer");
        QVERIFY(asker.shading().marks.empty());
        QVERIFY(asker.rows("Differences").isEmpty());
    }

    void aPinnedBaselineOutlastsEditsOfAnyKind() {
        Asker asker;
        asker.open(keenExams());
        asker.press("Pin");
        clamp(asker, 1, 0);
        asker.verdict();
        clamp(asker, 0, 2);
        WAIT_FOR(
            asker.label("verdictChange")
                .startsWith(
                    "Against the baseline, the best score falls by 4.5, and 3 variables move"));

        asker.panel("What if");
        asker.session().select({{0}, {}});
        ui::deleteSelection(asker.session());
        WAIT_FOR(asker.rows("Differences") ==
                 QStringList({"Botany|Tue|Mon", "<b>Chemistry|Wed|Tue"}));
        asker.press("Side by side");
        QCOMPARE(asker.named<ui::GraphView>("First case").picture().scene.graph().variableCount(),
                 3);
        QCOMPARE(asker.named<ui::GraphView>("Second case").picture().scene.graph().variableCount(),
                 2);
        asker.choose("What to compare", "marginals");
        WAIT_FOR(asker.named<ui::ResultTable>("Differences")
                     .results()
                     .hint.contains("different variables"));
        asker.panel("Rules");
        QCOMPARE(asker.canvas().picture().scene.graph().variableCount(), 2);
    }

    void aTrialIsToldApartFromEvidence() {
        Asker asker;
        asker.open(wetLawn());
        asker.panel("What if");
        asker.observe("wet = yes");
        asker.observe("slugs=no");
        clamp(asker, 0, 0);
        clamp(asker, 3, 0);
        QCOMPARE(asker.lines("Evidence"),
                 QStringList({"rain = yes (on trial)",
                              "slugs = yes (on trial, in place of slugs = no)", "wet = yes"}));
        asker.press("Drop trials");
        QCOMPARE(asker.lines("Evidence"), QStringList({"wet = yes", "slugs = no"}));
        asker.undo();
        asker.press("Keep trials");
        QCOMPARE(asker.lines("Evidence"), QStringList({"rain = yes", "wet = yes", "slugs = yes"}));
        QVERIFY(asker.shading().onTrial.empty());
        asker.undo();
        QCOMPARE(asker.shading().onTrial, (std::vector{0, 3}));

        asker.named<QListWidget>("Evidence").setCurrentRow(1);
        asker.press("Remove");
        QCOMPARE(asker.lines("Evidence"), QStringList({"rain = yes (on trial)", "wet = yes"}));
        asker.observe("wet = soaked");
        QVERIFY(asker.window.messages().contains("names no state of wet"));
    }

    void scenariosAreComparedSavedAndCopied() {
        Asker asker;
        asker.open(wetLawn());
        asker.panel("What if");
        asker.observe("wet = yes");
        asker.saveScenario("wet");
        asker.observe("sprinkler = yes");
        asker.saveScenario("wet");
        QVERIFY(asker.window.messages().contains("already called"));
        QCOMPARE(asker.lines("Scenarios"), QStringList({"wet", "Scenario 2"}));
        asker.undo();
        asker.saveScenario("watered");

        asker.choose("First case", "wet");
        asker.choose("Second case", "watered");
        asker.choose("What to compare", "probabilities");
        WAIT_FOR(asker.rows("Differences").contains("rain|yes|38.46%|20%"));
        QCOMPARE(asker.label("comparison"), "Chance of the evidence: 52%, against 40%.");

        asker.named<QListWidget>("Scenarios").setCurrentRow(0);
        asker.press("Apply");
        QCOMPARE(asker.lines("Evidence"), QStringList("wet = yes"));
        asker.press("Delete");
        QCOMPARE(asker.lines("Scenarios"), QStringList("watered"));
        asker.undo();

        choosePageAction(asker.window, "Duplicate Model");
        const Scratch scratch;
        saveProject(asker.window, ui::toQt(scratch.path("cases.tightrope")));
        const Project saved = readProject(scratch.path("cases.tightrope"),
                                          [](const Project&) { return std::vector<ItemId>(); });
        QCOMPARE(chosenModel(saved, "", "model 2", "watered").graph->clampedState(1), 0);
        QVERIFY(saved.models[0].scenarios == saved.models[1].scenarios);
    }

    void looseIsComparedWithTightened() {
        Asker asker;
        asker.open(frustratedTriangle());
        asker.panel("What if");
        asker.choose("First case", "Untightened");
        asker.choose("Second case", "Tightened");
        asker.choose("What to compare", "marginals");
        WAIT_FOR(asker.label("comparison")
                     .endsWith("with 3 fractional, against 2.5 with 0 fractional."));
        QCOMPARE(asker.rows("Differences").size(), 6);
        QVERIFY(asker.session().model().clusters.empty());
        asker.press("Tighten");
        WAIT_FOR(asker.label("verdictChange")
                     .contains("the best score stays, the relaxed score falls by"));
    }

    void aWarmAnswerComesFirstAndTheColdOneStays() {
        constexpr int side = 8;
        Random random(3, 0);
        FactorGraph grid;
        for (int cell = 0; cell < side * side; ++cell) {
            grid.addFactor({grid.addVariable(2)}, {0, 0.3 * random.normal()});
            for (const int other : {cell % side > 0 ? cell - 1 : -1, cell - side}) {
                if (const double coupling = random.normal(); other >= 0) {
                    grid.addFactor({other, cell}, {coupling, 0, 0, coupling});
                }
            }
        }
        ProjectModel model{.graph = std::make_shared<FactorGraph>(grid)};
        const ui::SharedAnswer before = ui::solveModel(model, {});
        const auto start = prepareWhatIf(*before->problem, ui::optionsOf(model), before->analysis);
        tryOut(model, [&](FactorGraph& graph) { graph.clamp(27, 1 - before->exact()[27]); });

        std::vector<ui::SharedAnswer> partials;
        const ui::SharedAnswer last = ui::solveModel(
            model, {}, [&](const ui::SharedAnswer& each) { partials.push_back(each); },
            {.whatIf = start.get(), .seconds = 600});
        const ui::SharedAnswer cold = ui::solveModel(model, {});
        QCOMPARE(partials.back()->analysis.exact->solver, "elimination near the change");
        VERIFY_NEAR(partials.back()->analysis.exact->value, cold->analysis.exact->value, 1e-9);
        QVERIFY(std::ranges::equal(last->marginals(), cold->marginals()));
        QCOMPARE(last->analysis.exact->solver, cold->analysis.exact->solver);
    }
};

TIGHTROPE_TEST(WhatIfPageTest)

} // namespace tightrope::test

#include "what_if_test.moc"

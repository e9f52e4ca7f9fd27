#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/pages/model/verdict.h"
#include "ui/support/labels.h"
#include "ui/views/tables/result_table.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/model/editing/rules.h>

#include <QClipboard>
#include <QFileDialog>
#include <QTextBrowser>

namespace tightrope::test {

/// Finding, explaining and extracting what is loose, in plain words.
class LoosePartInWindowTest : public QObject {
    Q_OBJECT

    /// A chain of ten with a frustrated ring of three at one end, and one of five at the other.
    static std::shared_ptr<FactorGraph> twoRings() {
        auto graph = std::make_shared<FactorGraph>();
        for (int variable = 0; variable < 10; ++variable) {
            graph->setStateNames(graph->addVariable(2), {"Mon", "Tue"});
            graph->addFactor({variable}, {variable == 3 || variable == 4 ? 9 : 0.01 * variable, 0});
            if (variable > 0) {
                addRule(*graph, std::vector{variable - 1, variable},
                        {"Disagree", variable < 3 || variable > 5 ? 1 : 0.1});
            }
        }
        addRule(*graph, std::vector{0, 2}, {"Disagree"});
        addRule(*graph, std::vector{5, 9}, {"Disagree"});
        return graph;
    }

    static QString advice(Workbench& bench) {
        bench.verdict();
        return bench.named<QLabel>("verdictAdvice").text();
    }

private slots:
    void anIslandIsFoundExtractedExplainedAndTightened() {
        Workbench bench;
        bench.window.addModel({.name = "rings", .graph = twoRings()});
        QVERIFY(advice(bench).contains("no assignment reaches"));
        chooseTab(bench.window, "Panels", "Islands");
        auto& islands = bench.named<ui::ResultTable>("Islands");
        WAIT_FOR(islands.results().rows.size() == 2);
        QCOMPARE(islands.results().rows[0][1].text, "5");
        islands.chooseRow(1);
        QCOMPARE(bench.session().spotlight(), (ui::Spotlight{{0, 1, 2}, false}));
        bench.press("Show alone");
        bench.press("Add neighbours");
        QCOMPARE(bench.session().spotlight(), (ui::Spotlight{{0, 1, 2, 3}, true}));
        bench.press("Whole model");
        QVERIFY(bench.session().spotlight().variables.empty());

        islands.chooseRow(0);
        bench.press("Extract");
        WAIT_FOR(bench.graph().variableCount() == 5);
        QCOMPARE(bench.graph().variableName(0), "x5");
        QVERIFY(bench.verdict().startsWith("Not tight."));
        bench.press("Why?");
        auto& law = bench.named<QTextBrowser>();
        WAIT_FOR(law.toPlainText().endsWith("they add up to 0."));
        QVERIFY2(law.toPlainText().contains(QRegularExpression("x5 = (Mon|Tue)")),
                 qPrintable(law.toPlainText()));
        bench.press("Tighten all");
        WAIT_FOR(advice(bench).startsWith("You can trust"));
    }

    void aTieIsMentionedAndAForbiddenRoundingIsNotGreen() {
        // Both ways to disagree tie, so halves are optimal too, and they round to agreeing.
        auto graph = std::make_shared<FactorGraph>();
        graph->addVariable(2);
        graph->addVariable(2);
        addRule(*graph, std::vector{0, 1}, {"Disagree", -forbidden});
        ui::Answer answer{graph, std::make_shared<const Problem>(compile(*graph)), {}, true};
        answer.analysis = analyse(*answer.problem);
        answer.analysis.relaxed->fractionalVariables = 2;
        answer.analysis.rounded = {.assignment = {0, 0}};
        const ui::Verdict verdict = ui::verdictOn(answer, {});
        QVERIFY(verdict.advice.contains("tie") && verdict.advice.contains("forbidden"));
        QVERIFY(verdict.tone != ui::Verdict::Tone::Good);
    }

    void namesArePasted() {
        Workbench bench;
        bench.press("Frustrated triangle");
        QApplication::clipboard()->setText("Algebra\nBotany\nChemistry\n");
        bench.key(Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(bench.graph().variableName(2), "Chemistry");
    }

    void aBayesianNetworkOpensAsProbabilities() {
        const Scratch scratch;
        Workbench bench;
        bench.window.openFile(ui::toQt(
            scratch.write("pair.f5.uai", "BAYES 2 2 2 2 1 0 2 0 1 2 0.3 0.7 4 0.9 0.1 0.2 0.8")));
        bench.verdict();
        QVERIFY(bench.named<QLabel>("modelSize")
                    .text()
                    .contains("are not the variables' probabilities"));
        bench.session().select({{}, {1}});
        QCOMPARE(bench.named<ui::ScoreTable>().model()->index(0, 0).data(), "0.9");

        choosePageAction(bench.window, "Export Model");
        auto& dialog = bench.named<QFileDialog>();
        QVERIFY2(dialog.selectedFiles().value(0).endsWith("/pair.f5.uai"),
                 qPrintable(dialog.selectedFiles().value(0)));
        QCOMPARE(dialog.nameFilters().filter("*.LG", Qt::CaseSensitive).size(), 1);
    }

    void aProjectReopensWhereItWasLeft() {
        const Scratch scratch;
        const QString path = ui::toQt(scratch.path("two.tightrope"));
        Workbench bench;
        bench.window.addModel({.name = "first"});
        const ItemId second = bench.window.addModel({.name = "second"});
        bench.window.addModel({.name = "third"});
        saveProject(bench.window, path);
        bench.window.showItem(second);
        bench.window.newProject();
        bench.window.openFile(path);
        QCOMPARE(bench.session().model().name, "second");
    }
};

TIGHTROPE_TEST(LoosePartInWindowTest)

} // namespace tightrope::test

#include "loose_part_test.moc"

#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/ui/driver.h"

#include <tightrope/model/layout/layout.h>
#include <tightrope/proof/checker.h>

#include <QLabel>

namespace tightrope::test {

class TrustTest : public QObject {
    Q_OBJECT

    static void showModel(Workbench& bench, const FactorGraph& graph) {
        bench.window.addModel(
            {.name = "model",
             .graph = std::make_shared<FactorGraph>(graph),
             .positions = std::make_shared<Layout>(circleLayout(graph.variableCount()))});
        bench.verdict();
    }

    static QString sentence(Workbench& bench) { return bench.named<QLabel>("verdictTrust").text(); }

private slots:
    void marksWhatIsSettledTiedOrMisled() {
        // The triangle's fractions are open only to x3 = 0, which costs less than they promise.
        FactorGraph graph;
        for (const double gain : {0.3, 0.2, 0.1}) {
            graph.addFactor({graph.addVariable(2)}, {0, gain});
        }
        graph.addFactor({graph.addVariable(2)}, {0, 2.5});
        for (int variable = 0; variable < 3; ++variable) {
            graph.addFactor({3, variable, (variable + 1) % 3}, {0, 1, 1, 0, 0, 0, 0, 0});
        }
        graph.addFactor({graph.addVariable(3)}, {1, 0, 1});
        Workbench bench;
        showModel(bench, graph);
        WAIT_FOR(sentence(bench) ==
                 "4 of 5 variables are proven right in the exact answer, 1 tied. "
                 "The relaxation is integral and yet wrong on 1.");
        bench.key(Qt::Key_6, Qt::ControlModifier);
        using enum ui::Shading::Mark;
        WAIT_FOR((bench.canvas().picture().shading.marks ==
                  std::vector{Settled, Settled, Settled, Misled, Tied}));
    }

    void proveChecksAProofThatAnEditWithdraws() {
        Workbench bench;
        showModel(bench, frustratedTriangle());
        bench.press("Prove");
        WAIT_FOR(sentence(bench).endsWith("Proof checked: 2.500000 is the best score."));

        const Scratch scratch;
        const std::string file = scratch.path("triangle.proof");
        answerFileDialog(QString::fromStdString(file));
        choosePageAction(bench.window, "Save Proof");
        WAIT_FOR(std::filesystem::exists(file));
        QVERIFY(checkProof(frustratedTriangle(), file).isOptimal);

        bench.session().editGraph("Clamp", [](FactorGraph& graph) { graph.clamp(0, 0); });
        QVERIFY(!sentence(bench).contains("Proof"));
        QVERIFY(bench.verdict().contains("exact 2.300000"));
        QVERIFY(!sentence(bench).contains("Proof"));

        bench.session().editGraph("Forbid",
                                  [](FactorGraph& graph) { graph.setAllowed(0, 0, false); });
        QVERIFY(bench.verdict().startsWith("Infeasible"));
        bench.press("Prove");
        WAIT_FOR(sentence(bench) == "Proof checked: no assignment is allowed.");
    }
};

TIGHTROPE_TEST(TrustTest)

} // namespace tightrope::test

#include "trust_test.moc"

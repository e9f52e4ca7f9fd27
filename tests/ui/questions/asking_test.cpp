#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/ui/questions/asker.h"
#include "ui/pages/model/answer_shadings.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/legend.h"

#include <tightrope/io/model_files.h>
#include <tightrope/model/layout/network.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTableWidget>

namespace tightrope::test {

/// Where the points go, why not, why infeasible, how likely, and handing the answer on.
class AskingTest : public QObject {
    Q_OBJECT

    static QStringList legendOf(Asker& asker) {
        const ui::Legend legend(asker.canvas().picture(), ui::theme(), 2000, 1);
        QStringList texts;
        std::ranges::transform(legend.entries(), std::back_inserter(texts),
                               &ui::Legend::Entry::text);
        return texts;
    }

private slots:
    void eachViewMarksWhatItsAnswerBreaks() {
        Asker asker;
        asker.open(frustratedTriangle());
        const std::vector<int> edges = jointFactors(asker.graph());
        QVERIFY(asker.shading().broken.empty());
        asker.key(Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(asker.shading().broken, edges);
        asker.key(Qt::Key_3, Qt::ControlModifier);
        QCOMPARE(asker.shading().broken.size(), 1U);
        QCOMPARE(asker.graph().factorScore(asker.shading().broken[0],
                                           asker.session().currentAnswer()->exact()),
                 0);
        QVERIFY(legendOf(asker).contains("1 broken rule"));

        asker.open(wetLawn());
        asker.session().editGraph("Surprise", [](FactorGraph& graph) {
            graph.clamp(2, 0);
            graph.clamp(3, 1);
        });
        asker.verdict();
        QVERIFY(asker.shading().broken.empty()); // An unlikely event breaks no rule.
    }

    void factorsAreRankedByWhatTheyLose() {
        Asker asker;
        asker.open(keenExams());
        choosePageAction(asker.window, "Where Do the Points Go");
        asker.choose("Factors to list", "Ranked by loss in the exact answer");
        const QAbstractItemModel& table = *asker.named<QTableView>("Rules").model();
        QCOMPARE(asker.label("lossTotal"), "The exact answer loses 3 in all, on 2 factors.");
        QCOMPARE(table.rowCount(), 2);
        QCOMPARE(table.index(0, 2).data(), "loses 2");
        QCOMPARE(table.index(0, 5).data(), "<b>Chemistry");
        QCOMPARE(table.index(1, 4).data(), "loses 1");
    }

    void aStateShowsItsCostAndOpensItsBest() {
        Asker asker;
        asker.open(keenExams());
        asker.session().select({{1}, {}});
        auto& states = asker.named<QTableWidget>("States");
        WAIT_FOR(states.item(0, 3)->text() == "4");
        QCOMPARE(states.item(1, 3)->text(), "best");
        QTest::mouseClick(states.viewport(), Qt::LeftButton, {},
                          states.visualItemRect(states.item(0, 3)).center());
        WAIT_FOR(asker.label("whyNot") == "Botany = Mon costs 4, and moves 1 other variable.");
        QCOMPARE(asker.rows("Costs of states"),
                 QStringList({"Botany|Mon|4", "Botany|Tue|best", "Botany|Wed|2.5"}));
        QCOMPARE(asker.rows("What moves"), QStringList({"Algebra|Mon → Tue", "Botany|Tue → Mon"}));
        QCOMPARE(asker.rows("Where the points go"),
                 QStringList({"−5|table of Algebra", "+1|table of Botany"}));
        QCOMPARE(asker.canvas().picture().likeliestState(0), 1);

        asker.press("Try it");
        QVERIFY(asker.verdict().contains("exact 5.000000"));
        QVERIFY(!asker.session().preview());
        asker.session().select({{0}, {}});
        WAIT_FOR(asker.rows("Costs of states").value(0) == "Algebra|Mon|impossible");
        asker.named<ui::ResultTable>("Costs of states").chooseRow(0);
        WAIT_FOR(asker.label("whyNot").contains("one hall"));
    }

    void aConflictIsNamedDrawnAndLifted() {
        Asker asker;
        asker.open(wetLawn());
        asker.panel("What if");
        for (const char* observation :
             {"slugs = yes", "rain = yes", "sprinkler = no", "wet = no"}) {
            asker.observe(observation);
        }
        QVERIFY(asker.verdict().startsWith("Infeasible."));
        WAIT_FOR(asker.label("verdictAdvice")
                     .contains("\"rain = yes\" and \"wet = no\" cannot both hold"));
        using enum ui::Shading::Mark;
        QCOMPARE(asker.shading().marks, (std::vector{Conflicts, None, Conflicts, None}));
        QCOMPARE(asker.shading().broken, std::vector{2});
        asker.press("Why?");
        QCOMPARE(asker.lines("What conflicts").mid(0, 2),
                 QStringList({"Observed: rain = yes", "Observed: wet = no"}));
        QVERIFY(ui::conflictShading(asker.graph(), {.factors = {2}})
                    .caption.contains("perhaps not minimal"));

        asker.named<QListWidget>("What conflicts").setCurrentRow(0);
        asker.press("Lift the chosen one");
        QVERIFY(asker.verdict().startsWith("Tight."));
        QVERIFY(asker.shading().broken.empty());
    }

    void probabilitiesStandApartFromMarginals() {
        Asker asker;
        FactorGraph graph = wetLawn();
        graph.clamp(2, 0);
        asker.open(graph);
        asker.panel("How likely");
        WAIT_FOR(asker.rows("Probabilities").value(0) == "rain|yes|38.46%|0");
        QCOMPARE(asker.label("likelyHeading"), "Exact probabilities");
        QCOMPARE(asker.label("Chance of the evidence"), "52%");
        QCOMPARE(asker.label("Chance of the best answer"), "55.38%");
        QCOMPARE(asker.label("ln Z"), "-0.653926");
        QVERIFY(!asker.shading().areProbabilities);

        asker.press("Draw");
        QCOMPARE(asker.shading().caption, "Probabilities · exact");
        QCOMPARE(asker.canvas().picture().weightInBrief(asker.shading().marginals[0]), "38%");
        QVERIFY(!legendOf(asker).contains("fractional"));
        asker.session().editGraph("Clamp", [](FactorGraph& edited) { edited.clamp(1, 1); });
        QVERIFY(asker.shading().marginals.empty());
        WAIT_FOR(asker.rows("Probabilities").value(0) == "rain|yes|100%|1");
    }

    void estimatesAreMarked() {
        Asker asker;
        FactorGraph graph = frustratedTriangle();
        graph.setScoreToBeat(2.25);
        asker.open(graph);
        asker.panel("How likely");
        asker.key(Qt::Key_7, Qt::ControlModifier);
        WAIT_FOR(asker.label("likelyHeading") == "Only estimates");
        QVERIFY(asker.label("ln Z").startsWith("≈"));
        QVERIFY(asker.rows("Probabilities")[0].contains("≈"));
        QVERIFY(asker.shading().caption.contains("only estimates"));
    }

    void theAnswerAndTheNetworkAreHandedOn() {
        const Scratch scratch;
        Asker asker;
        asker.open(wetLawn());
        asker.panel("How likely");
        WAIT_FOR(asker.session().inquiry().probabilities().has_value());
        const QString json = ui::toQt(scratch.path("answer.json"));
        answerFileDialog(json);
        choosePageAction(asker.window, "Save Answer");
        WAIT_FOR(!readText(json).isEmpty());
        const QJsonDocument saved = QJsonDocument::fromJson(readText(json).toUtf8());
        QCOMPARE(saved["exact"]["assignment"].toArray(), QJsonArray({1, 1, 1, 1}));
        VERIFY_NEAR(saved["probabilities"]["marginals"][2][0].toDouble(), 0.52, 1e-12);

        for (const QString extension : {".bif", ".uai"}) {
            const std::string file = scratch.path("lawn" + extension.toStdString());
            answerFileDialog(ui::toQt(file), '*' + extension);
            choosePageAction(asker.window, "Export Model");
            WAIT_FOR(std::filesystem::exists(file));
            QVERIFY(isBayesianNetwork(readModel(file).graph));
        }
        QVERIFY(readText(ui::toQt(scratch.path("lawn.uai"))).startsWith("BAYES"));
    }

    void anEmptyModelHasNothingToSay() {
        Asker asker;
        asker.window.trigger(ui::ActionId::NewModel);
        asker.key(Qt::Key_7, Qt::ControlModifier);
        for (const char* title : {"What if", "Why not", "Rules", "How likely"}) {
            asker.panel(title);
        }
        QCOMPARE(asker.label("likelyHeading"), "No probabilities");
        asker.session().editGraph("Nothing", [](FactorGraph&) {});
        QVERIFY(asker.window.messages().isEmpty());
    }
};

TIGHTROPE_TEST(AskingTest)

} // namespace tightrope::test

#include "asking_test.moc"

#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/support/labels.h"
#include "ui/views/tables/result_table.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/experiment/project/project_store.h>

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QSpinBox>
#include <QXmlStreamReader>

namespace tightrope::test {

/// Models as people have them, and edits that must not change a model's meaning in silence.
class RightAnswersTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    QString written(std::string_view name, std::string_view bytes) const {
        return ui::toQt(scratch_.write(name, bytes));
    }

    static void show(Workbench& bench, FactorGraph graph) {
        const int count = graph.variableCount();
        bench.window.addModel({.name = "model",
                               .graph = std::make_shared<FactorGraph>(std::move(graph)),
                               .positions = std::make_shared<Layout>(circleLayout(count))});
    }

    static FactorGraph threeExams() {
        FactorGraph graph;
        for (const char* exam : {"Algebra", "Botany", "Chemistry"}) {
            graph.setStateNames(graph.addVariable(3, exam), {"Mon", "Tue", "Wed"});
        }
        return graph;
    }

    static QAction& entryOf(QMenu& menu, const QString& text) {
        emit menu.aboutToShow();
        for (QAction* action : menu.actions()) {
            if (action->text().remove('&') == text) {
                return *action;
            }
        }
        throw std::runtime_error("the menu lacks " + text.toStdString());
    }

    static QMenu& factorMenu(Workbench& bench) {
        return *entryOf(*bench.page().menus()[0], "Add Factor").menu();
    }

private slots:
    void anOffsetChangesNoVerdict_data() {
        QTest::addColumn<double>("offset");
        for (const double offset : {1e6, 1e12, -1e16, 1e20}) {
            QTest::addRow("%g", offset) << offset;
        }
    }

    void anOffsetChangesNoVerdict() {
        QFETCH(double, offset);
        FactorGraph graph;
        for (const double score : {0.1875, 0.125, 0.0625}) {
            graph.addFactor({graph.addVariable(2)}, {0, score});
        }
        for (int variable = 0; variable < 3; ++variable) {
            graph.addFactor({variable, (variable + 1) % 3}, {0, 1, 1, 0});
        }
        graph.addFactor({0}, {offset, offset});
        Workbench bench;
        show(bench, graph);
        const QString verdict = bench.verdict();
        QVERIFY2(verdict.startsWith("Not tight.") && !verdict.contains('=') &&
                     verdict.contains("(0.875000 lower) > rounded") &&
                     verdict.contains("(2.312500 lower)"),
                 qPrintable(verdict));
        chooseTab(bench.window, "Panels", "K best");
        const auto& rows = bench.named<ui::ResultTable>("Best assignments").results().rows;
        WAIT_FOR(rows.size() == 8);
        QCOMPARE(rows[1][2].text, "0.062500");

        bench.press("Tighten");
        const auto& steps =
            bench.named<ui::ChartView>("The bound as it is tightened").plot().series;
        WAIT_FOR(!steps.empty());
        QVERIFY(std::abs(steps[0].y.front() - steps[0].y.back() - 0.875) < 1e-6);
        chooseTab(bench.window, "Panels", "Replay");
        const auto& curves = bench.named<ui::ChartView>("Primal and dual curves").plot().series;
        WAIT_FOR(!curves.empty() && !curves[0].y.empty());
        QVERIFY(std::abs(curves[0].y.back()) < 10);
    }

    void aTableShowsTheDigitsThatTellItsEntriesApart() {
        FactorGraph graph;
        graph.addFactor({graph.addVariable(2)}, {1e9 + 0.25, 1e9 + 0.5});
        Workbench bench;
        show(bench, graph);
        bench.session().select({{0}, {}});
        QCOMPARE(bench.named<ui::ScoreTable>().model()->index(0, 0).data(), "1000000000.25");
    }

    void aHugePenaltyHidesNoOptimum() {
        REQUIRE_REFERENCE_DATA();
        Workbench bench;
        bench.window.openFile(ui::fromPath(referenceFile("trouble/big-penalty-wrong-optimal.LG")));
        QVERIFY2(bench.verdict().startsWith("Not tight. Relaxed 7.075000 > exact 7.030000"),
                 qPrintable(bench.verdict()));
    }

    void aScoreToBeatIsShownAndCanBeRemoved() {
        Workbench bench;
        bench.window.openFile(written("bounded.cfn", R"({"problem":{"name":"p","mustbe":"<5"},
            "variables":{"a":2},"functions":{"f":{"scope":["a"],"costs":[0,4]},
            "g":{"scope":["a"],"costs":[4,2]},"h":{"scope":["a"],"costs":[2,0]}}})"));
        QVERIFY2(bench.verdict().startsWith("Infeasible. No assignment scores more than -5"),
                 qPrintable(bench.verdict()));
        QCOMPARE(bench.named<QLabel>("scoreToBeat").text(), "Score to beat: -5.000000");
        bench.press("Remove");
        QVERIFY(bench.verdict().startsWith("Tight. Relaxed -6.000000"));
        QVERIFY(!bench.page().findChild<QLabel*>("scoreToBeat")->isVisible());
    }

    void aModelAndItsEvidenceAskForTheirEncoding() {
        Workbench bench;
        bench.window.openFile(written("cyrillic.cfn",
                                      "{\"problem\":{\"name\":\"p\",\"mustbe\":\"<9\"},"
                                      "\"variables\":{\"\xec\xe8\xf0\":2},\"functions\":{}}"));
        QVERIFY(chooseEncoding(bench.window, "windows-1251", "мир").contains("\ufffd"));
        QCOMPARE(bench.graph().variableName(0), "мир");
        bench.window.openFile(written("wide.evid", std::string("1\0 \0"
                                                               "0\0 \0"
                                                               "1\0",
                                                               10)));
        chooseEncoding(bench.window, "UTF-16LE", "1 0 1");
        WAIT_FOR(bench.graph().clampedState(0) == 1);
    }

    void evidenceReplacesEarlierEvidence() {
        Workbench bench;
        show(bench, threeExams());
        bench.window.openFile(written("first.evid", "2 0 0 1 0"));
        WAIT_FOR(bench.graph().clampedState(1) == 0);
        bench.window.openFile(written("second.evid", "1 0 2"));
        WAIT_FOR(bench.graph().clampedState(0) == 2);
        QCOMPARE(bench.graph().ruledOut().size(), 2);
    }

    void aNewStateKeepsARuleAndIsAnnouncedForAPlainTable() {
        const QString path = ui::toQt(scratch_.path("exams.tightrope"));
        {
            Workbench bench;
            show(bench, threeExams());
            bench.session().select({{0, 1}, {}});
            entryOf(factorMenu(bench), "Disagree").trigger();
            saveProject(bench.window, path);
        }
        Workbench bench;
        bench.window.openFile(path);
        WAIT_FOR(bench.session().isLaidOut());
        bench.session().select({{0, 1, 2}, {}});
        bench.named<QSpinBox>("States").setValue(4);
        for (int entry = 0; entry < 16; ++entry) {
            QCOMPARE(bench.graph().scores(0)[entry], entry / 4 == entry % 4 ? 0.0 : 1.0);
        }
        QCOMPARE(bench.window.messages(), "");

        bench.session().select({{}, {0}});
        QCOMPARE(bench.named<QComboBox>("Rule").currentText(), "Disagree");
        bench.named<ui::ScoreTable>().model()->setData(
            bench.named<ui::ScoreTable>().model()->index(0, 1), "7");
        QCOMPARE(bench.named<QComboBox>("Rule").currentText(), "Plain table");
        bench.session().select({{0}, {}});
        bench.named<QSpinBox>("States").setValue(5);
        QVERIFY(bench.window.messages().contains("count for nothing in 1 factor"));
    }

    void atMostOneAsksWhichState() {
        Workbench bench;
        show(bench, threeExams());
        bench.session().select({{0, 1, 2}, {}});
        QMenu& states = *entryOf(factorMenu(bench), "At most one").menu();
        entryOf(states, "in state Mon").trigger();
        QCOMPARE(bench.graph().score(std::array{0, 0, 1}), forbidden);
        QCOMPARE(bench.graph().score(std::array{0, 1, 1}), 0.0);
        QCOMPARE(bench.named<QLineEdit>("Name").placeholderText(), "At most one on Mon");

        bench.choose("Rule", "Exactly one");
        bench.choose("State that counts", "Wed");
        QCOMPARE(bench.graph().score(std::array{0, 0, 2}), 0.0);
        QCOMPARE(bench.graph().score(std::array{0, 1, 1}), forbidden);
    }

    void namesStayText() {
        const std::string name = "<b>\n\x1b[2J";
        FactorGraph graph;
        graph.setStateNames(graph.addVariable(2, name), {"a\tb", "&c"});
        Workbench bench;
        show(bench, graph);
        bench.verdict();
        const QString shownName = R"(<b>\n\u001b[2J)";
        chooseTab(bench.window, "Panels", "Variables");
        QCOMPARE(bench.named<QTableView>("Variables").model()->index(0, 0).data(), shownName);
        const QString path = ui::toQt(scratch_.path("names.svg"));
        ui::exportTo(*bench.page().exportable(), path);
        QXmlStreamReader svg(readText(path));
        QStringList texts;
        while (!svg.atEnd()) {
            svg.readNext();
            texts << svg.text().toString();
        }
        QVERIFY2(!svg.hasError() && texts.contains(R"(a\tb)"), qPrintable(texts.join('|')));
        QVERIFY(bench.page().exportable()->csv().contains(QString::fromStdString(name)));

        bench.session().select({{0}, {}});
        QTest::keyClick(&bench.named<QLineEdit>("Name"), Qt::Key_Return);
        QCOMPARE(bench.graph().variableName(0), name);
    }
};

TIGHTROPE_TEST(RightAnswersTest)

} // namespace tightrope::test

#include "right_answers_test.moc"
#include "ui/views/charts/chart_view.h"

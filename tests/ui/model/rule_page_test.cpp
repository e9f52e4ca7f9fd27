#include "tests/support/scratch.h"
#include "tests/ui/driver.h"
#include "ui/pages/model/model_files.h"
#include "ui/support/labels.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/model/generators.h>

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QStatusBar>
#include <QTableWidget>
#include <QTextBrowser>

#include <numeric>

namespace tightrope::test {

/// Rules, and the choices that go with a model, as they are made on its page.
class RulePageTest : public QObject {
    Q_OBJECT

    /// Every exam would rather be early in the week.
    static void showExams(Workbench& bench, int count,
                          const std::vector<std::string>& days = {"Monday", "Tuesday"}) {
        auto graph = std::make_shared<FactorGraph>();
        for (int exam = 0; exam < count; ++exam) {
            graph->setStateNames(graph->addVariable(static_cast<int>(days.size())), days);
            std::vector<double> scores(days.size());
            scores[0] = 1 + exam;
            graph->addFactor(std::array{exam}, scores);
        }
        bench.window.addModel({.name = "exams",
                               .graph = graph,
                               .positions = std::make_shared<Layout>(circleLayout(count))});
        bench.verdict();
    }

    static void enter(Workbench& bench, const QString& field, const QString& text) {
        auto& edit = bench.named<QLineEdit>(field);
        edit.selectAll();
        QTest::keyClicks(&edit, text + '\r');
    }

private slots:
    void aRuleIsListedSwitchedOffAndGivenOtherVariables() {
        Workbench bench;
        showExams(bench, 3);
        bench.session().select({{0, 1}, {}});
        bench.key(Qt::Key_F);
        bench.choose("Rule", "At most one");
        bench.choose("State that counts", "Monday");
        QVERIFY(bench.verdict().contains("exact 5.000000"));

        chooseTab(bench.window, "Panels", "Rules");
        QAbstractItemModel& rules = *bench.named<QTableView>("Rules").model();
        WAIT_FOR(rules.rowCount() == 1);
        QCOMPARE(rules.index(0, 0).data(), "At most one on Monday");
        QCOMPARE(rules.index(0, 2).data(), "kept");
        rules.setData(rules.index(0, 0), Qt::Unchecked, Qt::CheckStateRole);
        QVERIFY(bench.verdict().contains("exact 6.000000"));
        QCOMPARE(rules.index(0, 2).data(), "× broken");

        bench.session().select({});
        bench.window.showItem(0);
        bench.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(bench.window.statusBar()->currentMessage(), "Undid: Switch off");
        QCOMPARE(bench.session().selection().factors, std::vector{3});

        bench.press("Variables…");
        bench.named<QListWidget>("Variables of the factor").item(2)->setCheckState(Qt::Checked);
        bench.press("Change");
        QVERIFY(bench.verdict().contains("exact 3.000000"));
        chooseTab(bench.window, "Panels", "LP");
        WAIT_FOR(bench.named<QTextBrowser>().toPlainText().contains(
            "μ(x0=Monday, x1=Monday, x2=Tuesday) = 0"));
    }

    void aNewFactorIsLikeTheLastAndOneEditGoesToAll() {
        Workbench bench;
        showExams(bench, 3);
        Workbench::drag(bench.canvas(), bench.nameOf(0), bench.nameOf(1));
        bench.choose("Rule", "Disagree");
        enter(bench, "Strength", "2.5");
        Workbench::drag(bench.canvas(), bench.nameOf(1), bench.nameOf(2));
        QCOMPARE(ruleOf(bench.graph(), 4), (RuleChoice{"Disagree", 2.5}));
        bench.choose("Rule", "Potts");
        bench.session().select({{}, {3, 4}});
        enter(bench, "Strength", "7");
        QCOMPARE(ruleOf(bench.graph(), 3), (RuleChoice{"Disagree", 7}));
        QCOMPARE(ruleOf(bench.graph(), 4), (RuleChoice{"Potts", 7}));

        bench.session().select({{0}, {}});
        bench.named<QTableWidget>("States").setCurrentCell(0, 0);
        bench.press("Move the state down");
        QCOMPARE(bench.graph().stateName(0, 0), "Tuesday");
        QCOMPARE(bench.graph().scores(3)[0], 7.0);
    }

    void aRuleOverFortyVariablesIsEditedAsARule() {
        Workbench bench;
        showExams(bench, 40);
        std::vector<int> all(40);
        std::iota(all.begin(), all.end(), 0);
        bench.session().select({all, {}});
        bench.key(Qt::Key_F);
        bench.choose("Rule", "Count");
        bench.choose("State that counts", "Monday");
        enter(bench, "At most", "3");
        QCOMPARE(bench.named<QLineEdit>("Name").placeholderText(), "At most 3 on Monday");
        QVERIFY2(bench.verdict().contains("exact 117.000000"), qPrintable(bench.verdict()));
        bench.choose("Rule", "Weighted sum");
        QAbstractItemModel& weights = *bench.named<ui::ScoreTable>().model();
        weights.setData(weights.index(39, 0), "4");
        QVERIFY2(bench.verdict().contains("exact 114.000000"), qPrintable(bench.verdict()));
    }

    void aFiveByFiveTableNeedsNoScrolling() {
        Workbench bench;
        bench.window.resize(1280, 720);
        showExams(bench, 2, {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday"});
        bench.session().select({{0, 1}, {}});
        bench.key(Qt::Key_F);
        bench.paste(QString("-0.12345 ").repeated(25));
        bench.verdict();
        const auto& table = bench.named<ui::ScoreTable>();
        QTRY_COMPARE(table.horizontalScrollBar()->maximum(), 0);
        QTRY_COMPARE(table.verticalScrollBar()->maximum(), 0);
    }

    void theChosenRoundingAndFormHoldEverywhereAndAreSaved() {
        const Scratch scratch;
        const QString path = ui::toQt(scratch.path("choices.tightrope"));
        {
            Workbench bench;
            bench.press("Frustrated triangle");
            QVERIFY(bench.verdict().contains("rounded 0.182322"));
            chooseTab(bench.window, "Panels", "Rounding");
            bench.choose("Rounding scheme", "independent");
            QVERIFY2(bench.verdict().contains("= rounded 3.455686"), qPrintable(bench.verdict()));
            bench.session().edit("Form", [](ProjectModel& model) { model.form = "pairs"; });
            saveProject(bench.window, path);
        }
        Workbench bench;
        bench.window.openFile(path);
        QVERIFY(bench.verdict().contains("= rounded 3.455686"));
        QVERIFY(bench.page().exportable()->notes[1].text().contains("= rounded 3.455686"));
        const ui::GraphPicture picture = bench.canvas().picture();
        QCOMPARE(picture.scene.form(), ui::GraphScene::Form::Pairs);
        bench.click(picture.viewport
                        .toScreen(picture.scene.matrix()->cell(0, 1).center() * picture.scene.em())
                        .toPoint());
        QVERIFY(std::ranges::is_permutation(
            bench.graph().scope(bench.session().selection().factors.at(0)), std::array{0, 1}));
    }

    void whyShowsAnInequalityForRulesThatCross() {
        Workbench bench;
        openFromGallery(bench.window, "School timetable");
        QVERIFY(bench.verdict().startsWith("Not tight."));
        const int whole = bench.canvas().height();
        QVERIFY(whole > 0.7 * bench.window.height());
        bench.press("Why?");
        WAIT_FOR(bench.named<QTextBrowser>().toPlainText().contains("must add up to"));
        QVERIFY(bench.canvas().height() < whole);
        bench.press("Fold or unfold the panels");
        QTRY_COMPARE(bench.canvas().height(), whole);
    }

    void namesComeFromAFileAndAnLpKeepsThemWithTheTightening() {
        const Scratch scratch;
        const QString names = ui::toQt(scratch.path("names.txt"));
        const QString lp = ui::toQt(scratch.path("triangle.lp"));
        Workbench bench;
        bench.press("Frustrated triangle");
        bench.verdict();
        writeText(names, "Algebra\nBotany\nChemistry\n");
        answerFileDialog(names);
        choosePageAction(bench.window, "Load Names");
        WAIT_FOR(bench.graph().variableName(2) == "Chemistry");

        ui::exportModel(bench.session(), lp + "0.lp");
        bench.session().edit("Tighten", [](ProjectModel& model) {
            model.clusters = {{Cluster::Kind::Cycle, {0, 1, 2}}};
        });
        ui::exportModel(bench.session(), lp);
        WAIT_FOR(QFile::exists(lp) && QFile::exists(lp + "0.lp"));
        QVERIFY(readText(lp).contains("Botany"));
        QVERIFY(readText(lp).count('=') > readText(lp + "0.lp").count('='));
        QCOMPARE(bench.window.messages(), "");
    }

    void aNetworksVariableShowsItsTableGivenItsParents() {
        auto graph = std::make_shared<FactorGraph>();
        graph->addVariable(2, "rain");
        graph->addVariable(2, "wet");
        graph->addFactor({0}, {std::log(0.8), std::log(0.2)});
        graph->addFactor({0, 1}, {std::log(0.9), std::log(0.1), std::log(0.3), std::log(0.7)});
        Workbench bench;
        bench.window.addModel({.graph = graph});
        WAIT_FOR(bench.session().isLaidOut());
        bench.session().select({{1}, {}});
        auto& table = bench.named<ui::ScoreTable>();
        QCOMPARE(table.model()->index(1, 1).data(), "0.7");
        table.setCurrentIndex(table.model()->index(0, 1));
        table.edit(table.currentIndex());
        typeInto(*table.focusWidget(), "1\r");
        WAIT_FOR(bench.graph().scores(1)[1] == 0 && table.currentIndex().row() == 1);
    }

    void aGeneratedStereoPairStartsFromItsUsualSize() {
        Workbench bench;
        bench.key(Qt::Key_G, Qt::ControlModifier);
        bench.choose("Kind", "stereo");
        bench.press("Create");
        WAIT_FOR(bench.session().model().name == "stereo 32×32");
        QCOMPARE(bench.graph().maxStates(), 6);
    }

    void aTieBetweenIntegralAnswersIsMentioned() {
        Workbench bench;
        showExams(bench, 2);
        QVERIFY(!bench.named<QLabel>("verdictAdvice").text().contains("tie"));
        bench.key(Qt::Key_V);
        bench.verdict();
        QVERIFY(bench.named<QLabel>("verdictAdvice").text().contains("tie"));
    }

    void solvingGoesOnOutOfSight() {
        Workbench bench;
        bench.window.addModel(
            {.graph = std::make_shared<FactorGraph>(generateModel("grid", {.size = 12}).graph),
             .gridWidth = 12});
        const ui::ModelSession& session = bench.session();
        bench.window.showItem(0);
        QVERIFY(!session.currentAnswer());
        WAIT_FOR(session.currentAnswer() && session.currentAnswer()->finished);
    }

    void anExportGetsItsSuffixSaysWhenItIsDoneAndCanBeStopped() {
        const Scratch scratch;
        Workbench bench;
        showExams(bench, 2);
        const QString path = ui::toQt(scratch.path("exams.f5"));
        answerFileDialog(path);
        bench.key(Qt::Key_E, Qt::ControlModifier);
        bench.press("Export…");
        WAIT_FOR(bench.window.statusBar()->currentMessage() == "Wrote " + path + ".svg");
        QVERIFY(readText(path + ".svg").contains("Monday"));

        std::stop_source stop;
        ui::Exportable figure = *bench.page().exportable();
        figure.paint = [&stop](QPainter&) { stop.request_stop(); };
        QVERIFY(!ui::exportTo(figure, path + ".svg", {stop.get_token()}));
        QVERIFY(readText(path + ".svg").contains("Monday"));
    }
};

TIGHTROPE_TEST(RulePageTest)

} // namespace tightrope::test

#include "rule_page_test.moc"

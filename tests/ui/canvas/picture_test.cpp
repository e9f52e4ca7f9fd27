#include "tests/ui/canvas/picture_checks.h"
#include "tests/ui/driver.h"
#include "ui/views/canvas/arrangement.h"
#include "ui/views/canvas/graph_figure.h"
#include "ui/views/canvas/graph_painter.h"
#include "ui/views/canvas/legend.h"
#include "ui/views/canvas/lettering.h"
#include "ui/views/drawings/sentence_drawing.h"

#include <tightrope/model/editing/rules.h>
#include <tightrope/model/examples.h>

#include <QPainter>

#include <numeric>

namespace tightrope::test {

class PictureTest : public QObject {
    Q_OBJECT

    static void open(Workbench& bench, const FactorGraph& graph) {
        bench.window.addModel({.graph = std::make_shared<const FactorGraph>(graph)});
        bench.verdict();
        WAIT_FOR(bench.session().isLaidOut());
    }

private slots:
    void namesAreWholeAndNothingOverlaps() {
        std::vector<std::pair<FactorGraph, Layout>> models{{timetable(), Layout(9)}};
        for (const ModelExample& example : modelExamples()) {
            const PlacedModel made = example.make();
            models.emplace_back(made.model.graph, made.layout);
        }
        for (const auto& [graph, given] : models) {
            const int count = graph.variableCount();
            QCOMPARE(flawIn(sceneOf(graph, given, ui::GraphScene::Form::States)), "");
            QCOMPARE(flawIn(sceneOf(graph, given, ui::GraphScene::Form::Pairs)), "");
            for (const Layout& layout :
                 {given, forceLayout(graph), circleLayout(count), rowLayout(count, 3)}) {
                const auto scene = sceneOf(graph, layout, ui::GraphScene::Form::Graph);
                QCOMPARE(flawIn(scene), "");
                // Or every edit would move the variables.
                QVERIFY(*sceneOf(graph, *scene->layout())->layout() == *scene->layout());
            }
        }
    }

    void everyFactorOfASmallModelHasItsMark() {
        const FactorGraph graph = timetable();
        const auto scene = sceneOf(graph, automaticLayout(graph));
        const ui::Viewport viewport{scene->extent().center(), 100, scene->extent().size() * 110};
        QCOMPARE(std::ssize(ui::arrange({*scene, {}, {}, {}, viewport}).marks),
                 graph.factorCount());
    }

    void aSudokuIsABoardOfDigits() {
        const GeneratedModel sudoku = generateModel("sudoku");
        const auto scene = sceneOf(sudoku.graph, automaticLayout(sudoku.graph));
        QCOMPARE(scene->blocks().lines.size(), 18);
        QCOMPARE(scene->blocks().frames.size(), 9);
        const ui::Shading solved = ui::Shading::ofAssignment(sudoku.graph, sudoku.truth, {});
        const ui::Viewport viewport = ui::Viewport::fitting(*scene, {760, 540});
        QCOMPARE(ui::arrange({*scene, solved, {}, {}, viewport}).marks.size(), 27);
        const auto texts = textDrawnBy([&](QPainter& painter) {
            ui::paintGraph(painter, {*scene, solved, {}, {}, viewport}, ui::theme(),
                           ui::Medium::Export);
        });
        QCOMPARE(std::ranges::count(texts, "7", &DrawnText::text), 9);
    }

    void veryWideRulesAreNotDrawnAsStars() {
        FactorGraph graph = generateModel("grid", {.size = 6}).graph;
        std::vector<int> all(36);
        std::iota(all.begin(), all.end(), 0);
        addRule(graph, all, {"Parity"});
        const auto framed = sceneOf(graph, automaticLayout(graph));
        QCOMPARE(framed->lattice(), QSize(6, 6));
        QVERIFY(framed->blocks().frames.contains(graph.factorCount() - 1));
        for (int first = 0; first < 8; ++first) {
            addRule(graph, std::span(all).subspan(first, 28), {"Parity"});
        }
        QVERIFY(sceneOf(graph, automaticLayout(graph))->matrix() != nullptr);
    }

    void aCardListsTheStatesWithWeight() {
        FactorGraph graph;
        graph.addVariable(8);
        const auto scene = sceneOf(graph, Layout(1));
        const auto words = [&](const std::vector<double>& marginals) {
            QStringList all;
            for (const DrawnText& each :
                 textDrawnBy(ui::graphFigure({}, scene, {.marginals = marginals}).paint)) {
                all << each.text;
            }
            return all.mid(0, all.indexOf("x0")).join('|');
        };
        QCOMPARE(words({0, 0, 0.5, 0, 0, 0, 0, 0.5}), "2|0.50|7|0.50|6 more");
        QCOMPARE(words({0.1, 0.2, 0.2, 0.1, 0.2, 0.2, 0, 0}),
                 "1|0.20|2|0.20|4|0.20|5|0.20|4 more|0.20");
    }

    void statesOfOneNameShareAColourAndALegend() {
        FactorGraph graph;
        graph.setStateNames(graph.addVariable(2), {"low", "high"});
        graph.setStateNames(graph.addVariable(3), {"zero", "low", "high"});
        const auto scene = sceneOf(graph, rowLayout(2, 2));
        const ui::Shading shading = ui::Shading::ofAssignment(graph, std::array{0, 1}, {});
        const Selection selection;
        const ui::Spotlight spotlight;
        const ui::GraphPicture picture{*scene, shading, selection, spotlight, {{}, 30, {400, 300}}};
        const ui::Legend legend(picture, ui::theme(), 400, 1);
        QCOMPARE(legend.entries().size(), 3);
        QCOMPARE(legend.entries()[0].text, "low");
        QCOMPARE(legend.entries()[0].colours[0], ui::Inks(picture, ui::theme()).state(1, 1));
        QCOMPARE(ui::Legend(picture, ui::theme(), 110, 1).entries().back().text, "2 more");
    }

    void aSpotlightZoomsDimsAndEnds() {
        Workbench bench;
        open(bench, generateModel("tree", {.size = 200}).graph);
        const auto picture = [&] { return bench.canvas().picture(); };
        const double whole = picture().viewport.scale;
        const auto scope = bench.graph().scope(jointFactors(bench.graph())[0]);
        bench.session().setSpotlight({{scope[0], scope[1]}});
        QCOMPARE(picture().detail, ui::GraphPicture::Detail::Cards);
        QVERIFY(QRectF(bench.canvas().rect()).contains(picture().variableBox(scope[1])));
        QVERIFY(ui::arrange(picture()).nodes.size() > 2);
        QVERIFY(ui::captionOf(picture()).endsWith("2 of 200 variables in focus"));

        bench.session().setSpotlight({{scope[0], scope[1]}, true});
        QCOMPARE(ui::arrange(picture()).nodes.size(), 2);
        QCOMPARE(picture().within(bench.canvas().rect()).variables.size(), 2);
        QTest::keyClick(&bench.canvas(), Qt::Key_Escape);
        QVERIFY(bench.session().spotlight().variables.empty());
        QCOMPARE(picture().viewport.scale, whole);
    }

    void aDenseModelIsAMatrixThatCanBeClamped() {
        Workbench bench;
        open(bench, generateModel("clique", {.size = 14}).graph);
        QCOMPARE(bench.canvas().picture().detail, ui::GraphPicture::Detail::Matrix);
        bench.click(bench.stateOf(9, 1));
        QCOMPARE(bench.graph().clampedState(9), 1);
        choosePageAction(bench.window, "As a Graph");
        QVERIFY(bench.canvas().picture().detail != ui::GraphPicture::Detail::Matrix);
    }

    void aSentenceShowsItsWordsOverTheirTags() {
        FactorGraph graph;
        std::vector<double> marginals;
        for (int word = 0; word < 30; ++word) {
            graph.addVariable(2, std::to_string(word + 1) + " expression");
            graph.setStateNames(word, {"O", "B-creative-work"});
            marginals.insert(marginals.end(), {word == 1 ? 0.0 : 1.0, word == 1 ? 1.0 : 0.0});
        }
        const auto drawing = ui::sentenceDrawing(ui::taggedWords(graph, Assignment(30), marginals));
        const auto drawn = [&](const QRectF& area) {
            return textDrawnBy([&](QPainter& painter) {
                painter.setFont(ui::canvasFont(12));
                drawing(painter, area, ui::theme());
            });
        };
        const QRectF area(0, 0, 560, 400);
        const std::vector<DrawnText> texts = drawn(area);
        QCOMPARE(collisionIn(texts), "");
        QCOMPARE(std::ranges::count(texts, "expression", &DrawnText::text), 30);
        QVERIFY(
            std::ranges::all_of(texts, [&](const auto& each) { return area.contains(each.box); }));
        QCOMPARE(std::ranges::count_if(
                     texts, [](const auto& each) { return each.text.contains("B-creative-work"); }),
                 1);
        QVERIFY(drawn({0, 0, 300, 120})[0].text.contains("more word"));
    }
};

TIGHTROPE_TEST(PictureTest)

} // namespace tightrope::test

#include "picture_test.moc"

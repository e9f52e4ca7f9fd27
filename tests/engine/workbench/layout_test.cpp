#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/model/generators.h>
#include <tightrope/model/layout/boxes.h>
#include <tightrope/model/layout/network.h>

#include <numeric>

namespace tightrope::test {
namespace {

double apartOnPage(const Layout& layout, int first, int second) {
    return std::hypot(layout[first].x - layout[second].x, layout[first].y - layout[second].y);
}

FactorGraph numberedGrid(const std::vector<int>& numbers, int width) {
    FactorGraph graph;
    for (std::size_t variable = 0; variable < numbers.size(); ++variable) {
        graph.addVariable(2);
    }
    for (int cell = 0; cell < std::ssize(numbers); ++cell) {
        if (cell % width > 0) {
            graph.addFactor({numbers[cell - 1], numbers[cell]}, {1, 0, 0, 1});
        }
        if (cell >= width) {
            graph.addFactor({numbers[cell - width], numbers[cell]}, {1, 0, 0, 1});
        }
    }
    return graph;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT
private slots:
    void recognisesGridsHoweverNumbered() {
        std::vector<int> numbers(35);
        std::iota(numbers.begin(), numbers.end(), 0);
        FactorGraph wrapped = numberedGrid(numbers, 7);
        wrapped.addFactor({0, 6}, {1, 0, 0, 1});
        QVERIFY(recogniseGrid(wrapped) == rowLayout(35, 7));

        Random(1).shuffle(numbers);
        const FactorGraph shuffled = numberedGrid(numbers, 7);
        const auto layout = recogniseGrid(shuffled);
        QVERIFY(layout);
        for (int factor = 0; factor < shuffled.factorCount(); ++factor) {
            QCOMPARE(apartOnPage(*layout, shuffled.scope(factor)[0], shuffled.scope(factor)[1]),
                     1.0);
        }
        for (const char* kind : {"chain", "cycle", "tree", "clique", "random"}) {
            QVERIFY2(!recogniseGrid(generateModel(kind, {.size = 36}).graph), kind);
        }
    }

    void neighboursAreNearAndNothingOverlaps() {
        for (const auto& [kind, size] :
             {std::pair("tree", 60), std::pair("cycle", 30), std::pair("random", 120),
              std::pair("clique", 12), std::pair("chain", 1100), std::pair("chain", 1)}) {
            const FactorGraph graph =
                generateModel(kind, {.size = size, .field = 0, .degree = 1.5}).graph;
            const Layout layout = forceLayout(graph);
            QCOMPARE(std::ssize(layout), size);
            for (int second = 0; second < size; ++second) {
                for (int first = 0; first < second; ++first) {
                    QVERIFY2(apartOnPage(layout, first, second) > 0.6, kind);
                }
            }
            double length = 0;
            for (int factor = 0; factor < graph.factorCount(); ++factor) {
                length += apartOnPage(layout, graph.scope(factor)[0], graph.scope(factor)[1]);
            }
            QVERIFY2(length <= 2.0 * graph.factorCount(), kind);
        }
        QVERIFY(automaticLayout({}).empty());
    }

    void spreadBoxesNeverOverlap() {
        Random random(5);
        for (const double room : {0.0, 3.0, 30.0}) {
            Layout layout;
            std::vector<Point> sizes;
            for (int box = 0; box < 150; ++box) {
                layout.push_back({room * random.uniform(0, 1), room * random.uniform(0, 1)});
                sizes.push_back({random.uniform(0.5, 3), random.uniform(0.5, 1)});
            }
            const Layout spread = spreadApart(layout, sizes);
            for (int second = 0; second < 150; ++second) {
                for (int first = 0; first < second; ++first) {
                    QVERIFY(!Box({spread[first], sizes[first]})
                                 .overlaps({spread[second], sizes[second]}));
                }
            }
            QVERIFY(spreadApart(spread, sizes) == spread);
        }
    }

    void aBayesianNetworkIsRecognisedAndLayered() {
        const auto withParents = [](const std::vector<int>& parents, double chance) {
            FactorGraph graph;
            for (std::size_t variable = 0; variable < parents.size(); ++variable) {
                graph.addVariable(2);
            }
            const double yes = std::log(chance);
            const double no = std::log(0.2);
            for (int child = 0; child < std::ssize(parents); ++child) {
                parents[child] < 0 ? graph.addFactor({child}, {yes, no})
                                   : graph.addFactor({parents[child], child}, {yes, no, no, yes});
            }
            return graph;
        };
        QVERIFY(!isBayesianNetwork(withParents({1, 2, 0}, 0.8)));
        QVERIFY(!isBayesianNetwork(withParents({-1, 0, 1}, 0.9)));
        QVERIFY(!isBayesianNetwork(withParents({-1, 0, 1}, 0.5)));
        FactorGraph childFirst;
        childFirst.addVariable(2);
        childFirst.addVariable(2);
        childFirst.addFactor({1}, {std::log(0.5), std::log(0.5)});
        childFirst.addFactor({0, 1}, {std::log(0.9), std::log(0.7), std::log(0.1), std::log(0.3)});
        QCOMPARE(networkChildren(childFirst), (std::vector{1, 0}));
        const std::vector parents{5, 6, 5, 6, -1, 4, 4};
        const FactorGraph tree = withParents(parents, 0.8);
        QVERIFY(isBayesianNetwork(tree));
        const Layout layout = automaticLayout(tree);
        for (const int first : {0, 1, 2, 3}) {
            QVERIFY(layout[parents[first]].y < layout[first].y);
            const int cousin = first ^ 1;
            QCOMPARE(layout[first].x < layout[cousin].x,
                     layout[parents[first]].x < layout[parents[cousin]].x);
        }
    }

    void aStoppedLayoutStillPlacesEveryVariable() {
        const Layout layout =
            forceLayout(generateModel("random", {.size = 200}).graph, RunControl().within(0));
        QCOMPARE(layout.size(), 200);
        QVERIFY(std::ranges::all_of(layout, [](Point at) { return std::isfinite(at.x + at.y); }));
    }
};

TIGHTROPE_TEST(LayoutTest)

} // namespace tightrope::test

#include "layout_test.moc"

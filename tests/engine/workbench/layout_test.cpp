#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/model/generators.h>
#include <tightrope/model/layout/layout.h>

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

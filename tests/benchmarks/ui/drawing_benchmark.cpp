#include "tests/benchmarks/benchmark.h"
#include "ui/views/canvas/graph_view.h"

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/generators.h>

#include <QApplication>
#include <QGraphicsItem>
#include <QGraphicsView>
#include <QKeyEvent>

#include <fmt/format.h>

namespace tightrope::bench {
namespace {

constexpr QSize canvasSize(1280, 720);

std::string perFrame(double seconds) {
    return fmt::format("{:.2f} ms", 1000 * seconds);
}

/// The plain way: an ellipse item for each variable and a line item for each edge.
void fillWithItems(QGraphicsScene& scene, const FactorGraph& graph, const Layout& layout) {
    for (const int factor : jointFactors(graph)) {
        const Point from = layout[graph.scope(factor)[0]];
        const Point to = layout[graph.scope(factor)[1]];
        scene.addLine(from.x, from.y, to.x, to.y, QPen(Qt::gray, 0));
    }
    for (const Point& at : layout) {
        scene.addEllipse(at.x - 0.29, at.y - 0.29, 0.58, 0.58, QPen(Qt::black, 0), Qt::darkYellow);
    }
}

/// The mean processor time of a frame, over a pan to and fro or a zoom in and out.
double frameSeconds(const std::function<void(int direction)>& frame, int frames, int repeats = 5) {
    const auto all = [&] {
        for (int step = 0; step < frames; ++step) {
            frame(2 * step < frames ? 1 : -1);
        }
    };
    return cpuSeconds(all, repeats) / frames;
}

void measureDrawing(const Settings& /*settings*/) {
    constexpr int side = 317;
    constexpr double zoomStep = 1.02;
    const auto graph = std::make_shared<const FactorGraph>(
        generateModel("grid", {.size = side, .field = 1.8}).graph);
    const Layout layout = rowLayout(graph->variableCount(), side);
    ui::GraphView ours;
    ours.resize(canvasSize);
    ours.setModel(graph, layout);
    ours.setMarginals(solveRelaxed(compile(*graph)).marginals, "Relaxed");
    QGraphicsScene scene;
    fillWithItems(scene, *graph, layout);
    QGraphicsView items(&scene);
    items.setRenderHint(QPainter::Antialiasing);
    items.resize(canvasSize);
    ours.show();
    items.show();
    QApplication::processEvents();

    const auto pan = [&](int direction) {
        QKeyEvent key(QEvent::KeyPress, direction > 0 ? Qt::Key_Right : Qt::Key_Left, {});
        QApplication::sendEvent(&ours, &key);
        ours.repaint();
    };
    const auto zoom = [&](int direction) {
        ours.zoomBy(std::pow(zoomStep, direction));
        ours.repaint();
    };
    const auto zoomItems = [&](int direction) {
        items.scale(std::pow(zoomStep, direction), std::pow(zoomStep, direction));
        items.viewport()->repaint();
    };
    std::vector<std::vector<std::string>> rows{{"100,489 variables", "Pan", "Zoom",
                                                "Frames a second", "Scene items", "Times as fast",
                                                "First zoom"}};
    for (const auto& [name, scale] :
         {std::pair("all in view", ours.picture().viewport.scale), std::pair("large cells", 20.0),
          std::pair("smallest discs", 30.0), std::pair("named discs", 62.0),
          std::pair("smallest cards", 92.0)}) {
        ours.zoomBy(scale / ours.picture().viewport.scale);
        items.setTransform(QTransform::fromScale(scale, scale));
        items.centerOn(side / 2.0, side / 2.0);
        const double first = frameSeconds(zoom, 20, 1); // Before any shape is cached.
        const double panning = frameSeconds(pan, 20);
        const double zooming = frameSeconds(zoom, 20);
        const double plain = frameSeconds(zoomItems, 2);
        const double slower = std::max(panning, zooming);
        rows.push_back({name, perFrame(panning), perFrame(zooming),
                        fmt::format("{:.0f}", 1 / slower), perFrame(plain),
                        fmt::format("{:.1f}", plain / slower), perFrame(first)});
    }
    printTable(rows);
}

const bool drawingRegistered = registerSuite("drawing", measureDrawing);

} // namespace
} // namespace tightrope::bench

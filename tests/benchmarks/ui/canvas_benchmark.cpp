#include "tests/benchmarks/benchmark.h"
#include "ui/pages/model/model_page.h"
#include "ui/shell/main_window.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_editor.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/explore/replay.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QApplication>
#include <QGraphicsItem>
#include <QGraphicsView>
#include <QSlider>
#include <QStandardPaths>
#include <QTabWidget>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::bench {
namespace {

constexpr QSize canvasSize(1280, 720);

std::string inMilliseconds(double seconds) {
    return fmt::format("{:.1f} ms", 1000 * seconds);
}

void spinUntil(const std::function<bool()>& done) {
    QTimer heartbeat;
    heartbeat.start(1);
    while (!done()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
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

void measureDrawing() {
    const auto graph = std::make_shared<const FactorGraph>(
        generateModel("grid", {.size = 100, .field = 1.8}).graph);
    const Layout layout = rowLayout(graph->variableCount(), 100);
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

    std::vector<std::vector<std::string>> rows{
        {"100 x 100 grid", "Canvas", "Scene items", "Ratio", "After a zoom"}};
    for (const auto& [name, scale] :
         {std::pair("all in view", ours.picture().viewport.scale),
          std::pair("smallest discs", 28.5), std::pair("labelled discs", 53.0),
          std::pair("cards", 97.0)}) {
        ours.zoomBy(scale / ours.picture().viewport.scale);
        items.setTransform(QTransform::fromScale(scale, scale));
        items.centerOn(49.5, 49.5);
        const double canvas = cpuSeconds([&] { ours.repaint(); }, 20);
        const double plain = cpuSeconds([&] { items.viewport()->repaint(); }, 20);
        // Any new scale makes the canvas draw its stamps again.
        const double zoomed = cpuSeconds(
            [&] {
                ours.zoomBy(1.0001);
                ours.repaint();
            },
            20);
        rows.push_back({name, inMilliseconds(canvas), inMilliseconds(plain),
                        fmt::format("{:.1f}", plain / canvas), inMilliseconds(zoomed)});
    }
    printTable(rows);
}

void measureSlider() {
    std::vector<std::vector<std::string>> rows{
        {"Slider to painted marginals", "Median", "Slowest", "Median in frames at 60 Hz"}};
    for (const int states : {2, 3}) {
        ui::MainWindow window;
        window.show();
        window.addModel({.name = "grid",
                         .graph = std::make_shared<const FactorGraph>(
                             generateModel("grid", {.states = states}).graph),
                         .gridWidth = 10});
        auto& page = *qobject_cast<ui::ModelPage*>(window.currentPage());
        QSlider* slider = nullptr;
        for (QSlider* each : page.findChildren<QSlider*>()) {
            slider = each->accessibleName() == "First scale slider" ? each : slider;
        }
        auto* panels = page.findChild<QTabWidget*>();
        for (int index = 0; !slider->isVisible(); ++index) {
            panels->setCurrentIndex(index);
        }
        spinUntil([&] { return slider->value() == 100; });
        std::vector<double> delays;
        for (int ticks = 20; ticks < 200; ticks += 3) {
            const Stopwatch clock;
            slider->setValue(ticks);
            spinUntil([&] { return page.session().currentAnswer() != nullptr; });
            QApplication::processEvents(); // Paints.
            delays.push_back(clock.seconds());
        }
        std::ranges::sort(delays);
        const double median = delays[delays.size() / 2];
        rows.push_back({fmt::format("10 x 10 spin glass, {} states", states),
                        inMilliseconds(median), inMilliseconds(delays.back()),
                        fmt::format("{:.1f}", 60 * median)});
    }
    printTable(rows);
}

/// Opens a file, lets it solve for a while, and then stops it.
std::vector<std::string> measureOpening(const std::filesystem::path& file) {
    ui::MainWindow window;
    window.show();
    QApplication::processEvents();
    Stopwatch sinceBeat;
    double longest = 0;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout,
                     [&] { longest = std::max(longest, std::exchange(sinceBeat, {}).seconds()); });
    pulse.start(1);
    const Stopwatch clock;
    window.openFile(ui::fromPath(file));
    const auto page = [&] { return qobject_cast<ui::ModelPage*>(window.currentPage()); };
    spinUntil([&] {
        return page() != nullptr ? page()->session().currentAnswer() != nullptr
                                 : !window.messages().isEmpty();
    });
    if (page() == nullptr) {
        return {file.filename().string(), window.messages().toStdString()};
    }
    const double shown = clock.seconds();
    ui::JobRunner& solving = page()->session().solveJob();
    spinUntil([&] { return !solving.busy() || clock.seconds() > shown + 1; });
    const bool stopped = solving.busy();
    const Stopwatch stopping;
    solving.stop();
    spinUntil([&] { return !solving.busy(); });
    return {file.filename().string(), inMilliseconds(shown), inMilliseconds(longest),
            stopped ? inMilliseconds(stopping.seconds()) : "had finished"};
}

/// An edit copies the model's tables on the GUI thread, so that it can be undone.
void measureEditing() {
    std::vector<std::vector<std::string>> rows{{"Editing", "Clamp stalls for", "Undo stalls for"}};
    for (const auto& [size, states] : {std::pair(100, 4), std::pair(250, 8)}) {
        ui::MainWindow window;
        window.show();
        window.addModel({.graph = std::make_shared<const FactorGraph>(
                             generateModel("grid", {.size = size, .states = states}).graph),
                         .gridWidth = size});
        ui::ModelSession& session = qobject_cast<ui::ModelPage*>(window.currentPage())->session();
        const auto stall = [](const auto& work) {
            QApplication::processEvents();
            const Stopwatch clock;
            work();
            return inMilliseconds(clock.seconds());
        };
        rows.push_back({fmt::format("{0} x {0} grid, {1} states", size, states), stall([&] {
                            session.editGraph("Clamp",
                                              [](FactorGraph& graph) { graph.clamp(0, 0); });
                        }),
                        stall([&] { window.document().undoStack().undo(); })});
    }
    printTable(rows);
}

void measureReplay() {
    const Replay replay = recordReplay(compile(generateModel("grid", {.size = 40}).graph), {"glpk"},
                                       RunControl().within(5));
    std::size_t bytes = 0;
    for (const ReplayFrame& frame : replay.frames) {
        bytes += sizeof(frame) + frame.marginals.size() * sizeof(float);
    }
    printTable({{"Replay", "Steps", "Frames kept", "Memory"},
                {"40 x 40 spin glass by simplex", std::to_string(replay.frames.back().step),
                 std::to_string(replay.frames.size()),
                 fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20))}});
}

void measureCanvas(const Settings& settings) {
    QStandardPaths::setTestModeEnabled(true); // Keeps out of the user's recent files.
    measureDrawing();
    measureSlider();
    const QTemporaryDir folder;
    std::vector files{ui::toPath(folder.filePath("generated-80x80.uai"))};
    writeModel(files[0], generateModel("grid", {.size = 80}).graph);
    for (const char* name : {"1cb6.LG.gz", "grid80x80.f2.uai.gz"}) {
        if (!settings.models.empty() && std::filesystem::exists(settings.models / name)) {
            files.push_back(settings.models / name);
        }
    }
    std::vector<std::vector<std::string>> rows{
        {"Opening", "Marginals shown after", "Longest stall", "Stop takes"}};
    for (const auto& file : files) {
        rows.push_back(measureOpening(file));
    }
    printTable(rows);
    measureReplay();
    measureEditing();
}

const bool canvasRegistered = registerSuite("canvas", measureCanvas);

} // namespace
} // namespace tightrope::bench

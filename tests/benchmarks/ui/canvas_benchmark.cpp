#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"
#include "ui/pages/model/model_page.h"
#include "ui/pages/model/panels/panel_tabs.h"
#include "ui/shell/main_window.h"
#include "ui/support/labels.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/explore/replay.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QApplication>
#include <QProcess>
#include <QSlider>
#include <QStandardPaths>
#include <QTabWidget>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include <sys/resource.h>

namespace tightrope::bench {
namespace {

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
        QWidget* panel = static_cast<ui::PanelTabs*>(page.findChild<QTabWidget*>())
                             ->showPanel(ui::ActionId::SweepPanel);
        QSlider* slider = nullptr;
        for (QSlider* each : panel->findChildren<QSlider*>()) {
            slider = each->accessibleName() == "First scale slider" ? each : slider;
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

double processorSeconds(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The most processor time that the window's thread spends without returning to its event loop.
class StallMeter {
public:
    StallMeter() {
        QObject::connect(&pulse_, &QTimer::timeout, [this] { beat(); });
        pulse_.start(1);
    }

    /// Since the last call, and including whatever is waiting to be painted.
    std::string take() {
        QApplication::processEvents();
        beat();
        return inMilliseconds(std::exchange(longest_, 0));
    }

private:
    void beat() {
        const double now = processorSeconds(CLOCK_THREAD_CPUTIME_ID);
        longest_ = std::max(longest_, now - std::exchange(lastBeat_, now));
    }

    QTimer pulse_;
    double lastBeat_ = processorSeconds(CLOCK_THREAD_CPUTIME_ID);
    double longest_ = 0;
};

/// Where neither reaches a verdict, the window and the command line both stop after this long.
constexpr int openingLimit = 30;

double commandLineSeconds(const std::filesystem::path& file) {
    const auto spent = [] {
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    };
    const double before = spent();
    QProcess process;
    process.start(ui::fromPath(test::builtFile("bin/tightrope")),
                  {"solve", ui::fromPath(file), QString("--time-limit=%1").arg(openingLimit)});
    process.waitForFinished(-1);
    return spent() - before;
}

/// Opens a file until its picture and its verdict are painted, then clamps a variable and exports.
std::vector<std::string> measureOpening(const std::filesystem::path& file, const QString& figure) {
    const double solving = commandLineSeconds(file);
    ui::MainWindow window;
    window.show();
    QApplication::processEvents();
    StallMeter stalls;
    const Stopwatch clock;
    const double start = processorSeconds(CLOCK_PROCESS_CPUTIME_ID);
    window.openFile(ui::fromPath(file));
    const auto page = [&] { return qobject_cast<ui::ModelPage*>(window.currentPage()); };
    spinUntil([&] { return page() != nullptr || !window.messages().isEmpty(); });
    if (page() == nullptr) {
        return {file.filename().string(), window.messages().toStdString()};
    }
    ui::ModelSession& session = page()->session();
    const auto hasVerdict = [&] {
        const auto answer = session.currentAnswer();
        return answer && (answer->finished || answer->analysis.tight.has_value());
    };
    spinUntil([&] { return session.currentAnswer() || clock.seconds() > openingLimit; });
    const bool answered = session.currentAnswer() != nullptr;
    const double answering = processorSeconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    spinUntil([&] { return hasVerdict() || clock.seconds() > openingLimit; });
    const std::string openingStall = stalls.take();
    const double opening = processorSeconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    const bool judged = hasVerdict();
    session.solveJob().stop();
    spinUntil([&] { return !session.solveJob().busy(); });
    stalls.take();

    ui::JobRunner exporting;
    exporting.start(
        {},
        [item = *page()->exportable(), figure](const ui::JobContext&) { exportTo(item, figure); },
        [] {});
    spinUntil([&] { return !exporting.busy(); });
    const std::string exportingStall = stalls.take();
    session.editGraph("Clamp", [](FactorGraph& graph) { graph.clamp(0, 0); });
    return {file.filename().string(),
            inMilliseconds(solving),
            answered ? inMilliseconds(answering) : "stopped",
            judged ? inMilliseconds(opening) : "stopped",
            judged ? fmt::format("{:.2f}", opening / (1.5 * solving + 0.3)) : "",
            openingStall,
            exportingStall,
            stalls.take()};
}

/// An edit copies the model's tables on the GUI thread, so that it can be undone.
void measureEditing() {
    std::vector<std::vector<std::string>> rows{{"Editing", "Clamp stalls for", "Undo stalls for"}};
    for (const auto& [size, states] : {std::pair(100, 4), std::pair(317, 2), std::pair(250, 8)}) {
        ui::MainWindow window;
        window.show();
        window.addModel({.graph = std::make_shared<const FactorGraph>(
                             generateModel("grid", {.size = size, .states = states}).graph),
                         .gridWidth = size});
        ui::ModelSession& session = qobject_cast<ui::ModelPage*>(window.currentPage())->session();
        StallMeter stalls;
        stalls.take();
        session.editGraph("Clamp", [](FactorGraph& graph) { graph.clamp(0, 0); });
        const std::string clamping = stalls.take();
        window.document().undoStack().undo();
        rows.push_back(
            {fmt::format("{0} x {0} grid, {1} states", size, states), clamping, stalls.take()});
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

/// A generated grid of this size, and then the models that the settings name.
std::vector<std::filesystem::path> filesToOpen(const Settings& settings,
                                               const QTemporaryDir& folder, int size) {
    std::vector files{ui::toPath(folder.filePath(QString("generated-%1x%1.uai").arg(size)))};
    writeModel(files[0], generateModel("grid", {.size = size}).graph);
    if (!settings.models.empty()) {
        std::ranges::copy_if(std::filesystem::directory_iterator(settings.models),
                             std::back_inserter(files), [](const std::filesystem::path& file) {
                                 const Format* format = formatByExtension(file);
                                 return format != nullptr && format->readModel != nullptr;
                             });
        std::sort(files.begin() + 1, files.end());
    }
    return files;
}

void measureCanvas(const Settings& settings) {
    QStandardPaths::setTestModeEnabled(true); // Keeps out of the user's recent files.
    measureSlider();
    const QTemporaryDir folder;
    std::vector<std::vector<std::string>> rows{
        {"Opening", "tightrope solve", "First answer", "Picture and verdict",
         "Share of 1.5 x solve + 0.3 s", "Stall, opening", "Stall, exporting", "Stall, editing"}};
    for (const auto& file : filesToOpen(settings, folder, 80)) {
        rows.push_back(measureOpening(file, folder.filePath("figure.svg")));
    }
    printTable(rows);
    measureReplay();
    measureEditing();
}

/// Gives the window's jobs some time, and then stops them and waits for what they have found.
void finishJobs(double seconds) {
    const Stopwatch clock;
    QApplication::processEvents();
    spinUntil([&] {
        for (ui::JobRunner* job : ui::JobRunner::running()) {
            if (clock.seconds() > seconds) {
                job->stop();
            }
        }
        return ui::JobRunner::running().empty();
    });
}

/// Moves the middle variable from its best state, and then opens each panel of questions.
std::vector<std::string> measureQuestionsOn(const std::filesystem::path& file) {
    constexpr double secondsToAnswer = 5;
    ui::MainWindow window;
    window.show();
    window.openFile(ui::fromPath(file));
    finishJobs(openingLimit);
    auto* page = qobject_cast<ui::ModelPage*>(window.currentPage());
    const ui::SharedAnswer before = page != nullptr ? page->session().currentAnswer() : nullptr;
    if (!before || before->exact().empty()) {
        return {file.filename().string(), "no assignment", "", "", "", "", "", ""};
    }
    ui::ModelSession& session = page->session();
    const int variable = session.graph().variableCount() / 2;
    StallMeter stalls;
    const double start = processorSeconds(CLOCK_PROCESS_CPUTIME_ID);
    session.editGraph("Forbid", [&](FactorGraph& graph) {
        graph.setAllowed(variable, before->exact()[variable], false);
    });
    spinUntil([&] { return session.currentAnswer() && session.currentAnswer()->isConclusive(); });
    const double first = processorSeconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    spinUntil([&] { return !session.isSolving(); });
    std::vector row{file.filename().string(), inMilliseconds(first),
                    inMilliseconds(processorSeconds(CLOCK_PROCESS_CPUTIME_ID) - start),
                    stalls.take()};
    using enum ui::ActionId;
    for (const ui::ActionId panel : {WhatIfPanel, RulesPanel, WhyNotPanel, HowLikelyPanel}) {
        static_cast<ui::PanelTabs*>(page->findChild<QTabWidget*>())->showPanel(panel);
        finishJobs(secondsToAnswer);
        row.push_back(stalls.take());
    }
    return row;
}

void measureAsking(const Settings& settings) {
    QStandardPaths::setTestModeEnabled(true);
    const QTemporaryDir folder;
    std::vector<std::vector<std::string>> rows{{"After an edit", "First exact answer",
                                                "Final answer", "Stall, editing", "What if",
                                                "Rules", "Why not", "How likely"}};
    for (const auto& file : filesToOpen(settings, folder, 30)) {
        rows.push_back(measureQuestionsOn(file));
    }
    printTable(rows);
}

const bool canvasRegistered = registerSuite("canvas", measureCanvas);
const bool askingRegistered = registerSuite("asking", measureAsking);

} // namespace
} // namespace tightrope::bench

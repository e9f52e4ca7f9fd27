#include "tests/benchmarks/benchmark.h"
#include "ui/document/trainings.h"
#include "ui/shell/main_window.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/train.h>

#include <QEventLoop>
#include <QStandardPaths>

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace tightrope::bench {
namespace {

struct WatchedRun {
    double seconds = 0;
    double windowSeconds = 0; ///< Processor time of the GUI thread.
    double longestStall = 0;
    double longestWork = 0; ///< The same in processor time, to which other programs add nothing.
    double secondsToPause = 0;
};

double threadSeconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// Trains with the run's page on show, to the end or until `pauseAfter` seconds have passed.
WatchedRun trainInWindow(const ProjectDataset& dataset, const RunSpec& spec,
                         std::optional<double> pauseAfter) {
    ui::MainWindow window;
    window.show();
    ui::Trainings& trainings = window.trainings();
    const ItemId run = trainings.addRun(window.document().add("Add", dataset), spec);
    window.showItem(run);
    QEventLoop loop;
    loop.processEvents();

    WatchedRun watched;
    const Stopwatch clock;
    Stopwatch sinceBeat;
    double workAtBeat = threadSeconds();
    std::optional<Stopwatch> pausing;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, [&] {
        watched.longestStall =
            std::max(watched.longestStall, std::exchange(sinceBeat, {}).seconds());
        const double earlier = std::exchange(workAtBeat, threadSeconds());
        watched.longestWork = std::max(watched.longestWork, workAtBeat - earlier);
        if (!trainings.isActive(run)) {
            loop.quit();
        } else if (!pausing && pauseAfter && clock.seconds() > *pauseAfter) {
            pausing.emplace();
            trainings.pause(run);
        }
    });
    pulse.start(5);
    const double before = threadSeconds();
    trainings.start(run);
    loop.exec();
    watched.windowSeconds = threadSeconds() - before;
    watched.seconds = clock.seconds();
    watched.secondsToPause = pausing ? pausing->seconds() : 0;
    return watched;
}

void measureRunPage(const Settings& /*settings*/) {
    QStandardPaths::setTestModeEnabled(true);
    const ProjectDataset dataset{.name = "generated", .synthetic = "multi-label:14:103"};
    const RunSpec spec{.lambda = 0.01, .gap = 0, .passes = 60, .examples = 1500};
    std::vector<std::vector<std::string>> rows{
        {"Repetition", "Without the window", "With live charts", "Ratio", "Window's processor time",
         "Longest stall", "In processor time", "Pause takes"}};
    for (int repetition = 1; repetition <= 3; ++repetition) {
        const Stopwatch clock;
        train({.spec = spec}, loadRunData(dataset, spec));
        const double alone = clock.seconds();
        const WatchedRun whole = trainInWindow(dataset, spec, {});
        const WatchedRun paused = trainInWindow(dataset, spec, alone * repetition / 6);
        rows.push_back({std::to_string(repetition), fmt::format("{:.2f} s", alone),
                        fmt::format("{:.2f} s", whole.seconds),
                        fmt::format("{:.2f}", whole.seconds / alone),
                        fmt::format("{:.2f} s", whole.windowSeconds),
                        fmt::format("{:.0f} ms", 1000 * whole.longestStall),
                        fmt::format("{:.0f} ms", 1000 * whole.longestWork),
                        fmt::format("{:.0f} ms", 1000 * paused.secondsToPause)});
    }
    printTable(rows);
}

const bool runPageRegistered = registerSuite("run-page", measureRunPage);

} // namespace
} // namespace tightrope::bench

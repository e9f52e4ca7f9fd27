#include "tests/benchmarks/benchmark.h"
#include "ui/shell/main_window.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/io/data_files.h>
#include <tightrope/structured/synthetic.h>

#include <QEventLoop>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

namespace tightrope::bench {
namespace {

double residentMegabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Until no job has run for a few looks in a row, since one job's result often starts the next.
void waitUntilIdle() {
    QEventLoop loop;
    QTimer pulse;
    int idleLooks = 0;
    QObject::connect(&pulse, &QTimer::timeout, [&] {
        idleLooks = ui::JobRunner::running().empty() ? idleLooks + 1 : 0;
        if (idleLooks == 4) {
            loop.quit();
        }
    });
    pulse.start(50);
    loop.exec();
}

/// Scene if the folder of datasets has it, and otherwise generated data of its shape.
ImportedData sceneOrAlike(const Settings& settings, const std::filesystem::path& scratch) {
    if (const auto train = settings.datasets / "scene-train.arff.gz"; exists(train)) {
        return importData(train, settings.datasets / "scene-test.arff.gz");
    }
    const RunData data = generateData("multi-label:6:294", {.examples = 1200});
    writeDataset(scratch / "generated.arff", *data.train);
    writeDataset(scratch / "test.arff", *data.test);
    return importData(scratch / "generated.arff", scratch / "test.arff");
}

void measureOpenRuns(const Settings& settings) {
    constexpr int runCount = 20;
    QStandardPaths::setTestModeEnabled(true);
    const QTemporaryDir folder;
    const std::filesystem::path scratch = ui::toPath(folder.path());
    std::string name;
    {
        const ImportedData imported = sceneOrAlike(settings, scratch);
        name = imported.entry.name;
        Project project;
        const ItemId dataset = project.add(imported.entry);
        for (std::uint64_t seed = 0; seed < runCount; ++seed) {
            const RunSpec spec{.lambda = 0.1, .passes = 3, .seed = seed};
            project.add(ProjectRun{
                .name = std::to_string(seed),
                .dataset = dataset,
                .record = std::make_shared<RunRecord>(train({.spec = spec}, imported.data))});
        }
        ProjectStore(scratch / "runs.tightrope").save(project);
    }
    malloc_trim(0); // Or the window would fill what training freed, at no visible cost.

    ui::MainWindow window;
    window.show();
    window.openFile(ui::fromPath(scratch / "runs.tightrope"));
    waitUntilIdle();
    std::vector<double> megabytes;
    for (const ProjectRun& run : window.document().project().runs) {
        // These tabs draw the charts, encode the data and solve every held-out example.
        for (const ui::RunTab tab : {ui::RunTab::Curves, ui::RunTab::Examples}) {
            window.showRun(run.id, tab);
            waitUntilIdle();
        }
        megabytes.push_back(residentMegabytes());
    }
    const double most = std::ranges::max(megabytes);
    printTable({{"Data", "One run opened", "Most while opening twenty", "More", "Ratio"},
                {name, fmt::format("{:.0f} MB", megabytes[0]), fmt::format("{:.0f} MB", most),
                 fmt::format("{:.0f} MB", most - megabytes[0]),
                 fmt::format("{:.2f}", most / megabytes[0])}});
}

const bool openRunsRegistered = registerSuite("open-runs", measureOpenRuns);

} // namespace
} // namespace tightrope::bench

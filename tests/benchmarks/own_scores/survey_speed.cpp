#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <tightrope/core/error.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QProcess>
#include <QTemporaryDir>

#include <fmt/format.h>

namespace tightrope::bench {
namespace {

/// Fills a new folder with binary grids of this side, and returns its path.
std::string folderOfGrids(const QTemporaryDir& parent, int count, int side, Coupling coupling) {
    const auto folder =
        std::filesystem::path(parent.path().toStdString()) / fmt::format("{}-of-{}", count, side);
    create_directory(folder);
    for (std::uint64_t seed = 0; std::cmp_less(seed, count); ++seed) {
        writeModel(folder / fmt::format("{}.uai", seed),
                   generateModel("grid", {.size = side, .coupling = coupling, .seed = seed}).graph);
    }
    return folder;
}

/// Seconds by the clock. In the script, $0 is the program and $1 the folder.
double shellSeconds(const char* script, const std::string& folder) {
    QProcess shell;
    shell.setStandardOutputFile(QProcess::nullDevice());
    const Stopwatch stopwatch;
    shell.start("sh", {"-ec", script, test::builtFile("bin/tightrope").c_str(), folder.c_str()});
    if (!shell.waitForFinished(-1) || shell.exitCode() != 0) {
        throw Error(fmt::format("this failed: {}", script), Error::Kind::Failure);
    }
    return stopwatch.seconds();
}

void measureSurveySpeed(const Settings& settings) {
    const QTemporaryDir parent;
    const std::string folder = settings.models.empty()
                                   ? folderOfGrids(parent, 1000, 5, Coupling::Mixed)
                                   : settings.models.string();
    const double loop = shellSeconds(R"(for m in "$1"/*; do "$0" solve "$m" --json; done)", folder);
    double one = std::numeric_limits<double>::infinity();
    double two = one;
    for (int repeat = 0; repeat < 7; ++repeat) {
        one = std::min(one, shellSeconds(R"("$0" survey "$1" --json --threads 1)", folder));
        two = std::min(two, shellSeconds(R"("$0" survey "$1" --json --threads 2)", folder));
    }
    const auto row = [&](const char* work, double seconds) {
        return std::vector<std::string>{work, fmt::format("{:.3f}", seconds),
                                        fmt::format("{:.1f}", loop / seconds),
                                        fmt::format("{:.2f}", one / seconds)};
    };
    printTable({{"By the clock", "seconds", "against the loop", "against one thread"},
                row("a shell loop over solve", loop),
                row("survey, one thread", one),
                row("survey, two threads", two)});
}

void measureSurveyMemory(const Settings& /*settings*/) {
    const QTemporaryDir parent;
    std::vector<std::vector<std::string>> rows{{"Grids", "side", "processor seconds", "peak MiB"}};
    for (const auto& [count, side] :
         {std::pair(1, 100), {10, 100}, {100, 100}, {100, 5}, {1000, 5}, {10'000, 5}}) {
        const std::string folder = folderOfGrids(parent, count, side, Coupling::Attractive);
        const CommandCost cost = measureCommand({"survey", folder, "--json", "--threads", "1"});
        rows.push_back({std::to_string(count), std::to_string(side),
                        fmt::format("{:.2f}", cost.seconds),
                        fmt::format("{:.0f}", cost.peakMebibytes)});
    }
    printTable(rows);
}

const bool surveysRegistered = registerSuite("survey", measureSurveySpeed) &&
                               registerSuite("survey-memory", measureSurveyMemory);

} // namespace
} // namespace tightrope::bench

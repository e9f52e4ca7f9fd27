#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/random.h>
#include <tightrope/io/text/output_file.h>

#include <QTemporaryDir>

#include <fmt/format.h>

namespace tightrope::bench {
namespace {

/// About 48 kB of tagged sentences, in which a few words are common and most are rare.
std::string smallTaggedText() {
    Random random(1);
    std::string text;
    for (int word = 1; text.size() < 48'000; ++word) {
        const int rank = random.below(1 + random.below(4000));
        const std::string tag = rank % 10 == 0 ? fmt::format("B-{}", rank / 10 % 12) : "O";
        text +=
            fmt::format("w{:x} {}\n{}", rank * 40'503 % 65'536, tag, word % 20 == 0 ? "\n" : "");
    }
    return text;
}

void measureProjects(const Settings& /*settings*/) {
    const QTemporaryDir folder;
    const std::string data = folder.filePath("words.conll").toStdString();
    writeFile(data, smallTaggedText());
    std::vector<std::vector<std::string>> rows{
        {"Tagging runs", "project, MiB", "peak MiB of predict", "against one run"}};
    double alone = 0;
    for (const int runs : {1, 100}) {
        const std::string project = fmt::format("{}.{}.tightrope", data, runs);
        measureCommand(
            {"run", project, "--data", data, "--set", "passes=3", "--seeds", std::to_string(runs)});
        const double peak = measureCommand({"predict", project, data, "--run", "3"}).peakMebibytes;
        alone = runs == 1 ? peak : alone;
        const auto bytes = static_cast<double>(std::filesystem::file_size(project));
        rows.push_back({std::to_string(runs), fmt::format("{:.2f}", bytes / (1 << 20)),
                        fmt::format("{:.0f}", peak), fmt::format("{:.2f}", peak / alone)});
    }
    printTable(rows);
}

const bool projectsRegistered = registerSuite("projects", measureProjects);

} // namespace
} // namespace tightrope::bench

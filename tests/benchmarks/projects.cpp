#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/io/text/output_file.h>

#include <QTemporaryDir>

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tightrope::bench {
namespace {

/// Runs the command line, and gives the most memory that it held.
double peakMebibytesOf(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), test::builtFile("bin/tightrope"));
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](auto& word) { return word.data(); });
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int status = posix_spawn(&child, pointers[0], &quiet, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&quiet);
    rusage usage{};
    if (status != 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
        throw Error("tightrope " + arguments[1] + " failed", Error::Kind::Failure);
    }
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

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
        peakMebibytesOf(
            {"run", project, "--data", data, "--set", "passes=3", "--seeds", std::to_string(runs)});
        const double peak = peakMebibytesOf({"predict", project, data, "--run", "3"});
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

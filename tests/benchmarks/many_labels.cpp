#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/random.h>
#include <tightrope/core/stopwatch.h>

#include <QTemporaryDir>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace tightrope::bench {
namespace {

/// Sentences of 15 words. A tag has five likely successors, and four words in five betray theirs.
std::string writeChains(const QTemporaryDir& folder, int tags) {
    const std::string path = folder.filePath(QString::number(tags) + ".conll").toStdString();
    std::ofstream file(path);
    Random random(0);
    for (int sentence = 0; sentence < 300; ++sentence) {
        for (int word = 0, tag = random.below(tags); word < 15; ++word) {
            file << (random.chance(0.8) ? fmt::format("w{}x{}", tag, random.below(3))
                                        : fmt::format("u{}", random.below(200)))
                 << "\tT" << tag << '\n';
            tag = (7 * tag + 1 + random.below(5)) % tags;
        }
        file << '\n';
    }
    return path;
}

void manyLabels(const Settings& settings) {
    std::vector<std::vector<std::string>> rows{{"tightrope train", "Status", "Passes",
                                                "Processor, s", "Clock, s", "Peak MiB",
                                                "Times the row above"}};
    double previous = 0;
    const auto measure = [&](const std::string& name, std::vector<std::string> arguments,
                             bool compared = false) {
        arguments.insert(arguments.begin(), {"train", "--json"});
        const Stopwatch clock;
        const CommandCost cost = measureCommand(arguments);
        const auto run = nlohmann::json::parse(cost.output);
        rows.push_back({name, run.at("status"),
                        fmt::format("{:.0f}", run.at("passes").get<double>()),
                        fmt::format("{:.2f}", cost.seconds), fmt::format("{:.2f}", clock.seconds()),
                        fmt::format("{:.0f}", cost.peakMebibytes),
                        compared ? fmt::format("{:.1f}", cost.seconds / previous) : ""});
        previous = cost.seconds;
    };
    const auto file = [&](const std::string& name) { return (settings.datasets / name).string(); };
    const QTemporaryDir folder;
    if (std::filesystem::exists(file("bibtex-train.arff.gz"))) {
        std::vector<std::string> bibtex{file("bibtex-train.arff.gz"), "--test",
                                        file("bibtex-test.arff.gz"), "--threads=2"};
        measure("bibtex, two threads", bibtex);
        bibtex.insert(bibtex.end(), {"--out", folder.filePath("bibtex.tightrope").toStdString()});
        measure("the same, saved with its curves", bibtex);
    }
    for (const std::string name : {"emotions", "yeast"}) {
        for (const std::string inference : {"relaxed", "tightened"}) {
            if (const auto data = file(name + "-train.arff.gz"); std::filesystem::exists(data)) {
                measure(fmt::format("{}, {}", name, inference),
                        {data, "--inference", inference, "--threads=1"}, inference != "relaxed");
            }
        }
    }
    for (const int tags : {300, 500}) {
        measure(fmt::format("a chain of {} tags", tags), {writeChains(folder, tags), "--threads=1"},
                tags != 300);
    }
    for (const std::string trainer : {"proximal", "bcfw"}) {
        measure("200 joined labels, " + trainer,
                {"synthetic:multi-label:200:103", "--examples=100", "--trainer", trainer,
                 "--threads=1"},
                trainer != "proximal");
    }
    printTable(rows);
}

const bool manyLabelsRegistered = registerSuite("many-labels", manyLabels);

} // namespace
} // namespace tightrope::bench

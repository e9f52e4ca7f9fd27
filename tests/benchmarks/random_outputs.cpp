#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/reproduce.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/train.h>

#include <fmt/format.h>

#include <numbers>

namespace tightrope::bench {
namespace {

void slidesAndScaling(const Settings& /*settings*/) {
    const Stopwatch stopwatch;
    std::vector<TableRow> table;
    const double processor = cpuSeconds([&] { table = reproduceRandomOutputs(); });
    fmt::print("\nThe whole table took {:.1f} s, and {:.1f} s of processor time.\n",
               stopwatch.seconds(), processor);
    std::vector<std::vector<std::string>> rows{
        {"Space", "Training time, random over all", "Published"}};
    for (std::size_t row = 0; row < table.size(); row += 3) {
        rows.push_back({table[row].space,
                        fmt::format("{:.2f}", *table[row + 1].trainSeconds.mean /
                                                  *table[row].trainSeconds.mean),
                        fmt::format("{:.2f}", table[row + 1].publishedTimeRatio)});
    }
    printTable(rows);

    rows = {{"Nodes", "Trees", "Proposals", "Max-random, ms an example", "Max-all, ms an example"}};
    for (const ScalingPoint& point : measureTreeScaling()) {
        rows.push_back(
            {std::to_string(point.nodes),
             fmt::format("10^{:.1f}", point.logOutputs / std::numbers::ln10),
             std::to_string(point.proposals), fmt::format("{:.3g}", 1000 * point.maxRandomSeconds),
             point.maxAllSeconds ? fmt::format("{:.3g}", 1000 * *point.maxAllSeconds) : "refused"});
    }
    printTable(rows);
}

void parsing(const Settings& settings) {
    const auto file = settings.datasets / "wo_wtb-ud-train.conllu.gz";
    if (!exists(file)) {
        fmt::print("\nSkipped: it needs the Wolof treebank in the folder given by --datasets.\n");
        return;
    }
    const RunData data = importData(file, settings.datasets / "wo_wtb-ud-test.conllu.gz").data;
    std::vector<std::vector<std::string>> rows{{"Trainer", "Parts", "Objective", "Attachment",
                                                "Baseline", "Training, s", "With measuring, s"}};
    for (const char* trainer : {"max-all", "max-random"}) {
        for (const char* loss : {"product", "additive"}) {
            const Stopwatch stopwatch;
            const RunRecord record =
                train({{.structure = "parse", .trainer = trainer, .loss = loss}}, data, {},
                      {.curves = false});
            const Figures& last = record.checkpoints.back().figures;
            rows.push_back({trainer, record.spec.parts, objectiveName(record.spec),
                            fmt::format("{:.1f}%", 100 * last.at("test.accuracy")),
                            fmt::format("{:.1f}%", 100 * record.facts.at("baseline_attachment")),
                            fmt::format("{:.1f}", last.at("seconds")),
                            fmt::format("{:.1f}", stopwatch.seconds())});
        }
    }
    printTable(rows);
}

const bool randomOutputsRegistered =
    registerSuite("random-outputs", slidesAndScaling) && registerSuite("parsing", parsing);

} // namespace
} // namespace tightrope::bench

#include "tests/benchmarks/benchmark.h"
#include "tests/benchmarks/inference/entrants.h"

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/generators.h>

#include <QTemporaryDir>
#include <fmt/format.h>

#include <cmath>

namespace tightrope::bench {
namespace {

Timing timeRelaxed(const Problem& problem, const char* solver, double limit) {
    RelaxedResult result;
    const double seconds = cpuSeconds(
        [&] { result = solveRelaxed(problem, {solver}, RunControl{.threads = 1}.within(limit)); },
        5);
    return {seconds, result.status != Status::Stopped, result.value};
}

void raceHighs(const std::vector<Entrant>& entrants, const std::filesystem::path& scratch) {
    constexpr double limit = 20;
    constexpr double substantial = 0.1;
    std::vector<std::vector<std::string>> rows{{"Model", "auto, s", "HiGHS, s", "HiGHS / auto"}};
    std::vector<double> ratios;
    for (const Entrant& entrant : entrants) {
        const FactorGraph graph = entrant.read();
        const Timing own = timeRelaxed(compile(graph), "auto", limit);
        const auto highs = timeHighs(compile(graph, Sharing::Never), scratch, limit);
        const bool differs = own.finished && highs && highs->value &&
                             std::abs(*highs->value - *own.value) >
                                 relaxedTolerance * std::max(1.0, std::abs(*own.value));
        rows.push_back({entrant.name + (differs ? " (OPTIMA DIFFER)" : ""), timeCell(own),
                        timeCell(highs), ratioCell(highs, own)});
        if (highs && highs->seconds >= substantial && (own.finished || highs->finished)) {
            ratios.push_back(highs->seconds / own.seconds);
        }
    }
    printTable(rows);
    printMean("HiGHS / auto, where HiGHS needs 0.1 s or more and a time-out counts as its time",
              ratios);
}

void raceRelaxations(const Settings& settings) {
    const QTemporaryDir folder;
    const std::filesystem::path scratch = folder.path().toStdString();
    raceHighs(entrantsIn(settings.models, scratch), scratch);
}

/// In these grids, a fractional island grows with the grid.
void measureLargeIslands(const Settings& /*settings*/) {
    constexpr double limit = 120;
    std::vector<std::vector<std::string>> rows{{"3-label Potts grid", "Relaxed, s", "Ratio"}};
    std::optional<Timing> smallest;
    for (const int side : {95, 300}) {
        const Timing timing = timeRelaxed(
            compile(generateModel("grid", {.size = side, .states = 3, .coupling = Coupling::Potts})
                        .graph),
            "auto", limit);
        smallest = smallest.value_or(timing);
        rows.push_back(
            {fmt::format("{0}x{0}", side), timeCell(timing), ratioCell(timing, *smallest)});
    }
    printTable(rows);
}

const bool relaxedRacesRegistered =
    registerSuite("relaxed", raceRelaxations) && registerSuite("islands", measureLargeIslands);

} // namespace
} // namespace tightrope::bench

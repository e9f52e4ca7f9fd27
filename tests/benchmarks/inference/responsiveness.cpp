#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/random.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/model/generators.h>

#include <fmt/format.h>

#include <array>
#include <fstream>

#include <malloc.h>

namespace tightrope::bench {
namespace {

const RunControl oneThread{.threads = 1};

/// Each trial gives one edge of the grid a new coupling, and solves both afresh and warm.
void timeWarmStarts(const Settings& /*settings*/) {
    std::vector<std::vector<std::string>> rows{
        {"30x30 grid", "cold, ms", "warm, ms", "cold / warm"}};
    const std::array<std::pair<const char*, GeneratorOptions>, 3> grids{
        {{"spin glass", {.size = 30}},
         {"3-label Potts", {.size = 30, .states = 3, .coupling = Coupling::Potts}},
         {"4-label Potts", {.size = 30, .states = 4, .coupling = Coupling::Potts}}}};
    for (const auto& [name, options] : grids) {
        Problem problem = compile(generateModel("grid", options).graph);
        const auto solver = makeRelaxedSolver(problem.coordinates);
        WarmStart warmStart;
        solver->solve(problem, oneThread, {&warmStart, {}});
        Random random(1);
        constexpr int trials = 100;
        double cold = 0;
        double warm = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const int offset =
                problem.coordinates->scopeOffset(random.below(problem.coordinates->scopeCount()));
            const double agreeing = random.uniform(-1, 1);
            for (int state = 0; state < options.states; ++state) {
                problem.scores[offset + state * (options.states + 1)] = agreeing;
            }
            warm += cpuSeconds([&] { solver->solve(problem, oneThread, {&warmStart, {}}); });
            cold += cpuSeconds([&] { solveRelaxed(problem, {}, oneThread); });
        }
        rows.push_back({name, fmt::format("{:.3g}", 1e3 * cold / trials),
                        fmt::format("{:.3g}", 1e3 * warm / trials),
                        fmt::format("{:.1f}", cold / warm)});
    }
    printTable(rows);
}

double statusMebibytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(key)) {
            return std::stod(line.substr(key.size())) / 1024;
        }
    }
    return 0;
}

void timeLargeGrids(const Settings& /*settings*/) {
    std::vector<std::vector<std::string>> rows{{"Binary denoising", "status", "seconds", "peak MiB",
                                                "microseconds a pixel", "bytes a pixel"}};
    for (const int side : {316, 1000}) {
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << 5; // Resets the peak to the present use.
        const double before = statusMebibytes("VmRSS:");
        const FactorGraph graph = generateModel("denoising", {.size = side}).graph;
        Status status = Status::Stopped;
        const double seconds =
            cpuSeconds([&] { status = analyse(compile(graph), {}, oneThread).exact->status; });
        const double peak = statusMebibytes("VmHWM:") - before;
        rows.push_back({fmt::format("{0}x{0}", side), toString(status),
                        fmt::format("{:.3g}", seconds), fmt::format("{:.0f}", peak),
                        fmt::format("{:.2f}", 1e6 * seconds / side / side),
                        fmt::format("{:.0f}", peak * (1 << 20) / side / side)});
    }
    printTable(rows);
}

/// Each solver gets a model that keeps it busy, and deadlines that fall in its different stages.
void timeStopping(const Settings& /*settings*/) {
    std::vector<std::vector<std::string>> rows{{"Solver", "Model", "worst overrun, ms"}};
    const auto measure = [&](const char* solver, const char* kind, const GeneratorOptions& options,
                             const auto& solve) {
        const Problem problem = compile(generateModel(kind, options).graph);
        double worst = 0;
        for (const double limit : {0.0, 0.03, 0.1, 0.25, 0.5, 1.0}) {
            const Stopwatch stopwatch;
            solve(problem, solver, oneThread.within(limit));
            worst = std::max(worst, stopwatch.seconds() - limit);
        }
        rows.push_back({solver,
                        fmt::format("{} of size {}, {} states", kind, options.size, options.states),
                        fmt::format("{:.0f}", 1e3 * worst)});
    };
    const auto relaxed = [](const Problem& problem, const char* solver, const RunControl& control) {
        solveRelaxed(problem, {solver}, control);
    };
    const auto exact = [](const Problem& problem, const char* solver, const RunControl& control) {
        solveExact(problem, {solver}, control);
    };
    measure("forest", "chain", {.size = 100'000, .states = 10}, relaxed);
    measure("max-flow", "grid", {.size = 1000}, relaxed);
    measure("dual-ascent", "grid", {.size = 100, .states = 3}, relaxed);
    measure("glpk", "grid", {.size = 60, .states = 4}, relaxed);
    measure("search", "grid", {.size = 100, .field = 0.1}, exact);
    measure("elimination", "grid", {.size = 22}, exact);
    measure("branch-and-cut", "grid", {.size = 20}, exact);
    measure("enumeration", "clique", {.size = 24}, exact);
    measure("tightening", "grid", {.size = 60},
            [](const Problem& problem, const char*, const RunControl& control) {
                tightenFully(problem, {}, control);
            });
    printTable(rows);
}

const bool responsivenessRegistered = registerSuite("warm", timeWarmStarts) &&
                                      registerSuite("large", timeLargeGrids) &&
                                      registerSuite("stopping", timeStopping);

} // namespace
} // namespace tightrope::bench

#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/questions/findings.h>
#include <tightrope/inference/questions/what_if.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope::bench {
namespace {

const RunControl singleThread{.threads = 1};

std::vector<std::string> ratioRow(const std::string& name, double base, double seconds) {
    return {name, fmt::format("{:.2f}", 1000 * base), fmt::format("{:.2f}", 1000 * seconds),
            fmt::format("{:.2f}", seconds / base)};
}

/// The mean over enough calls to outlast the clock's tick.
double secondsPerCall(const std::function<void()>& work) {
    const int calls = std::clamp(static_cast<int>(0.05 / (cpuSeconds(work) + 1e-6)), 1, 1000);
    const auto repeated = [&] {
        for (int call = 0; call < calls; ++call) {
            work();
        }
    };
    return cpuSeconds(repeated, 3) / calls;
}

std::optional<FactorGraph> publicModel(const Settings& settings, const std::string& name) {
    const std::filesystem::path path = settings.models / name;
    if (settings.models.empty() || !exists(path)) {
        fmt::print("{} is skipped, since it is not in the folder of models.\n", name);
        return std::nullopt;
    }
    FactorGraph graph = readModel(path).graph;
    if (const auto evidence = evidenceBeside(path)) {
        readEvidence(*evidence, graph);
    }
    return graph;
}

void measurePosteriors(const Settings& settings) {
    std::vector<std::vector<std::string>> rows{
        {"Model", "One elimination, ms", "All posteriors, ms", "Ratio"}};
    for (const char* name : {"alarm.bif", "child.bif", "water.uai.gz", "pedigree1.uai.gz"}) {
        if (const std::optional<FactorGraph> graph = publicModel(settings, name)) {
            const Problem problem = compile(*graph);
            const auto eliminate = [&] {
                solveExact(problem, {.solver = "elimination"}, singleThread);
            };
            const auto sum = [&] {
                if (findProbabilities(*graph, problem, {}, singleThread).status !=
                    ProbabilityStatus::Exact) {
                    throw Error("the probabilities are not exact");
                }
            };
            rows.push_back(ratioRow(name, secondsPerCall(eliminate), secondsPerCall(sum)));
        }
    }
    printTable(rows);
}

/// It observes more of a best assignment, and then a state that nothing rules out but them.
FactorGraph withWrongClue(FactorGraph graph, int rightClues, Random random) {
    const Assignment best = solveExact(compile(graph), {}, singleThread).assignment;
    for (int clue = 0; clue < rightClues; ++clue) {
        const int variable = random.below(graph.variableCount());
        graph.clamp(variable, best[variable]);
    }
    while (true) {
        FactorGraph wrong = graph;
        const int variable = random.below(graph.variableCount());
        const int state = random.below(graph.states(variable));
        wrong.clamp(variable, state);
        if (!graph.isAllowed(variable, state) ||
            solveExact(compile(wrong), {}, singleThread).status != Status::Infeasible) {
            continue;
        }
        // A clash with one neighbour would be too easy.
        const Conflict conflict = findConflict(wrong, singleThread).value();
        if (conflict.factors.size() > 2) {
            return wrong;
        }
    }
}

void measureConflicts(const Settings& settings) {
    std::vector<std::vector<std::string>> rows{
        {"Model, members of its conflict", "One solve, ms", "Conflict, ms", "Ratio"}};
    const auto measure = [&](const std::string& name, const FactorGraph& graph, int rightClues) {
        const double solving = secondsPerCall([&] { analyse(compile(graph), {}, singleThread); });
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
            const FactorGraph wrong = withWrongClue(graph, rightClues, Random(seed));
            Conflict conflict;
            const double seconds =
                secondsPerCall([&] { conflict = findConflict(wrong, singleThread).value(); });
            rows.push_back(ratioRow(fmt::format("{}, {}{}", name,
                                                conflict.factors.size() + conflict.evidence.size(),
                                                conflict.isMinimal ? "" : " (not minimal)"),
                                    solving, seconds));
        }
    };
    measure("sudoku", generateModel("sudoku", {.size = 9}).graph, 0);
    if (const std::optional<FactorGraph> graph = publicModel(settings, "pedigree1.uai.gz")) {
        measure("pedigree1", *graph, 60);
    }
    printTable(rows);
}

/// The mean times, warm and afresh, of solving again after a clamp that moves one variable.
std::pair<double, double> whatIfSeconds(const FactorGraph& graph, const Assignment& best,
                                        const WhatIfStart& start, const AnalysisOptions& options) {
    constexpr int clamps = 10;
    Random random(1);
    double warm = 0;
    double afresh = 0;
    for (int clamp = 0; clamp < clamps; ++clamp) {
        FactorGraph changed = graph;
        const int variable = random.below(graph.variableCount());
        changed.clamp(variable, (best[variable] + 1) % graph.states(variable));
        const Problem later = compile(changed);
        std::array<Analysis, 2> answers;
        warm += cpuSeconds([&] { answers[0] = whatIf(later, options, start, singleThread); });
        afresh += cpuSeconds([&] { answers[1] = analyse(later, options, singleThread); });
        if (std::abs(answers[0].exact->value - answers[1].exact->value) > 1e-6) {
            throw Error("a warm answer differs from a fresh one");
        }
    }
    return {warm / clamps, afresh / clamps};
}

void measureWhatIfs(const Settings& /*settings*/) {
    std::vector<std::vector<std::string>> rows{{"30x30 grid", "Warm, ms", "Afresh, ms",
                                                "Times faster", "With the distance's range",
                                                "Preparing, ms"}};
    const std::vector<std::pair<std::string, GeneratorOptions>> grids{
        {"spin glass", {.size = 30}},
        {"spin glass, strength 2", {.size = 30, .strength = 2}},
        {"Potts, 4 states", {.size = 30, .states = 4, .coupling = Coupling::Potts}},
        {"attractive", {.size = 30, .coupling = Coupling::Attractive}}};
    for (const auto& [name, recipe] : grids) {
        const FactorGraph graph = generateModel("grid", recipe).graph;
        const Problem problem = compile(graph);
        const Analysis analysis = analyse(problem, {}, singleThread);
        std::shared_ptr<const WhatIfStart> start;
        const double preparing =
            cpuSeconds([&] { start = prepareWhatIf(problem, {}, analysis, singleThread); });
        const Assignment& best = analysis.exact->assignment;
        const auto [warm, afresh] = whatIfSeconds(graph, best, *start, {.boundDistance = false});
        const auto [warmWithRange, afreshWithRange] = whatIfSeconds(graph, best, *start, {});
        rows.push_back(ratioRow(name, warm, afresh));
        rows.back().push_back(fmt::format("{:.2f}", afreshWithRange / warmWithRange));
        rows.back().push_back(fmt::format("{:.0f}", 1000 * preparing));
    }
    printTable(rows);
}

const bool posteriorsRegistered = registerSuite("posteriors", measurePosteriors);
const bool conflictsRegistered = registerSuite("conflicts", measureConflicts);
const bool whatIfsRegistered = registerSuite("what-if", measureWhatIfs);

} // namespace
} // namespace tightrope::bench

#include "tests/benchmarks/benchmark.h"

#include <tightrope/inference/persistency/persistency.h>
#include <tightrope/inference/proving/prover.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QTemporaryDir>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>
#include <thread>

namespace tightrope::bench {
namespace {

constexpr double secondsToSolve = 10;
constexpr double secondsToProve = 30;

/// The processor time of work that is stopped once it has had `limit` seconds of that.
double cpuSecondsWithin(double limit, const std::function<void(const RunControl&)>& work) {
    const std::stop_source stop;
    const std::jthread watch(
        [&stop, end = std::clock() + limit * CLOCKS_PER_SEC](const std::stop_token& done) {
            while (!done.stop_requested() && static_cast<double>(std::clock()) < end) {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
            stop.request_stop();
        });
    return cpuSeconds([&] { work({.stop = stop.get_token(), .threads = 1}); });
}

/// A model, solved as `solve` does it.
struct SolvedModel {
    std::string name;
    FactorGraph graph;
    Problem problem;
    WarmStart warm;
    Analysis analysis;
    double reading = 0;
    double solving = 0;
};

void forEachSolvedModel(const Settings& settings,
                        const std::function<void(const SolvedModel&)>& visit) {
    const auto enter = [&](const std::string& name, const std::function<FactorGraph()>& read) {
        SolvedModel model{name};
        model.reading = cpuSeconds([&] { model.graph = read(); });
        model.solving = cpuSecondsWithin(secondsToSolve, [&](const RunControl& control) {
            model.problem = compile(model.graph);
            model.analysis =
                analyse(model.problem, {}, control, {.relaxed = {.warm = &model.warm}});
        });
        if (model.analysis.exact->status == Status::Stopped) {
            fmt::print("{} is not solved in {} s.\n", name, secondsToSolve);
        } else {
            visit(model);
        }
    };
    if (settings.models.empty()) {
        for (const int states : {2, 4}) {
            enter(fmt::format("{}-label grid 15x15", states),
                  [&] { return generateModel("grid", {.size = 15, .states = states}).graph; });
        }
        return;
    }
    for (const std::filesystem::path& path : std::set<std::filesystem::path>(
             std::filesystem::directory_iterator(settings.models), {})) {
        if (is_regular_file(path) && kindOfFile(path) == FileKind::Model) {
            enter(path.filename().string(), [&] {
                FactorGraph graph = readModel(path).graph;
                if (const auto evidence = evidenceBeside(path)) {
                    readEvidence(*evidence, graph);
                }
                return graph;
            });
        }
    }
}

std::string secondsCell(double seconds, bool isFinished = true) {
    return fmt::format("{}{:.3g}", isFinished ? "" : "over ", seconds);
}

void measureProofs(const Settings& settings) {
    const QTemporaryDir scratch;
    const std::filesystem::path file = scratch.filePath("proof").toStdString();
    std::vector<std::vector<std::string>> rows{
        {"Model", "Reading, s", "Solving, s", "Proving, s", "Checking, s", "Proof, MB"}};
    double startUp = -forbidden;
    for (int repeat = 0; repeat < 5; ++repeat) {
        startUp = std::min(startUp, measureCommand({"--version"}).seconds);
    }
    int proven = 0;
    std::array<double, 2> provingLogs{}; // As whole commands, and the work alone.
    std::array<double, 2> checkingLogs{};
    forEachSolvedModel(settings, [&](const SolvedModel& model) {
        WrittenProof written;
        const double proving = cpuSecondsWithin(
            secondsToProve - model.reading - model.solving, [&](const RunControl& control) {
                written = writeProof(model.graph, model.problem, model.analysis, model.warm, file,
                                     control);
            });
        ProofVerdict verdict;
        const double checking = cpuSeconds([&] { verdict = checkProof(model.graph, file); });
        const bool isProven = verdict.isOptimal || verdict.isInfeasible();
        rows.push_back({model.name, secondsCell(model.reading), secondsCell(model.solving),
                        secondsCell(proving, isProven), secondsCell(checking),
                        fmt::format("{:.2f}", 1e-6 * static_cast<double>(written.bytes))});
        proven += isProven ? 1 : 0;
        for (int way = 0; way < 2 && isProven; ++way) {
            const double reading = way == 0 ? startUp + model.reading : 0;
            provingLogs[way] +=
                std::log((reading + model.solving + proving) / (reading + model.solving));
            checkingLogs[way] += std::log((reading + checking) / (reading + model.solving));
        }
    });
    printTable(rows);
    fmt::print("\n{} of {} solved models have a proof that checks within {} s.\n", proven,
               rows.size() - 1, secondsToProve);
    for (const auto& [what, logs] :
         {std::pair("Solving with a proof", provingLogs), std::pair("Checking", checkingLogs)}) {
        fmt::print("{} / solving, in geometric mean: {:.2f} as commands, {:.2f} without starting "
                   "and reading.\n",
                   what, std::exp(logs[0] / proven), std::exp(logs[1] / proven));
    }
}

void measurePersistency(const Settings& settings) {
    std::vector<std::vector<std::string>> rows{
        {"Model", "Exact solve, s", "Persistency, s", "Settled", "Tied", "Open"}};
    std::vector<double> ratios;
    forEachSolvedModel(settings, [&](const SolvedModel& model) {
        Analysis exactOnly;
        const double solving = cpuSecondsWithin(secondsToProve, [&](const RunControl& control) {
            exactOnly = analyse(model.problem, {.relax = false}, control);
        });
        Persistency found;
        const double seconds = cpuSecondsWithin(secondsToProve, [&](const RunControl& control) {
            found = findPersistency(model.problem, exactOnly, control);
        });
        const bool isComplete = found.status != Status::Stopped;
        rows.push_back({model.name, secondsCell(solving), secondsCell(seconds, isComplete),
                        std::to_string(found.count(Trust::Settled)),
                        std::to_string(found.count(Trust::Tied)),
                        std::to_string(found.count(Trust::Open))});
        ratios.push_back(isComplete ? (solving + seconds) / solving : -forbidden);
    });
    printTable(rows);
    std::ranges::sort(ratios);
    if (!ratios.empty()) {
        fmt::print("\nThe exact solve with persistency / without: {:.1f} in the median, {:.1f} at "
                   "worst.\n",
                   ratios[ratios.size() / 2], ratios.back());
    }
}

const bool proofsRegistered =
    registerSuite("proofs", measureProofs) && registerSuite("persistency", measurePersistency);

} // namespace
} // namespace tightrope::bench

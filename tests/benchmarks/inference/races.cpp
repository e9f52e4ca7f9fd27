#include "tests/benchmarks/benchmark.h"
#include "tests/benchmarks/inference/peers.h"

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QTemporaryDir>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tightrope::bench {
namespace {

struct Entrant {
    std::string name;
    ModelFiles files; ///< In a format that toulbar2 reads too.
    Problem problem;
};

void forEachEntrant(const Settings& settings, const std::filesystem::path& scratch,
                    const std::function<void(const Entrant&)>& visit) {
    const auto enterCopy = [&](const std::string& name, const FactorGraph& graph,
                               const char* file) {
        writeModel(scratch / file, graph);
        visit({name, {scratch / file, {}}, compile(graph)});
    };
    for (const int side : {30, 50, 100}) {
        enterCopy(fmt::format("spin glass {0}x{0}", side),
                  generateModel("grid", {.size = side}).graph, "generated.LG");
        enterCopy(
            fmt::format("4-label Potts {0}x{0}", side),
            generateModel("grid", {.size = side, .states = 4, .coupling = Coupling::Potts}).graph,
            "generated.LG");
    }
    if (settings.models.empty()) {
        return;
    }
    for (const std::filesystem::path& path : std::set<std::filesystem::path>(
             std::filesystem::directory_iterator(settings.models), {})) {
        if (!std::filesystem::is_regular_file(path) || kindOfFile(path) != FileKind::Model) {
            continue;
        }
        LoadedModel loaded = readModel(path);
        std::filesystem::path evidence =
            path.extension() == ".gz" ? path.parent_path() / path.stem() : path;
        const bool isUai = evidence.extension() == ".uai" || evidence.extension() == ".LG";
        evidence += ".evid";
        if (!std::filesystem::exists(evidence)) {
            evidence.clear();
        } else {
            readEvidence(evidence, loaded.graph);
        }
        if (isUai) {
            visit({plainName(path), {path, evidence}, compile(loaded.graph)});
        } else {
            enterCopy(path.filename().string(), loaded.graph, "converted.uai");
        }
    }
}

std::string timeCell(const std::optional<Timing>& timing) {
    return timing ? fmt::format("{}{:.3g}", timing->finished ? "" : "over ", timing->seconds)
                  : "not installed";
}

/// A peer that ran out of time makes its ratio a lower bound, and we an upper one.
std::string ratioCell(const std::optional<Timing>& peer, const Timing& own) {
    if (!peer || (!peer->finished && !own.finished)) {
        return "-";
    }
    const double ratio = peer->seconds / own.seconds;
    return fmt::format("{}{:.{}f}", !peer->finished ? "over " : (own.finished ? "" : "under "),
                       ratio, ratio < 10 ? 1 : 0);
}

void printMean(const char* what, const std::vector<double>& ratios) {
    double logarithms = 0;
    for (const double ratio : ratios) {
        logarithms += std::log(ratio);
    }
    if (!ratios.empty()) {
        fmt::print("\n{}: {:.1f} in geometric mean over {} models, {:.2f} at worst.\n", what,
                   std::exp(logarithms / static_cast<double>(ratios.size())), ratios.size(),
                   std::ranges::min(ratios));
    }
}

Timing timeRelaxed(const Problem& problem, const char* solver, double limit) {
    RelaxedResult result;
    const double seconds = cpuSeconds(
        [&] { result = solveRelaxed(problem, {solver}, RunControl{.threads = 1}.within(limit)); },
        5);
    return {seconds, result.status != Status::Stopped, result.value};
}

void raceRelaxations(const Settings& settings) {
    constexpr double highsLimit = 60;
    constexpr double glpkLimit = 5;
    constexpr double substantial = 0.1;
    const QTemporaryDir scratch;
    std::vector<std::vector<std::string>> rows{
        {"Model", "auto, s", "GLPK, s", "HiGHS, s", "GLPK / auto", "HiGHS / auto"}};
    std::vector<double> all;
    std::vector<double> binary;
    forEachEntrant(settings, scratch.path().toStdString(), [&](const Entrant& entrant) {
        const Problem& problem = entrant.problem;
        const Timing own = timeRelaxed(problem, "auto", highsLimit);
        const Timing glpk = timeRelaxed(problem, "glpk", glpkLimit);
        const auto highs = timeHighs(problem, scratch.path().toStdString(), highsLimit);
        const bool differs = highs && highs->value &&
                             std::abs(*highs->value - *own.value) >
                                 relaxedTolerance * std::max(1.0, std::abs(*own.value));
        rows.push_back({entrant.name + (differs ? " (OPTIMA DIFFER)" : ""), timeCell(own),
                        timeCell(glpk), timeCell(highs), ratioCell(glpk, own),
                        ratioCell(highs, own)});
        if (highs && highs->seconds >= substantial) {
            all.push_back(highs->seconds / own.seconds);
            if (problem.coordinates->isBinary() && problem.coordinates->isPairwise()) {
                binary.push_back(all.back());
            }
        }
    });
    printTable(rows);
    printMean("HiGHS / auto, where HiGHS needs 0.1 s or more", all);
    printMean("The binary pairwise ones among them", binary);
}

void raceExactSearch(const Settings& settings) {
    constexpr double limit = 20;
    const QTemporaryDir scratch;
    std::vector<std::vector<std::string>> rows{
        {"Model", "tightrope, s", "toulbar2, s", "toulbar2 / tightrope"}};
    std::vector<double> ratios;
    std::vector<double> bothFinished;
    forEachEntrant(settings, scratch.path().toStdString(), [&](const Entrant& entrant) {
        const Timing own = timeOwnProcess(entrant.files, limit);
        const auto peer = timeToulbar2(entrant.files, limit);
        rows.push_back({entrant.name, timeCell(own), timeCell(peer), ratioCell(peer, own)});
        if (peer && (peer->finished || own.finished)) {
            ratios.push_back(peer->seconds / own.seconds);
        }
        if (peer && peer->finished && own.finished) {
            bothFinished.push_back(ratios.back());
        }
    });
    printTable(rows);
    printMean("toulbar2 / tightrope, where either finishes and a time-out counts as its limit",
              ratios);
    printMean("Where both finish", bothFinished);
}

const bool racesRegistered =
    registerSuite("relaxed", raceRelaxations) && registerSuite("exact", raceExactSearch);

} // namespace
} // namespace tightrope::bench

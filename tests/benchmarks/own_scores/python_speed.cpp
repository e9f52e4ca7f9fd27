#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QProcess>
#include <QTemporaryDir>

#include <fmt/format.h>

namespace tightrope::bench {
namespace {

/// The numbers that python_speed.py prints. `./run bench` builds the module for the system's
/// Python.
std::vector<double> measuredInPython(QStringList arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PYTHONPATH", test::builtFile("python").c_str());
    arguments.prepend(test::sourceFile("tests/benchmarks/own_scores/python_speed.py").c_str());
    QProcess python;
    python.setProcessEnvironment(environment);
    python.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    python.start(QFile::exists("/usr/bin/python3") ? "/usr/bin/python3" : "python3", arguments);
    if (!python.waitForFinished(-1) || python.exitCode() != 0) {
        throw Error("python_speed.py failed", Error::Kind::Failure);
    }
    std::vector<double> numbers;
    for (const QByteArray& word : python.readAllStandardOutput().simplified().split(' ')) {
        numbers.push_back(word.toDouble());
    }
    return numbers;
}

void measureSolvingFromPython() {
    const QTemporaryDir folder;
    const QString file = folder.filePath("grid.cfn");
    std::vector<std::vector<std::string>> rows{
        {"A 100x100 grid", "engine, ms", "solve, ms", "ratio", "with pairwise(), ms", "ratio"}};
    for (const auto& [name, coupling, states, isExact] :
         {std::tuple("attractive, relaxed and exact", Coupling::Attractive, 2, true),
          std::tuple("spin glass, relaxed", Coupling::Mixed, 2, false),
          std::tuple("3-label Potts, relaxed", Coupling::Potts, 3, false)}) {
        writeModel(
            file.toStdString(),
            generateModel("grid", {.size = 100, .states = states, .coupling = coupling}).graph);
        const FactorGraph graph = readModel(file.toStdString()).graph;
        const AnalysisOptions options{.solveExactly = isExact, .boundDistance = isExact};
        const auto solve = [&] { analyse(compile(graph), options, {.threads = 1}); };
        constexpr double never = std::numeric_limits<double>::infinity();
        double engine = never;
        double alone = never;
        double fromArrays = never;
        for (int turn = 0; turn < 3; ++turn) {
            engine = std::min(engine, cpuSeconds(solve, 20));
            const auto seconds = measuredInPython({"solve", file, isExact ? "both" : "relaxed"});
            alone = std::min(alone, seconds.at(0));
            fromArrays = std::min(fromArrays, seconds.at(1));
        }
        rows.push_back({name, fmt::format("{:.2f}", 1e3 * engine),
                        fmt::format("{:.2f}", 1e3 * alone), fmt::format("{:.2f}", alone / engine),
                        fmt::format("{:.2f}", 1e3 * fromArrays),
                        fmt::format("{:.2f}", fromArrays / engine)});
    }
    printTable(rows);
}

void measureHinge() {
    std::vector<std::vector<std::string>> rows{
        {"256 cliques of 14 labels: couplings", "fractional", "linprog, ms", "hinge, ms", "ratio"}};
    for (const char* coupling : {"0.1", "0.3", "1"}) {
        const std::vector<double> found = measuredInPython({"hinge", coupling});
        rows.push_back({coupling, fmt::format("{:.0f}%", 100 * found.at(0)),
                        fmt::format("{:.0f}", 1e3 * found.at(1)),
                        fmt::format("{:.2f}", 1e3 * found.at(2)),
                        fmt::format("{:.0f}", found.at(1) / found.at(2))});
    }
    printTable(rows);
}

const bool pythonRegistered = registerSuite("python", [](const Settings& /*settings*/) {
    measureSolvingFromPython();
    measureHinge();
});

} // namespace
} // namespace tightrope::bench

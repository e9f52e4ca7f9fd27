#include "tests/benchmarks/inference/peers.h"

#include "tests/support/locations.h"

#include <tightrope/inference/tables/entries.h>
#include <tightrope/model/wide/diagram.h>

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>

#include <sys/resource.h>

namespace tightrope::bench {
namespace {

struct Output {
    QString text;
    double seconds = 0;
    bool succeeded = false;
};

double childSeconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/// Quick programs run a few times, and the least counts.
Output runTimed(const QString& program, const QStringList& arguments, int repeats) {
    Output output{{}, -forbidden};
    for (double total = 0; repeats > 0 && total < 0.5; --repeats) {
        const double start = childSeconds();
        QProcess process;
        process.start(program, arguments);
        const bool succeeded = process.waitForFinished(-1) && process.exitCode() == 0;
        const double seconds = childSeconds() - start;
        output = {process.readAllStandardOutput(), std::min(output.seconds, seconds), succeeded};
        total += seconds;
    }
    return output;
}

QString pathText(const std::filesystem::path& path) {
    return QString::fromStdString(path.string());
}

/// toulbar2 prints costs, and for probabilities also an energy: minus the logarithm.
std::optional<double> lastScoreIn(const QString& output) {
    static const QRegularExpression solution(R"(New solution: (\S+)(?: energy: (\S+))?)");
    std::optional<double> score;
    for (const QRegularExpressionMatch& match : solution.globalMatch(output)) {
        score = -match.captured(match.lastCapturedIndex()).toDouble();
    }
    return score;
}

/// The local polytope as textbooks write it, with a flow for each diagram, in the layout that
/// highs.py describes.
void writeProgram(const Problem& problem, const std::filesystem::path& path) {
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<double> totals;
    std::vector<double> entries;
    const auto add = [&](std::size_t row, double column, double coefficient) {
        entries.insert(entries.end(), {static_cast<double>(row), column, coefficient});
    };
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        const int states = coordinates.states(variable);
        for (int state = 0; state < states; ++state) {
            add(totals.size(), coordinates.variableOffset(variable) + state, 1);
        }
        totals.push_back(1);
        for (const int scope : coordinates.scopesOf(variable)) {
            const int stride =
                strideOf(variable, coordinates.scope(scope), coordinates.stateCounts());
            for (int entry = 0; entry < coordinates.scopeSize(scope); ++entry) {
                add(totals.size() + entry / stride % states, coordinates.scopeOffset(scope) + entry,
                    1);
            }
            for (int state = 0; state < states; ++state) {
                add(totals.size(), coordinates.variableOffset(variable) + state, -1);
                totals.push_back(0);
            }
        }
    }
    for (int diagram = 0; diagram < std::ssize(coordinates.diagrams()); ++diagram) {
        const auto& [shape, variables, offset, firstLayer] = coordinates.diagrams()[diagram];
        const std::size_t root = totals.size();
        totals.resize(root + shape->nodeCount(), 0);
        totals[root] = 1;
        totals.back() = -1;
        for (const Coordinates::Layer& layer : coordinates.layersIn(diagram)) {
            for (int arc = shape->firstArcOf(layer.index); arc < shape->firstArcOf(layer.index + 1);
                 ++arc) {
                add(root + shape->arcs[arc].from, offset + arc, 1);
                add(root + shape->arcs[arc].to, offset + arc, -1);
                add(totals.size() + shape->arcs[arc].label, offset + arc, 1);
            }
            for (int state = 0; state < coordinates.states(layer.variable); ++state) {
                add(totals.size() + layer.labels[state],
                    coordinates.variableOffset(layer.variable) + state, -1);
            }
            totals.resize(totals.size() + layer.labelCount, 0);
        }
    }
    const std::vector<double> sizes{static_cast<double>(totals.size()),
                                    static_cast<double>(coordinates.size())};
    std::ofstream file(path, std::ios::binary);
    for (const std::span<const double> part :
         std::initializer_list<std::span<const double>>{sizes, totals, problem.scores, entries}) {
        file.write(reinterpret_cast<const char*>(part.data()),
                   static_cast<std::streamsize>(part.size_bytes()));
    }
}

} // namespace

std::optional<Timing> timeHighs(const Problem& problem, const std::filesystem::path& scratch,
                                double limit) {
    const std::filesystem::path file = scratch / "program.bin";
    writeProgram(problem, file);
    // Debian's SciPy belongs to the system's Python, whichever comes first on the path.
    for (const char* python : {"/usr/bin/python3", "python3"}) {
        const Output output =
            runTimed(python,
                     {pathText(test::sourceFile("tests/benchmarks/inference/highs.py")),
                      pathText(file), QString::number(limit)},
                     1);
        if (const QStringList words = output.text.trimmed().split(' ');
            output.succeeded && words.size() == 2) {
            const double value = words[0].toDouble() + problem.constant;
            return Timing{words[1].toDouble(), !std::isnan(value),
                          std::isnan(value) ? std::nullopt : std::optional(value)};
        }
    }
    return std::nullopt;
}

std::optional<Timing> timeToulbar2(const ModelFiles& files, double limit) {
    if (QStandardPaths::findExecutable("toulbar2").isEmpty()) {
        return std::nullopt;
    }
    std::optional<Timing> best;
    for (const QStringList& setting : {QStringList{"-A"}, QStringList{}}) {
        QStringList arguments{pathText(files.model)};
        if (!files.evidence.empty()) {
            arguments << pathText(files.evidence);
        }
        const double patience = best && best->finished ? std::ceil(best->seconds) : limit;
        const Output output =
            runTimed("toulbar2", arguments << QString("-timer=%1").arg(patience) << setting, 5);
        const Timing timing{output.seconds,
                            output.text.contains("\nOptimum: ") ||
                                output.text.contains("\nNo solution in"),
                            lastScoreIn(output.text)};
        if (!best || (timing.finished ? !best->finished || timing.seconds < best->seconds
                                      : !best->finished && timing.value > best->value)) {
            best = timing;
        }
    }
    return best;
}

std::string toulbar2Version() {
    static const QRegularExpression version(R"(version\s*:\s*([\d.]+))");
    return version.match(runTimed("toulbar2", {}, 1).text).captured(1).toStdString();
}

Timing timeOwnProcess(const ModelFiles& files, double limit, int threads) {
    QStringList arguments{"solve",
                          pathText(files.model),
                          "--only=exact",
                          "--json",
                          QString("--threads=%1").arg(threads),
                          QString("--time-limit=%1").arg(limit)};
    if (!files.evidence.empty()) {
        arguments << "--evidence" << pathText(files.evidence);
    }
    const Output output = runTimed(pathText(test::builtFile("bin/tightrope")), arguments, 5);
    const nlohmann::json exact = nlohmann::json::parse(output.text.toStdString()).at("exact");
    return {output.seconds, exact.at("status") != "stopped",
            exact.at("value").is_number() ? std::optional(exact.at("value").get<double>())
                                          : std::nullopt,
            exact.at("seconds").get<double>()};
}

double peakChildMebibytes() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

} // namespace tightrope::bench

#include "tests/benchmarks/benchmark.h"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
#include <QCoreApplication>
using Application = QCoreApplication;
#endif
#include <QCommandLineParser>

#include <fmt/format.h>

#include <ctime>
#include <map>

namespace tightrope::bench {
namespace {

std::map<std::string, void (*)(const Settings&)>& suites() {
    static std::map<std::string, void (*)(const Settings&)> registered;
    return registered;
}

int runSuites() {
    QStringList all;
    for (const auto& [name, run] : suites()) {
        all << QString::fromStdString(name);
    }
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addOption({"models", "Measure the models in this folder.", "folder"});
    parser.addOption({"datasets", "Also measure the public datasets in this folder.", "folder"});
    parser.addPositionalArgument("suites", "Any of: " + all.join(", "), "[suites...]");
    parser.process(Application::arguments());
    const Settings settings{parser.value("models").toStdString(),
                            parser.value("datasets").toStdString()};
    const QStringList chosen = parser.positionalArguments();
    for (const QString& name : chosen.empty() ? all : chosen) {
        if (!all.contains(name)) {
            parser.showHelp(2);
        }
        fmt::print("\n## {}\n", name.toStdString());
        suites().at(name.toStdString())(settings);
    }
    return 0;
}

} // namespace

bool registerSuite(const std::string& name, void (*run)(const Settings&)) {
    return suites().emplace(name, run).second;
}

double cpuSeconds(const std::function<void()>& work, int repeats) {
    double least = 0;
    double total = 0;
    for (int repeat = 0; repeat < repeats && total < 1; ++repeat) {
        const std::clock_t start = std::clock();
        work();
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        least = repeat == 0 ? seconds : std::min(least, seconds);
        total += seconds;
    }
    return least;
}

void printTable(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    fmt::print("\n");
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            fmt::print("| {:<{}} ", column < row.size() ? row[column] : "", widths[column]);
        }
        fmt::print("|\n");
        if (&row == &rows.front()) {
            for (const std::size_t width : widths) {
                fmt::print("|{}", std::string(width + 2, '-'));
            }
            fmt::print("|\n");
        }
    }
    std::fflush(stdout);
}

} // namespace tightrope::bench

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const Application application(argc, argv);
    return tightrope::bench::runSuites();
}

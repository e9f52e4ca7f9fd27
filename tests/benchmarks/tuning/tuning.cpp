#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <QProcess>
#include <QTemporaryDir>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace tightrope::bench {
namespace {

using Words = std::vector<std::string>;

/// The words that the script prints; nothing without scikit-learn.
std::optional<QStringList> askScikitLearn(const Words& arguments) {
    QStringList words{"-W", "ignore",
                      test::sourceFile("tests/benchmarks/tuning/scikit_learn.py").c_str()};
    std::ranges::transform(arguments, std::back_inserter(words), QString::fromStdString);
    // Debian's scikit-learn belongs to the system's Python, whichever comes first on the path.
    for (const char* python : {"/usr/bin/python3", "python3"}) {
        QProcess process;
        process.start(python, words);
        if (process.waitForFinished(-1) && process.exitCode() == 0) {
            return QString(process.readAllStandardOutput()).trimmed().split(' ');
        }
    }
    return std::nullopt;
}

/// Empty if the folder has no such file, compressed or not.
std::string datasetFile(const Settings& settings, const std::string& name) {
    for (const char* packing : {"", ".gz"}) {
        if (const auto path = settings.datasets / (name + packing); exists(path)) {
            return path;
        }
    }
    return {};
}

/// The run's JSON, with the command's processor time as "cpu".
nlohmann::json trainWith(Words arguments, const Words& more) {
    arguments.insert(arguments.begin(), {"train", "--json", "--threads", "1"});
    arguments.insert(arguments.end(), more.begin(), more.end());
    const CommandCost cost = measureCommand(arguments);
    nlohmann::json run = nlohmann::json::parse(cost.output);
    run["cpu"] = cost.seconds;
    return run;
}

void againstScikitLearn(const Settings& settings) {
    const QTemporaryDir folder;
    const std::array<std::string, 2> copies{folder.filePath("train.csv").toStdString(),
                                            folder.filePath("test.csv").toStdString()};
    std::vector<Words> rows{{"Micro F1 on the test file", "Default", "Tuned for error",
                             "Tuned for micro F1", "Seconds", "scikit-learn, standardised",
                             "Seconds", "scikit-learn, unscaled", "Seconds"}};
    for (const std::string name : {"emotions", "scene", "yeast", "medical"}) {
        const Words data{datasetFile(settings, name + "-train.arff"), "--test",
                         datasetFile(settings, name + "-test.arff")};
        if (data.front().empty() || data.back().empty()) {
            continue;
        }
        Words& row = rows.emplace_back(Words{name});
        nlohmann::json run;
        for (const Words& tuning : {Words(), Words{"--tune", "lambda"},
                                    Words{"--tune", "lambda", "--tune-for", "micro_f1"}}) {
            run = trainWith(data, tuning);
            row.push_back(fmt::format("{:.3f} (lambda {})", run["test"]["micro_f1"].get<double>(),
                                      run["options"]["lambda"].get<std::string>()));
        }
        row.push_back(fmt::format("{:.1f}", run["cpu"].get<double>()));
        measureCommand({"convert", data.front(), copies[0]});
        measureCommand({"convert", data.back(), copies[1]});
        const std::string labels =
            nlohmann::json::parse(measureCommand({"info", data.front(), "--json"}).output)["labels"]
                .dump();
        for (const char* scaling : {"standard", "none"}) {
            if (const auto peer = askScikitLearn({"svm", scaling, labels, copies[0], copies[1]})) {
                row.push_back(fmt::format("{:.3f} (C {})", peer->value(1).toDouble(),
                                          peer->value(0).toStdString()));
                row.push_back(fmt::format("{:.1f}", peer->value(2).toDouble()));
            }
        }
    }
    printTable(rows);
}

/// Reads no test file.
void aroundTheDefaultLambda(const Settings& settings) {
    const QTemporaryDir folder;
    std::vector<std::pair<std::string, Words>> datasets;
    for (const char* file : {"emotions-train.arff", "scene-train.arff", "yeast-train.arff",
                             "yeast_train.svm", "medical-train.arff", "meka-enron.arff"}) {
        if (const std::string path = datasetFile(settings, file); !path.empty()) {
            datasets.emplace_back(file, Words{path});
        }
    }
    if (askScikitLearn({"tables", folder.path().toStdString()})) {
        for (const char* file : {"iris.csv", "wine.csv", "digits.csv"}) {
            datasets.emplace_back(file, Words{folder.filePath(file).toStdString(), "--labels=-1"});
        }
    }
    std::vector<Words> rows{{"Error over five folds, %", "Default lambda", "At 10 times", "3 times",
                             "the default", "a third", "a tenth"}};
    for (const auto& [name, data] : datasets) {
        const std::string lambda = trainWith(data, {"--passes", "1"})["options"]["lambda"];
        std::string tuned = "lambda=";
        for (const double factor : {10.0, 3.0, 1.0, 1 / 3.0, 0.1}) {
            tuned += fmt::format("{:.3g} ", factor * std::stod(lambda));
        }
        const nlohmann::json run = trainWith(data, {"--tune", tuned});
        Words& row = rows.emplace_back(Words{name, lambda});
        for (const nlohmann::json& trial : run["tuning"]["trials"]) {
            row.push_back(fmt::format("{:.2f}", 100 * trial["score"].get<double>()));
        }
    }
    printTable(rows);
}

const bool tuningRegistered = registerSuite("tuning", againstScikitLearn) &&
                              registerSuite("default-lambda", aroundTheDefaultLambda);

} // namespace
} // namespace tightrope::bench

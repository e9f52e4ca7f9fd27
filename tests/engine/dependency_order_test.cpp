#include "tests/support/test.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

namespace tightrope::test {
namespace {

constexpr std::array<std::string_view, 13> layers{
    "core",     "bounds", "model",      "proof",       "lp", "inference", "structured",
    "learning", "io",     "experiment", "tightrope.h", "ui", "app"};

std::string_view layerOf(std::string_view path) {
    for (const std::string_view prefix : {"engine/", "tightrope/"}) {
        path.remove_prefix(path.starts_with(prefix) ? prefix.size() : 0);
    }
    return path.substr(0, path.find('/'));
}

constexpr std::array<std::string_view, 6> windowLayers{"support", "jobs",  "document",
                                                       "views",   "pages", "shell"};

/// The name of the folder at this depth: 0 is the first.
std::string_view folderOf(std::string_view path, int depth) {
    for (; depth > 0; --depth) {
        path.remove_prefix(path.find('/') + 1);
    }
    return path.substr(0, path.find('/'));
}

bool windowMayInclude(std::string_view file, std::string_view header) {
    const auto from = std::ranges::find(windowLayers, folderOf(file, 1));
    const bool ofProject =
        header.starts_with("ui/document/") || header.starts_with("tightrope/experiment/project/");
    if (from == windowLayers.end() || (*from == "views" && ofProject)) {
        return false;
    }
    if (*from == "pages" && header.starts_with("ui/pages/")) {
        return folderOf(header, 2) == "common" || folderOf(header, 2) == folderOf(file, 2);
    }
    return !header.starts_with("ui/") ||
           std::ranges::find(windowLayers, folderOf(header, 1)) <= from;
}

bool mayInclude(std::string_view file, std::string_view header) {
    if (file.starts_with("ui/") && !windowMayInclude(file, header)) {
        return false;
    }
    if (header.starts_with('Q')) {
        return file.starts_with("ui/") || file.starts_with("app/gui/");
    }
    // The checker sees the model as it was given, and nothing that the solvers make of it.
    if (layerOf(file) == "proof" && layerOf(header) == "model") {
        return header == "tightrope/model/factor_graph.h";
    }
    if (header == "glpk.h") {
        return layerOf(file) == "lp";
    }
    if (header.starts_with("ui/") && file.starts_with("app/cli/")) {
        return false;
    }
    const bool ours =
        header.starts_with("tightrope/") || header.starts_with("ui/") || header.starts_with("app/");
    const auto from = std::ranges::find(layers, layerOf(file));
    return from != layers.end() && !header.starts_with("..") && !header.starts_with("tests/") &&
           (!ours || std::ranges::find(layers, layerOf(header)) <= from);
}

} // namespace

class DependencyOrderTest : public QObject {
    Q_OBJECT
private slots:
    void recognisesArrowsTheWrongWay() {
        QVERIFY(mayInclude("engine/tightrope/io/uai.cpp", "tightrope/model/problem.h"));
        QVERIFY(!mayInclude("engine/tightrope/model/problem.h", "tightrope/io/uai.h"));
        QVERIFY(!mayInclude("engine/tightrope/core/error.h", "QString"));
        QVERIFY(!mayInclude("app/cli/main.cpp", "ui/window.h"));
        QVERIFY(!mayInclude("engine/tightrope/inference/results.h", "glpk.h"));
        QVERIFY(!mayInclude("engine/tightrope/proof/checker.h", "tightrope/inference/results.h"));
        QVERIFY(!mayInclude("engine/tightrope/proof/checker.h", "tightrope/model/problem.h"));
    }

    void recognisesArrowsTheWrongWayInTheWindow() {
        QVERIFY(mayInclude("ui/shell/menus.cpp", "ui/pages/run/run_page.h"));
        QVERIFY(mayInclude("ui/pages/run/run_page.h", "ui/pages/common/workspace.h"));
        QVERIFY(!mayInclude("ui/pages/run/run_page.h", "ui/shell/menus.h"));
        QVERIFY(!mayInclude("ui/pages/run/run_page.h", "ui/pages/model/model_page.h"));
        QVERIFY(!mayInclude("ui/pages/common/workspace.h", "ui/pages/run/run_page.h"));
        QVERIFY(!mayInclude("ui/views/charts/plot.h", "ui/document/document.h"));
        QVERIFY(!mayInclude("ui/support/theme.h", "ui/jobs/job_runner.h"));
        QVERIFY(!mayInclude("ui/elsewhere/file.h", "QString"));
    }

    void includesRunOneWay() {
        int includes = 0;
        for (const char* folder : {"engine/tightrope", "ui", "app"}) {

            for (const auto& entry :
                 std::filesystem::recursive_directory_iterator(sourceFile(folder))) {
                const std::string file = entry.path().lexically_relative(sourceFile(".")).string();
                std::ifstream text(entry.path());
                for (std::string line; entry.is_regular_file() && std::getline(text, line);) {
                    if (line.starts_with("#include ")) {
                        const std::string header =
                            line.substr(10, line.find_first_of("\">", 10) - 10);
                        QVERIFY2(mayInclude(file, header), (file + ": ").append(line).c_str());
                        ++includes;
                    }
                }
            }
        }
        QVERIFY(includes > 0);
    }

    /// What differs between kinds of data belongs in a task.
    void fewFilesAskWhatKindTheDataIs() {
        QStringList asking;
        for (const char* folder : {"engine/tightrope", "ui", "app"}) {
            for (const auto& entry :
                 std::filesystem::recursive_directory_iterator(sourceFile(folder))) {
                const std::string file = entry.path().lexically_relative(sourceFile(".")).string();
                if (!entry.is_regular_file() || layerOf(file) == "io") {
                    continue;
                }
                std::ifstream stream(entry.path());
                const std::string text(std::istreambuf_iterator<char>(stream), {});
                if (QString::fromStdString(text).contains(
                        QRegularExpression(R"(\b(DataKind|Recipe))"))) {
                    asking.append(file.c_str());
                }
            }
        }
        QVERIFY(asking.contains("engine/tightrope/learning/tasks/catalogue.cpp"));
        QVERIFY2(asking.size() <= 8, qPrintable(asking.join(", ")));
    }
};

TIGHTROPE_TEST(DependencyOrderTest)

} // namespace tightrope::test

#include "dependency_order_test.moc"

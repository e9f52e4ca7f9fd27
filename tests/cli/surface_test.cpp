#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <QRegularExpression>

#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace tightrope::test {
namespace {

/// By command, or by the path of a JSON object: its flags or keys.
using Surface = std::map<std::string, std::set<std::string>>;

void addKeys(const nlohmann::json& answer, const std::string& command, Surface& surface) {
    std::vector<std::pair<std::string, const nlohmann::json*>> waiting{
        {command + ".json", &answer}};
    while (!waiting.empty()) {
        const auto [path, value] = waiting.back();
        waiting.pop_back();
        for (auto item = value->begin(); value->is_structured() && item != value->end(); ++item) {
            // Every bound, and every figure of an experiment, has one shape.
            const bool alike =
                value->is_array() || path.ends_with(".bounds") || path.ends_with(".figures");
            const bool byLabel = path.ends_with(".margins") || path.ends_with(".marginals");
            if (value->is_object() && !byLabel) {
                surface[path].insert(item.key());
            }
            waiting.emplace_back(path + '.' + (alike ? "*" : item.key()), &*item);
        }
    }
}

void addFlags(const std::string& command, Surface& surface) {
    const QString help = QString::fromStdString(runTightrope({command, "--help"}).out);
    for (const auto& match : QRegularExpression(R"(\n +(?:-\w,)?(--[a-z-]+))").globalMatch(help)) {
        surface[command].insert(match.captured(1).toStdString());
    }
}

/// Each line is a path and then names. A path may come again.
Surface promisedSurface() {
    Surface surface;
    std::ifstream file(sourceFile("tests/data/command-line-surface.txt"));
    for (std::string line, path; std::getline(file, line);) {
        std::istringstream words(line);
        words >> path;
        surface[path].insert(std::istream_iterator<std::string>(words), {});
    }
    return surface;
}

std::string missingFrom(Surface smaller, const Surface& larger) {
    std::string missing;
    for (const auto& [path, names] : larger) {
        for (const std::string& name : names) {
            if (!smaller[path].contains(name)) {
                missing.append(path).append(" ").append(name).append("\n");
            }
        }
    }
    return missing;
}

} // namespace

/// Scripts rely on these names, so none may go, and a new one is added on purpose.
class SurfaceTest : public QObject {
    Q_OBJECT
private slots:
    void flagsAndKeysAreThoseListed() {
        const Scratch scratch;
        const std::string model = scratch.path("m.uai");
        const std::string table = scratch.path("d.csv");
        const std::string project = scratch.path("p.tightrope");
        const std::vector<std::vector<std::string>> commands{
            {"generate", "frustrated-triangle", "--out", model},
            {"generate", "multi-label:3:2", "--examples", "20", "--out", table},
            {"solve", model, "--tighten", "--best", "2", "--stages"},
            {"solve", model, "--rounding", "independent", "--solution", scratch.path("m.sol")},
            {"score", model, scratch.path("m.sol")},
            {"solve", model, "--persistency", "--proof", scratch.path("m.proof")},
            {"solve", model, "--explain", "--state-costs", "--probabilities"},
            {"solve", model, "--explain", "--forbid", "x0=0", "--forbid", "x0=1"},
            {"check", model, scratch.path("m.proof")},
            {"survey", model, scratch.path("missing.uai"), "--shard", "1/1"},
            {"convert", model, scratch.path("m.cfn")},
            {"train", table, "--labels=-3", "--holdout", "0.3", "--out", project},
            {"train", "synthetic:sets:6:2", "--examples", "10"},
            {"train", sampleFile("trees.conllu"), "--structure", "parse", "--checkpoints", "1"},
            {"predict", project, table, "--scores", "--best", "2"},
            {"certify", project, table},
            {"export", project, "--weights", scratch.path("w.npz")},
            {"report", project, "--out", scratch.path("p.html")},
            {"train", table, "--labels=-3", "--tune", "lambda=1,2"},
            {"run", project, "--data", table, "--labels=-3", "--seeds", "2", "--set", "holdout=0.3",
             "--sweep", "lambda=0.1,1"},
            {"merge", project, project, "--out", scratch.path("merged.tightrope")},
            {"info", model},
            {"info", sampleFile("rules.cfn")},
            {"info", table, "--labels=-3"},
            {"info", project},
            {"bound", "held-out", "--examples", "10", "--empirical", "0"},
            {"reproduce", "random-outputs", "--space", "sets", "--repetitions", "2"}};
        Surface surface;
        for (std::vector<std::string> command : commands) {
            command.emplace_back("--json");
            const CommandResult result = runTightrope(command);
            QVERIFY2(result.status == 0, result.err.c_str());
            // Merging reports as running does.
            addKeys(result.json(), command[0] == "merge" ? "run" : command[0], surface);
            addFlags(command[0], surface);
        }
        const std::string gone = missingFrom(surface, promisedSurface());
        QVERIFY2(gone.empty(), gone.c_str());
        const std::string unlisted = missingFrom(promisedSurface(), surface);
        std::fputs(unlisted.c_str(), stdout);
        QVERIFY2(unlisted.empty(), "add the lines above to tests/data/command-line-surface.txt");
    }
};

TIGHTROPE_TEST(SurfaceTest)

} // namespace tightrope::test

#include "surface_test.moc"

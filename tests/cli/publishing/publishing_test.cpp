#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/random.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/io/text/bytes.h>

#include <QRegularExpression>
#include <fmt/format.h>

namespace tightrope::test {

class PublishingTest : public QObject {
    Q_OBJECT

    using Json = nlohmann::json;
    using Words = std::vector<std::string>;

    /// A file's text, and its examples as recompute.py takes them.
    struct Made {
        std::string text;
        Json examples;
    };

    Scratch scratch_;
    std::string python_;
    int projects_ = 0;

    std::string newProject() { return scratch_.path(std::to_string(++projects_) + ".tightrope"); }

    static Json succeed(Words arguments, const Words& more = {}) {
        arguments.insert(arguments.end(), more.begin(), more.end());
        arguments.emplace_back("--json");
        const CommandResult result = runTightrope(arguments);
        if (result.status != 0) {
            throw std::runtime_error(result.err);
        }
        return result.json();
    }

    Json recompute(Words arguments) const {
        arguments.insert(arguments.begin(), sourceFile("tests/cli/publishing/recompute.py"));
        const CommandResult result = runProgram(python_, arguments);
        std::fputs(result.err.c_str(), stdout);
        return result.json();
    }

    /// Two features, one of them missing at times, and three labels.
    static Made table(bool namedValues) {
        Random random(1);
        Made made{"a,b,p,q,r\n"};
        for (int row = 0; row < 40; ++row) {
            const double a = 5 + 2 * random.normal();
            const Json b = row % 7 == 3 ? Json() : Json(random.normal());
            made.text += fmt::format("{},{}", a, b.is_null() ? "" : b.dump());
            Json example{{"inputs", Json::array({{{"a", a}, {"b", b}}})}};
            for (const std::string label : {"p", "q", "r"}) {
                const Words values = namedValues ? Words{"low", "mid", "top"} : Words{"0", "1"};
                const int value = (a + 2 * random.normal() > 5 ? 1 : 0) +
                                  (namedValues && random.chance(0.4) ? 1 : 0);
                const Words states = namedValues
                                         ? Words{label + "=low", label + "=mid", label + "=top"}
                                         : Words{"", label};
                made.text += ',' + values[value];
                example["states"].push_back(states);
                example["truth"].push_back(states[value]);
            }
            made.text += '\n';
            made.examples.push_back(example);
        }
        return made;
    }

    /// Three items each: chains in CRFsuite's format, or graphs whose edges leave their last node.
    static Made items(bool graphs) {
        Random random(2);
        const Words tags{"cat", "dog", "eel"};
        Made made;
        for (int index = 0; index < 20; ++index) {
            Json example{{"states", std::vector(3, tags)}};
            Json graph;
            for (int item = 0; item < 3; ++item) {
                const int tag = random.below(3);
                const Json features{{"u", tag + random.normal()}, {"v", random.normal()}};
                example["inputs"].push_back(features);
                example["truth"].push_back(tags[tag]);
                graph["nodes"].push_back({{"label", tags[tag]}, {"features", features}});
                made.text += graphs ? ""
                                    : fmt::format("{}\tu:{}\tv:{}\n", tags[tag],
                                                  features["u"].dump(), features["v"].dump());
            }
            for (int item = 0; item < 2; ++item) {
                const Json features{{"e", 1 + random.normal()}};
                graph["edges"].push_back({{"from", 2}, {"to", item}, {"features", features}});
                example["edges"].push_back(graphs ? Json{2, item, features}
                                                  : Json{item, item + 1, Json::object()});
            }
            made.text += (graphs ? graph.dump() : "") + '\n';
            made.examples.push_back(example);
        }
        return made;
    }

    QString reportOf(const std::string& project) const {
        succeed({"report", project, "--out", scratch_.path("report.html")});
        return QString::fromStdString(readBytes(scratch_.path("report.html")));
    }

    /// Runs the report's command in an empty folder, and gives the project that it makes.
    static Project repeated(const QString& report) {
        QString command = report.section("<pre>", 1).section("</pre>", 0, 0);
        for (const char special : {'\'', '"', '<', '>', '&'}) {
            command.replace(QString("&#%1;").arg(static_cast<int>(special)), QChar(special));
        }
        const Scratch folder;
        const CommandResult result =
            runProgram("sh", {"-ec", R"(cd "$0"; PATH="$1:$PATH"; )" + command.toStdString(),
                              folder.path(""), builtFile("bin")});
        if (result.status != 0 || result.err.find("no effect") != std::string::npos) {
            throw std::runtime_error(command.toStdString() + result.err);
        }
        return ProjectStore(folder.path("repeat.tightrope")).load();
    }

    static std::multiset<std::vector<double>> weightsIn(const Project& project) {
        std::multiset<std::vector<double>> weights;
        for (const ProjectRun& run : project.runs) {
            weights.insert(*run.record->checkpoints.back().weights);
        }
        return weights;
    }

private slots:
    void initTestCase() {
        // Debian's SciPy is for Debian's Python, which may not be first on the path.
        for (const char* python : {"python3", "/usr/bin/python3"}) {
            if (python_.empty() && runProgram(python, {"-c", "import scipy"}).status == 0) {
                python_ = python;
            }
        }
    }

    /// The structures are tight, so the relaxed hinge is the one that enumeration gives.
    void numPyGetsOurScoresFromTheWeights() {
        if (python_.empty()) {
            QSKIP("SciPy is not installed");
        }
        const Words tree{"--labels=-3", "--structure", "tree"};
        for (const auto& [name, made, options, scale] :
             {std::tuple("on.csv", table(false), tree, "standard"),
              std::tuple("on.csv", table(false), tree, "unit"),
              std::tuple("named.csv", table(true), tree, "standard"),
              std::tuple("chains.crfsuite", items(false), Words(), "none"),
              std::tuple("graphs.jsonl", items(true), Words(), "standard")}) {
            const std::string project = newProject();
            const Json run = succeed({"train", scratch_.write(name, made.text), "--scale", scale,
                                      "--lambda", "0.05", "--checkpoints", "1", "--out", project},
                                     options);
            const Words files{scratch_.path("w.csv"), scratch_.path("w.npz")};
            for (const std::string& file : files) {
                QVERIFY(succeed({"export", project, "--weights", file})["weights"] ==
                        run["dimension"]);
            }
            const Json hinges = recompute({"hinge", files[0], files[1],
                                           scratch_.write("examples.json", made.examples.dump())});
            for (const int file : {0, 1}) {
                VERIFY_NEAR(hinges.at(file).get<double>(), run["train"]["hinge"].get<double>(),
                            1e-7);
            }
        }
    }

    void aReportsCommandRepeatsIt() {
        const std::string data = scratch_.write("it's <a> $table.csv", table(false).text);
        const std::string costs = scratch_.write("costs.csv", "on,off,3\noff,on,2\n");
        for (const std::vector<Words>& commands : std::vector<std::vector<Words>>{
                 {{"train", data, "--labels=-2", "--ignore", "p", "--holdout", "0.3", "--seed", "4",
                   "--costs", costs}},
                 {{"train", data, "--labels=-3", "--tune", "lambda", "--tune", "scale", "--folds",
                   "3", "--fold", "1", "--stratify"}},
                 {{"train", "synthetic:sets:6:2", "--examples", "10", "--passes", "2"}},
                 {{"train", scratch_.write("chains.crfsuite", items(false).text), "--start=-1"}},
                 {{"run", "--data", data, "--labels=-3", "--sweep", "lambda=1,2", "--folds", "2"},
                  {"run", "--extend", "--sweep", "structure=none", "--repeats", "2"}}}) {
            const std::string project = newProject();
            for (const Words& command : commands) {
                succeed(command, command[0] == "run" ? Words{project} : Words{"--out", project});
            }
            QVERIFY2(weightsIn(repeated(reportOf(project))) ==
                         weightsIn(ProjectStore(project).load()),
                     commands[0][1].c_str());
        }
    }

    void aReportStandsAloneAndKeepsTextAsText() {
        const std::string project = newProject();
        const Json run = succeed(
            {"train",
             scratch_.write("<script>.csv", "a,b,<img src=x>" + table(false).text.substr(5)),
             "--labels=-3", "--holdout", "0.4", "--out", project});
        const QString page = reportOf(project);
        QVERIFY(page.contains("&#60;script&#62;.csv") && page.contains("&#60;img src=x&#62;"));
        QVERIFY(!page.contains(QRegularExpression(R"(<(script|img|link|a)\b|https?:|url\()")));
        QVERIFY(page.contains(ProjectStore(project).load().datasets[0].train.digest.c_str()));
        QVERIFY(page.contains(
            fmt::format("error {:.2f}%", 100 * run["test"]["hamming"].get<double>()).c_str()));
        const QString bound = page.section("<summary>held-out:", 1).section("</details>", 0, 0);
        QVERIFY(bound.contains("guarantee") && bound.contains("independent draws"));
        QVERIFY(page.section("<summary>corollary-1:", 1).contains("Not met"));
    }

    void intervalsAndTestsAreSciPys() {
        if (python_.empty()) {
            QSKIP("SciPy is not installed");
        }
        const Json groups =
            succeed({"run", newProject(), "--data", "synthetic:multi-label:3:3", "--set",
                     "examples=30", "--sweep", "lambda=30,0.3", "--seeds", "5", "--compare-by",
                     "hinge", "--runs-csv", scratch_.path("runs.csv")})["experiments"][0]["groups"];
        const Json expected = recompute({"paired", scratch_.path("runs.csv"), "test.hinge"});
        QVERIFY(groups[0]["best"] == false && groups[1]["best"] == true);
        VERIFY_NEAR(groups[0]["against_best"]["p"].get<double>(), expected[0].get<double>(), 1e-9);
        const Json& hinge = groups[0]["figures"]["test.hinge"];
        VERIFY_NEAR(hinge["interval"][1].get<double>() - hinge["mean"].get<double>(),
                    expected[1].get<double>(), 1e-9);
    }

    void experimentsAreExtendedCopiedAndExportedAsShown() {
        const std::string project = newProject();
        succeed({"run", project, "--data", scratch_.write("grown.csv", table(false).text),
                 "--labels=-3", "--sweep", "lambda=0.1,1", "--folds", "2"});
        const Json grown = succeed({"run", project, "--extend", "--sweep", "lambda=10"});
        const Json& bound = grown["experiments"][0]["groups"][2]["figures"]["bound.held-out"];
        QVERIFY(grown["runs"] == 6 && bound["guarantees"] == 0);
        const Json copied = succeed({"run", project, "--copy", "--set", "lambda=3", "--sweep",
                                     "structure=full,none"})["experiments"];
        QVERIFY(copied[0] == grown["experiments"][0] && copied[1]["groups"].size() == 2);

        const CommandResult shown = runTightrope(
            {"run", project, "--experiment", "Sweep of lambda", "--table", scratch_.path("t.md")});
        const QStringList rows = QString::fromStdString(readBytes(scratch_.path("t.md")))
                                     .split('\n')
                                     .filter(QRegularExpression("^\\| "));
        QCOMPARE(rows.size(), 4);
        QCOMPARE(rows.filter("**best**").size(), 1);
        for (QString row : rows) {
            row = row.remove(QRegularExpression(R"([|*\\])")).simplified();
            QVERIFY2(QString::fromStdString(shown.out).simplified().contains(row), qPrintable(row));
        }
    }

    void badRequestsWriteNothing() {
        const std::string project = newProject();
        const std::string data = scratch_.write("kept.csv", table(false).text);
        succeed({"train", data, "--labels=-3", "--out", project});
        for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
                 {{"export", project}, "--weights"},
                 {{"export", project, "--weights", scratch_.path("w.txt")}, ".csv or .npz"},
                 {{"export", project, "--weights", data}, "kept.csv"},
                 {{"report", project, "--out", project}, "FILE.html"},
                 {{"report", project, "--out", scratch_.path("r.html"), "--run", "9"}, "choose"},
                 {{"run", project, "--extend", "--seeds", "2"}, "no experiment"},
                 {{"run", project, "--table", scratch_.path("t.doc")}, ".tex"}}) {
            const CommandResult result = runTightrope(arguments);
            QVERIFY2(result.status == 2 && result.err.find(cause) != std::string::npos,
                     result.err.c_str());
        }
        QCOMPARE(readBytes(data), table(false).text);
    }
};

TIGHTROPE_TEST(PublishingTest)

} // namespace tightrope::test

#include "publishing_test.moc"

#include "tests/support/command_line.h"
#include "tests/support/huge_costs.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/wide_models.h"

#include <tightrope/inference/analysis.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/model/generators.h>

#include <fmt/format.h>

#include <QRegularExpression>
#include <QStandardPaths>

namespace tightrope::test {

/// Rules, shared tables, tightening and solutions mean to toulbar2 and glpsol what they do to us.
class RulesElsewhereTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    /// Minus infinity if the program has no solution, and not a number if glpsol fails.
    double glpsolValue(const std::string& file) const {
        const std::string report = scratch_.write("report", "");
        const std::string out = runProgram("glpsol", {"--lp", file, "-o", report}).out;
        const auto match = QRegularExpression("OPTIMAL\\s+Objective: +score = (\\S+)")
                               .match(QString::fromStdString(readBytes(report)));
        return match.hasMatch() ? match.captured(1).toDouble()
               : QString(out.c_str()).contains(QRegularExpression("NO (PRIMAL )?FEASIBLE"))
                   ? forbidden
                   : NAN;
    }

private slots:
    void toulbar2FindsTheBestAssignment() {
        if (QStandardPaths::findExecutable("toulbar2").isEmpty()) {
            QSKIP("toulbar2 is not installed");
        }
        QStringList wrong;
        for (int seed = 0; seed < 150; ++seed) {
            const FactorGraph graph = wideModel(seed);
            if (hasHugeCost(graph)) {
                continue;
            }
            const std::vector<double> scores = allScores(graph);
            for (const char* name : {"a.cfn", "a.wcsp"}) {
                writeModel(scratch_.path(name), graph);
                const std::string solution = scratch_.write("a.sol", "");
                const QString out =
                    runProgram("toulbar2", {scratch_.path(name), "-w=" + solution}).out.c_str();
                const QString optimum =
                    QRegularExpression("Optimum: -?(\\S+)").match(out).captured(1);
                bool isRight = scores.empty() && out.contains("No solution");
                if (!scores.empty() && !optimum.isEmpty()) {
                    const Assignment found = readSolution(solution, graph).assignment;
                    const double inFile = readModel(scratch_.path(name)).graph.score(found);
                    isRight = std::abs(graph.score(found) - scores[0]) < 1e-9 &&
                              std::abs(std::abs(inFile) - optimum.toDouble()) < 1e-9;
                }
                if (!isRight) {
                    wrong << fmt::format("{} of seed {}", name, seed).c_str();
                }
            }
        }
        QVERIFY2(wrong.empty(), qPrintable(wrong.join(", ")));
    }

    void solutionsGoBothWays() {
        if (QStandardPaths::findExecutable("toulbar2").isEmpty()) {
            QSKIP("toulbar2 is not installed");
        }
        const std::string model = scratch_.path("week.cfn");
        const std::string solution = scratch_.path("week.sol");
        QCOMPARE(runTightrope({"generate", "timetable", "--size", "10", "--out", model}).status, 0);
        const double best = runTightrope({"solve", model, "--solution", solution, "--json"})
                                .json()
                                .at("exact")
                                .at("value");
        const auto scored = [&] {
            return runTightrope({"score", model, solution, "--json"})
                .json()
                .at("value")
                .get<double>();
        };
        QCOMPARE(scored(), best);
        const std::string out = runProgram("toulbar2", {model, solution}).out;
        QVERIFY2(out.find(fmt::format("Input solution cost: {}", -best)) != std::string::npos,
                 out.c_str());
        for (const char* style : {"-w=1", "-w=2", "-w=3"}) {
            std::filesystem::remove(solution);
            runProgram("toulbar2", {model, "-w=" + solution, style});
            QCOMPARE(scored(), best);
        }
    }

    void scoreSaysWhatForbidsAnAssignment() {
        const std::string model = sampleFile("lawn.net");
        const std::string solution = scratch_.write("a.mpe", "MPE\n2 1 0\n");
        const nlohmann::json answer = runTightrope({"score", model, solution, "--json"}).json();
        QVERIFY(answer.at("value").is_null() && answer.at("feasible") == false);
        QCOMPARE(answer.at("reason").get<std::string>(), "factor 'P(lawn)' forbids it");
        const CommandResult none =
            runTightrope({"solve", model, "--clamp", "rain=yes", "--clamp", "lawn=dry",
                          "--solution", scratch_.path("none.sol")});
        QVERIFY(none.err.find("nothing was written") != std::string::npos);
        QVERIFY(!std::filesystem::exists(scratch_.path("none.sol")));
        const std::string copy = scratch_.write("lawn.net", readBytes(model));
        QCOMPARE(runTightrope({"solve", copy, "--solution", copy}).status, 2);
    }

    void theLinearProgramIsOurRelaxation() {
        if (QStandardPaths::findExecutable("glpsol").isEmpty()) {
            QSKIP("glpsol is not installed");
        }
        const std::string file = scratch_.path("a.lp");
        for (int seed = 0; seed < 100; ++seed) {
            const FactorGraph graph = wideModel(seed);
            if (!hasHugeCost(graph)) { // GLPK is wrong on such costs.
                writeModel(file, graph);
                VERIFY_NEAR(glpsolValue(file), solveRelaxed(compile(graph)).value, 1e-6);
            }
        }
        const FactorGraph stereo = generateModel("stereo", {.size = 6, .states = 8}).graph;
        writeModel(file, stereo);
        VERIFY_NEAR(glpsolValue(file), solveRelaxed(compile(stereo)).value, 1e-6);
    }

    void theLinearProgramKeepsNamesAndTightening() {
        if (QStandardPaths::findExecutable("glpsol").isEmpty()) {
            QSKIP("glpsol is not installed");
        }
        FactorGraph graph = generateModel("clique", {.size = 6, .states = 3, .field = 0.1}).graph;
        for (int variable = 0; const char* name : {"rain", "a b", "a+b", "дождь", "1\nEnd"}) {
            graph.setVariableName(variable, name);
            graph.setStateNames(variable++, {"yes", "<=", ">="});
        }
        graph.setFactorName(6, "link");
        const Analysis tightened =
            analyse(compile(graph), {.solveExactly = false, .tighten = true});
        QVERIFY(*tightened.untightenedValue > tightened.relaxed->value + 0.1);
        const std::string file = scratch_.path("a.lp");
        writeModel(file, graph, {}, tightened.clusters);
        VERIFY_NEAR(glpsolValue(file), tightened.relaxed->value, 1e-6);
        for (const char* text : {" x_rain(yes) ", " f_link(yes,yes) ", "дождь"}) {
            QVERIFY2(readBytes(file).find(text) != std::string::npos, text);
        }
        writeModel(scratch_.path("a.LG"), graph);
        QCOMPARE(runTightrope({"convert", scratch_.path("a.LG"), file, "--tighten"}).status, 0);
        VERIFY_NEAR(glpsolValue(file), tightened.relaxed->value, 1e-6);
        QCOMPARE(
            runTightrope({"convert", scratch_.path("a.LG"), scratch_.path("b.cfn"), "--tighten"})
                .status,
            2);
    }
};

TIGHTROPE_TEST(RulesElsewhereTest)

} // namespace tightrope::test

#include "rules_elsewhere_test.moc"

#include "tests/support/command_line.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

#include <QProcess>

#include <csignal>

namespace tightrope::test {

class SolveTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::string triangle_ = scratch_.path("triangle.LG");
    std::string hard_ = scratch_.path("hard.LG");

    CommandResult solveTriangle(std::vector<std::string> options) const {
        options.insert(options.begin(), {"solve", triangle_});
        return runTightrope(options);
    }

private slots:
    void initTestCase() {
        writeModel(triangle_, frustratedTriangle());
        writeModel(hard_, generateModel("clique", {.size = 120}).graph);
    }

    void reportsEverySideAsJson() {
        const auto report = solveTriangle({"--json"}).json();
        QCOMPARE(report.at("factors").get<int>(), 6);
        VERIFY_NEAR(report.at("relaxed").at("value").get<double>(), 3.3, 1e-12);
        QVERIFY(report.at("relaxed").at("marginals") ==
                nlohmann::json::parse("[[0.5,0.5],[0.5,0.5],[0.5,0.5]]"));
        QCOMPARE(report.at("exact").at("assignment").get<Assignment>(), (Assignment{1, 1, 0}));
        VERIFY_NEAR(report.at("rounded").at("distance_to_exact").get<double>(), 2.0 / 3, 1e-12);
        QCOMPARE(report.at("rounded").at("lemma_2").at("twice_distance").get<double>(), 1.0);
        QVERIFY(report.at("tight") == false);
        VERIFY_NEAR(report.at("integrality_gap").get<double>(), 0.8, 1e-12);
        VERIFY_NEAR(report.at("distance_bounds").at(1).get<double>(), 0.5, 1e-9);
    }

    void onlyLeavesOutWhatNeedsTheOtherSide() {
        for (const auto& [only, other] :
             {std::pair("relaxed", "exact"), std::pair("exact", "relaxed")}) {
            const auto report = solveTriangle({"--json", "--only", only}).json();
            QVERIFY(report.at(only).at("status") == "optimal");
            for (const char* key : {other, "tight", "integrality_gap", "distance_bounds"}) {
                QVERIFY2(report.at(key).is_null(), key);
            }
        }
    }

    void tightensRoundsAndRanks() {
        const auto tightened = solveTriangle({"--json", "--tighten", "--best", "3"}).json();
        VERIFY_NEAR(tightened.at("relaxed").at("value").get<double>(), 2.5, 1e-9);
        VERIFY_NEAR(tightened.at("relaxed").at("untightened_value").get<double>(), 3.3, 1e-9);
        QVERIFY(tightened.at("tight") == true);
        VERIFY_NEAR(tightened.at("best").at(1).at("value").get<double>(), 2.4, 1e-12);
        const auto drawn =
            solveTriangle({"--json", "--rounding", "independent", "--draws", "50"}).json();
        QCOMPARE(drawn.at("rounded").at("draws").size(), 50U);
        VERIFY_NEAR(drawn.at("rounded").at("value").get<double>(), 2.5, 1e-12);
    }

    void clampsAndForbidsByNameOrIndex() {
        const auto report = solveTriangle({"--json", "--clamp", "x0=0", "--forbid", "1=1"}).json();
        QCOMPARE(report.at("exact").at("assignment").get<Assignment>(), (Assignment{0, 0, 1}));
        const auto contradiction =
            solveTriangle({"--json", "--clamp", "0=0", "--clamp", "0=1"}).json();
        QVERIFY(contradiction.at("exact").at("status") == "infeasible");
        QVERIFY(contradiction.at("relaxed").at("value").is_null());
    }

    void badOptionsAreNamed() {
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{"--clamp", "y=0"}, "names no variable"},
            {{"--forbid", "x1=2"}, "which has 0, 1"},
            {{"--clamp", "x1"}, "VAR=STATE"},
            {{"--best", "0"}, "--best"},
            {{"--time-limit", "nan"}, "--time-limit"},
            {{"--relaxed-solver", "forest"}, "without cycles"}};
        for (const auto& [options, cause] : cases) {
            const CommandResult result = solveTriangle(options);
            QCOMPARE(result.status, 2);
            QVERIFY2(result.out.empty() && result.err.find(cause) != std::string::npos,
                     result.err.c_str());
        }
    }

    void theTableMarksWhatATimeLimitLeftUnproven() {
        const CommandResult result =
            runTightrope({"solve", hard_, "--time-limit", "0.5", "--only", "exact"});
        QCOMPARE(result.status, 0);
        QVERIFY2(result.out.find("exact  stopped") != std::string::npos, result.out.c_str());
    }

    void ctrlCGivesTheBestSoFar() {
        QProcess process;
        process.setReadChannel(QProcess::StandardError);
        process.start(builtFile("bin/tightrope").c_str(), {"solve", hard_.c_str(), "--json"});
        QVERIFY(process.waitForReadyRead(300'000)); // The first progress line.
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(300'000));
        QCOMPARE(process.exitCode(), 0);
        const auto report = nlohmann::json::parse(process.readAllStandardOutput().toStdString());
        QVERIFY(report.at("exact").at("status") == "stopped");
        QVERIFY(report.at("exact").at("value") < report.at("exact").at("upper_bound"));
        QVERIFY(report.at("integrality_distance").is_null());
    }
};

TIGHTROPE_TEST(SolveTest)

} // namespace tightrope::test

#include "solve_test.moc"

#include "tests/support/command_line.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/model/generators.h>

#include <QProcess>

#include <fmt/format.h>

#include <csignal>
#include <fstream>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tightrope::test {
namespace {

/// A triangle that is not tight, a file that is cut short, and three chains.
std::string mixedFolder(const Scratch& scratch) {
    scratch.write("models/b.uai", "MARKOV\n2\n2");
    writeModel(scratch.path("models/a.uai"), frustratedTriangle());
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        writeModel(scratch.path(fmt::format("models/c{}.cfn", seed)),
                   generateModel("chain", {.seed = seed}).graph);
    }
    return scratch.path("models");
}

/// Surveys the folder and then a pipe. Opening a pipe waits for its reader, so `atPipe` is called
/// when the folder is done and the program is still there.
nlohmann::json surveyUpToPipe(const std::string& folder, const std::function<void(pid_t)>& atPipe) {
    const Scratch scratch;
    const std::string pipe = scratch.path("pipe.uai");
    QProcess process;
    if (::mkfifo(pipe.c_str(), 0600) == 0) {
        process.start(
            builtFile("bin/tightrope").c_str(),
            {"survey", folder.c_str(), pipe.c_str(), folder.c_str(), "--threads", "1", "--json"});
    }
    if (process.waitForStarted()) {
        const int writer = ::open(pipe.c_str(), O_WRONLY);
        atPipe(static_cast<pid_t>(process.processId()));
        // A signal takes a moment to become a stop, and the small models after the pipe take less.
        process.waitForFinished(1000);
        ::close(writer);
        process.waitForFinished(-1);
    }
    return nlohmann::json::parse(process.readAllStandardOutput().toStdString());
}

double peakKibibytes(pid_t process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double peak = 0;
    status >> peak;
    return peak;
}

} // namespace

class SurveyCommandTest : public QObject {
    Q_OBJECT
private slots:
    void aRowHasTheKeysOfSolveLessItsSolutions() {
        const Scratch scratch;
        const CommandResult result = runTightrope({"survey", mixedFolder(scratch), "--json"});
        QCOMPARE(result.status, 0);
        const nlohmann::json survey = result.json();
        const nlohmann::json row = survey["models"][0].flatten();
        const nlohmann::json alone =
            runTightrope({"solve", scratch.path("models/a.uai"), "--json"}).json().flatten();
        for (const auto& item : alone.items()) {
            const QString key = item.key().c_str();
            const bool isSolution = key.contains("/marginals/") || key.contains("/assignment/");
            QVERIFY2(row.contains(item.key()) != isSolution, qPrintable(key));
            const bool mayDiffer = key.endsWith("seconds") || key.startsWith("/distance_bounds");
            QVERIFY2(isSolution || mayDiffer || row[item.key()] == item.value(), qPrintable(key));
        }
        QVERIFY(row["/distance_bounds/0"] == 0.5 && row["/distance_bounds/1"] == 0.5);
        const std::string error = survey["models"][1]["error"];
        QVERIFY2(error.starts_with(scratch.path("models/b.uai:2: ")), error.c_str());
        QVERIFY(survey["tight_share"] == 0.6 && survey["counts"]["error"] == 1);
        const nlohmann::json byHand =
            runTightrope({"bound", "held-out", "--examples", "5", "--empirical", "0.3", "--json"})
                .json()
                .flatten();
        QVERIFY(std::find(byHand.begin(), byHand.end(), survey["bounds"]["held-out"]["value"]) !=
                byHand.end());
        QVERIFY(result.err.find("1 model could not be read") != std::string::npos);
    }

    void theCsvKeepsNamesAsTextAndReplacesNoModel() {
        const Scratch scratch;
        const std::string folder = mixedFolder(scratch);
        const std::string odd = scratch.path("models/d,\"\x1b[31m\xff.uai");
        writeModel(odd, generateModel("chain").graph);
        QCOMPARE(runTightrope({"survey", folder, "--csv", scratch.path("rows.csv")}).status, 0);
        const QStringList lines = QString(readBytes(scratch.path("rows.csv")).c_str()).split('\n');
        QVERIFY2(lines.at(1).contains(",optimal,3,6,") && lines[1].contains(",false,"),
                 qPrintable(lines[1]));
        QVERIFY(lines.at(2).contains("b.uai,error,,,") && lines.at(6).contains("/d,\"\"\x1b[31m"));
        const CommandResult listed = runTightrope({"survey", folder});
        QVERIFY(listed.out.find("Tight: 4 of 6 models") != std::string::npos);
        QVERIFY(listed.out.find('\x1b') == std::string::npos);
        QVERIFY(runTightrope({"survey", folder, "--json"}).json()["counts"]["tight"] == 4);

        std::filesystem::remove(odd); // Qt cannot name it.

        const std::string model = scratch.path("models/a.uai");
        const std::string before = readBytes(model);
        QCOMPARE(runTightrope({"survey", folder, "--csv", model}).status, 2);
        QCOMPARE(readBytes(model), before);
    }

    void shardsMergeIntoOneMachinesResult() {
        const Scratch scratch;
        const std::string folder = mixedFolder(scratch);
        std::vector<std::string> merge{"survey", "--merge", "--json"};
        for (const char* shard : {"0/2", "1/2"}) {
            const CommandResult part = runTightrope({"survey", folder, "--shard", shard, "--json"});
            QVERIFY(part.err.find("this is shard") != std::string::npos);
            QCOMPARE(runTightrope(merge).status, 2);
            merge.push_back(scratch.write(std::string(1, shard[0]) + ".json", part.out));
        }
        const nlohmann::json merged = runTightrope(merge).json();
        const nlohmann::json whole = runTightrope({"survey", folder, "--json"}).json();
        for (const char* key : {"bounds", "counts", "gaps", "distances", "warnings"}) {
            QVERIFY2(merged[key] == whole[key], key);
        }
    }

    void badUsageIsRefused() {
        const Scratch scratch;
        const std::string folder = mixedFolder(scratch);
        for (const char* option : {"--delta=0", "--shard=3/2", "--time-limit-each=-1", "--merge",
                                   "--encoding=nonsense"}) {
            const CommandResult result = runTightrope({"survey", folder, option});
            QVERIFY2(result.status == 2 && result.out.empty(), option);
        }
    }

    void ctrlCGivesTheRowsSoFar() {
        const Scratch scratch;
        const nlohmann::json survey =
            surveyUpToPipe(mixedFolder(scratch), [](pid_t process) { ::kill(process, SIGINT); });
        QVERIFY(survey["counts"]["models"] == 11 && survey["counts"]["tight"] == 3);
        QVERIFY(survey["models"][10]["status"] == "stopped");
    }

    void memoryFollowsTheLargestModel() {
        if (TIGHTROPE_SANITIZED) {
            QSKIP("a sanitizer holds on to freed memory");
        }
        const Scratch scratch;
        const std::string model = scratch.path("grid.uai");
        writeModel(model,
                   generateModel("grid", {.size = 50, .coupling = Coupling::Attractive}).graph);
        const auto peakAfter = [&](int count) {
            const std::string folder = scratch.path(std::to_string(count));
            std::filesystem::create_directory(folder);
            for (int copy = 0; copy < count; ++copy) {
                std::filesystem::create_symlink(model, fmt::format("{}/{}.uai", folder, copy));
            }
            double peak = 0;
            surveyUpToPipe(folder, [&](pid_t process) {
                peak = peakKibibytes(process);
                ::kill(process, SIGINT);
            });
            return peak;
        };
        // Forty more of these graphs would take 12 MiB.
        const double ofFew = peakAfter(3);
        QVERIFY(ofFew > 0);
        VERIFY_NEAR(peakAfter(43), ofFew, 2048);
    }
};

TIGHTROPE_TEST(SurveyCommandTest)

} // namespace tightrope::test

#include "survey_command_test.moc"

#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/database.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/structured/synthetic.h>

#include <QProcess>
#include <QStandardPaths>

#include <array>

namespace tightrope::test {
namespace {

/// Whether every run has finished with the same weights and figures at every checkpoint, times
/// aside.
bool sameOutcome(const std::string& first, const std::string& second) {
    const auto sameCheckpoint = [](Checkpoint a, Checkpoint b) {
        a.figures.erase("seconds");
        b.figures.erase("seconds");
        return a.figures == b.figures &&
               (a.weights && b.weights ? *a.weights == *b.weights : a.weights == b.weights);
    };
    return std::ranges::equal(ProjectStore(first).load().runs, ProjectStore(second).load().runs,
                              [&](const ProjectRun& a, const ProjectRun& b) {
                                  return a.record->finished() && b.record->finished() &&
                                         std::ranges::equal(a.record->checkpoints,
                                                            b.record->checkpoints, sameCheckpoint);
                              });
}

} // namespace

class RunCommandTest : public QObject {
    Q_OBJECT
    Scratch scratch_;
    std::string planned_ = scratch_.path("planned.tightrope");
    std::string whole_ = scratch_.path("whole.tightrope");
    nlohmann::json report_;

    std::string copyOfPlan(const char* name) const {
        return scratch_.write(name, readBytes(planned_));
    }

private slots:
    void initTestCase() {
        const std::string data = scratch_.path("it's data.csv");
        writeDataset(data, *generateData("multi-label", {.examples = 40}).train);
        const CommandResult plan =
            runTightrope({"run", planned_, "--data", data, "--labels=-8", "--set", "passes=6",
                          "--set", "checkpoints=4", "--sweep", "lambda=0.01,1", "--folds", "3",
                          "--shuffled-control", "--plan-only"});
        QVERIFY2(plan.status == 0, plan.err.c_str());
        report_ = runTightrope({"run", copyOfPlan("whole.tightrope"), "--json", "--summary-csv",
                                scratch_.path("summary.csv")})
                      .json();
        QVERIFY(report_.at("runs") == 12 && report_.at("unfinished") == 0);
        QVERIFY(readBytes(scratch_.path("summary.csv"))
                    .starts_with("lambda,labels,quantity,runs,mean"));
    }

    void theCommandShownRepeatsTheExperiment() {
        const std::string command = report_.at("experiments").at(0).at("command");
        const std::string script = R"(cd "$0" && PATH="$1:$PATH" && )" + command;
        for (int time = 0; time < 2; ++time) {
            QCOMPARE(runProgram("sh", {"-c", script, scratch_.path(""), builtFile("bin")}).status,
                     0);
            QVERIFY(sameOutcome(scratch_.path("repeat.tightrope"), whole_));
        }
    }

    void theCommandShownReadsTheDataTheSameWay() {
        scratch_.write("own.conll", "1 gr\xfcn ADJ B-X x\n2 b NOUN O y\n\n1 c ADJ O y\n");
        scratch_.write("plain.csv", "k,y\ngr\u00fcn,1\nrot,0\n");
        scratch_.write("legacy.csv", "k,y\ngr\xfcn,1\nrot,0\n");
        const auto reportOf = [&](const std::string& command) {
            const std::string script =
                R"(cd "$0" && PATH="$1:$PATH" && rm -f repeat.tightrope && )";
            return runProgram("sh", {"-c", script + command + " --json", scratch_.path(""),
                                     builtFile("bin")})
                .json();
        };
        for (const std::string options :
             {"--data own.conll --encoding latin1 --word-column 2 --label-column 4 --ignore 3",
              "--data plain.csv --labels y --test legacy.csv --test-encoding latin1"}) {
            const auto digestOfData = [&] {
                return ProjectStore(scratch_.path("repeat.tightrope"))
                    .load()
                    .runs.at(0)
                    .record->dataDigest;
            };
            const nlohmann::json first =
                reportOf("tightrope run repeat.tightrope --set passes=1 " + options);
            const auto digest = digestOfData();
            reportOf(first.at("experiments").at(0).at("command"));
            QCOMPARE(digestOfData(), digest);
        }
    }

    void shardsUnderGnuParallelMergeToTheSameResult() {
        if (QStandardPaths::findExecutable("parallel").isEmpty()) {
            QSKIP("GNU parallel is not installed");
        }
        const std::string project = copyOfPlan("sharded.tightrope");
        const CommandResult shards = runProgram(
            "parallel", {"-q", builtFile("bin/tightrope"), "run", project, "--shard", "{}/3",
                         "--threads", "1", "--out", scratch_.path("part{}"), ":::", "1", "2", "3"});
        QVERIFY2(shards.status == 0, shards.err.c_str());
        QVERIFY(readBytes(project) == readBytes(planned_));
        QVERIFY(runTightrope({"merge", project, scratch_.path("part2"), "--json"})
                    .json()
                    .at("unfinished") == 8);
        QCOMPARE(
            runTightrope({"merge", project, scratch_.path("part1"), scratch_.path("part3")}).status,
            0);
        QVERIFY(sameOutcome(project, whole_));
    }

    void commandsThatMakeOneProjectAtOnceLoseNoRun() {
        for (int trial = 0; trial < 5; ++trial) {
            const std::string project = scratch_.path("race" + std::to_string(trial));
            std::array<QProcess, 4> commands;
            for (QProcess& command : commands) {
                command.start(builtFile("bin/tightrope").c_str(),
                              {"train", "synthetic:multi-label:3:2", "--examples=10", "--passes=1",
                               "--out", project.c_str()});
            }
            const auto succeeded = std::ranges::count_if(commands, [](QProcess& command) {
                return command.waitForFinished() && command.exitCode() == 0;
            });
            const Project found = ProjectStore(project).load();
            QCOMPARE(std::ssize(found.runs) - std::ssize(unfinishedRuns(found)), succeeded);
        }
    }

    void aProgramThatKeepsReadingEndsNoRun() {
        const std::string project = copyOfPlan("read.tightrope");
        Database reader(project, project, Database::Purpose::Reading);
        reader.execute("BEGIN; SELECT count(*) FROM parts");
        QCOMPARE(runTightrope({"run", project}).status, 0);
        QVERIFY(sameOutcome(project, whole_));
    }

    void aProjectThatIsHeldIsLeftAlone() {
        ProjectStore store(copyOfPlan("held.tightrope"));
        QVERIFY(store.tryHold());
        const CommandResult result = runTightrope({"run", store.path()});
        QVERIFY2(result.status == 1 && result.err.find("another process") != std::string::npos,
                 result.err.c_str());
        QCOMPARE(runTightrope({"info", store.path()}).status, 0);
    }

    void missingDataIsNamedAndRelinked() {
        const std::string project = copyOfPlan("moved/far/a.tightrope");
        QVERIFY(runTightrope({"info", project, "--json"}).json().at("datasets").at(0).at("state") ==
                "missing");
        const CommandResult refused = runTightrope({"run", project});
        QVERIFY2(refused.status == 2 && refused.err.find("it's data.csv") != std::string::npos,
                 refused.err.c_str());
        QCOMPARE(runTightrope({"run", project, "--relink", sampleFile("fruit.csv")}).status, 2);
        QCOMPARE(runTightrope({"run", project, "--relink", scratch_.path("it's data.csv")}).status,
                 0);
        QVERIFY(sameOutcome(project, whole_));
        const std::string alone = scratch_.write("moved/alone.tightrope", readBytes(whole_));
        QVERIFY(
            runTightrope({"run", alone, "--json"}).json().at("experiments").at(0).at("groups") ==
            report_.at("experiments").at(0).at("groups"));
    }
};

TIGHTROPE_TEST(RunCommandTest)

} // namespace tightrope::test

#include "run_command_test.moc"

#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/text/bytes.h>
#include <tightrope/io/text/output_file.h>

#include <map>

namespace tightrope::test {

class NothingLostTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    CommandResult inScratch(const QString& script) const {
        return runProgram("sh", {"-ec", R"(cd "$0"; PATH="$1:$PATH"; )" + script.toStdString(),
                                 scratch_.path(""), builtFile("bin")});
    }

    std::map<std::string, std::string> everyFile() const {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator(scratch_.path(""))) {
            if (entry.is_regular_file()) {
                files[entry.path()] = readBytes(entry.path());
            }
        }
        return files;
    }

private slots:
    void initTestCase() {
        scratch_.write("d.xml", R"(<labels><label name="y"/></labels>)");
        scratch_.write("d.csv", "x,y\n0.5,1\n-1,0\n2,1\n-3,0\n");
        scratch_.write("e.cfn", "1 0 1\n");
        const CommandResult made =
            inScratch("cp d.csv new.csv; cp d.csv other.csv; cp d.xml list.xml;"
                      "tightrope generate frustrated-triangle --out m.uai;"
                      "tightrope run p.tightrope --data d.csv --set passes=2 --seeds 2;"
                      "cp p.tightrope renamed.csv; ln -s new.csv soft.csv; ln new.csv hard.csv;"
                      "ln -s . here; ln -s later.csv ahead.csv; ln -s p.tightrope link.csv");
        QVERIFY2(made.status == 0, made.err.c_str());
    }

    void aClashIsRefusedBeforeAnythingIsWritten_data() {
        QTest::addColumn<QString>("cause");
        const auto refused = [](const char* cause, std::initializer_list<const char*> commands) {
            for (const char* command : commands) {
                QTest::newRow(command) << cause;
            }
        };
        refused("this is a project",
                {"predict p.tightrope new.csv --out p.tightrope",
                 "predict p.tightrope new.csv --out link.csv", "convert d.csv renamed.csv",
                 "generate multi-label --out fresh.csv --test-out renamed.csv",
                 "run p.tightrope --summary-csv p.tightrope"});
        refused("input",
                {"predict p.tightrope new.csv --out new.csv",
                 "predict p.tightrope new.csv --out soft.csv",
                 "predict p.tightrope soft.csv --out hard.csv",
                 "predict p.tightrope new.csv --out here/./new.csv",
                 "predict p.tightrope new.csv --out d.csv",
                 "predict p.tightrope new.csv --out d.xml", "convert m.uai m.uai",
                 "convert m.uai e.cfn --evidence e.cfn", "train d.csv --out d.csv",
                 "run p.tightrope --runs-csv d.csv", "run p.tightrope --out here/p.tightrope",
                 "run p.tightrope --relink other.csv --runs-csv other.csv",
                 "run q.tightrope --data new.csv --labels list.xml --runs-csv list.xml",
                 "merge p.tightrope renamed.csv --summary-csv d.csv"});
        refused("two outputs", {"generate multi-label --out a.csv --test-out here/a.csv",
                                "run p.tightrope --runs-csv later.csv --summary-csv ahead.csv",
                                "run q.tightrope --data d.csv --summary-csv q.tightrope",
                                "merge p.tightrope renamed.csv --out a --runs-csv a"});
        refused("folder", {"run q.tightrope --data d.csv --runs-csv nowhere/runs.csv"});
        refused("needs a value", {"train d.csv --out= --json", "train d.csv --out --json",
                                  "train d.csv --out=", "info d.csv --ignore= --json",
                                  "run p.tightrope --runs-csv --threads=1"});
        refused("empty", {"train d.csv --out ''"});
    }
    void aClashIsRefusedBeforeAnythingIsWritten() {
        QFETCH(QString, cause);
        const auto before = everyFile();
        const CommandResult result = inScratch(QString("tightrope ") + QTest::currentDataTag());
        QVERIFY2(result.status == 2 && QString(result.err.c_str()).contains(cause),
                 result.err.c_str());
        QVERIFY(everyFile() == before);
    }

    void predictionNeedsNoUsableLabels() {
        const CommandResult result = inScratch("printf 'x,y\\n4,TBD\\n-4,TBD\\n' > open.csv;"
                                               "tightrope predict p.tightrope open.csv");
        QVERIFY2(result.out.starts_with("example,y,") &&
                     result.out.find("\n2,0,") != std::string::npos,
                 result.err.c_str());
    }

    void aRepeatedCommandFindsItsReleasedRuns() {
        const Scratch folder;
        for (const std::string name : {"projects", "samples"}) {
            std::filesystem::copy(sourceFile("tests/data/" + name), folder.path(name));
        }
        const std::string project = folder.path("projects/trained-1.tightrope");
        const auto counts = [&] {
            const nlohmann::json info = runTightrope({"info", project, "--json"}).json();
            return std::pair(info["datasets"].size(), info["runs"].size());
        };
        const auto resume = [&](const std::string& file, std::vector<std::string> more = {}) {
            more.insert(more.begin(), {"train", folder.path("samples/" + file), "--lambda", "0.01",
                                       "--out", project, "--resume"});
            return runTightrope(more).status;
        };
        const auto before = counts();
        for (const char* file :
             {"fruit.arff", "words.crfsuite", "names.conll", "trees.conllu", "graphs.jsonl"}) {
            QCOMPARE(resume(file), 0);
            QCOMPARE(counts(), before);
        }
        QCOMPARE(runTightrope({"run", project, "--data", folder.path("samples/fruit.csv"),
                               "--labels=-2", "--set", "passes=5", "--set", "checkpoints=1",
                               "--sweep", "lambda=0.1,1", "--shuffled-control"})
                     .status,
                 0);
        QCOMPARE(counts(), before);
        QCOMPARE(resume("fruit.arff", {"--labels=-1"}), 0);
        QCOMPARE(counts(), std::pair(before.first + 1, before.second + 1));
    }

    void theEngineItselfNeverWritesOverAProject() {
        VERIFY_REFUSED(writeFile(scratch_.path("renamed.csv"), "x"), "0:", "this is a project");
    }

    void anEarlierOutputIsReplacedAndStreamsAreShared() {
        const CommandResult result = inScratch(
            "echo old >labels.csv; tightrope predict p.tightrope new.csv --out labels.csv;"
            "tightrope run p.tightrope --runs-csv /dev/null --summary-csv /dev/null;"
            "tightrope run p.tightrope --runs-csv /dev/stdout --summary-csv /dev/stdout >both");
        QVERIFY2(result.status == 0, result.err.c_str());
        QCOMPARE(std::ranges::count(readBytes(scratch_.path("labels.csv")), '\n'), 5);
    }
};

TIGHTROPE_TEST(NothingLostTest)

} // namespace tightrope::test

#include "nothing_lost_test.moc"

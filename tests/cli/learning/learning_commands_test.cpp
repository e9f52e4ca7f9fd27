#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/data_files.h>

namespace tightrope::test {

class LearningCommandsTest : public QObject {
    Q_OBJECT

    static nlohmann::json answerTo(std::vector<std::string> arguments) {
        arguments.emplace_back("--json");
        const CommandResult result = runTightrope(arguments);
        return result.status == 0 ? result.json() : throw Error(result.err);
    }

private slots:
    void trainReportsTheBounds() {
        const auto answer = answerTo({"train", "synthetic:planted-clique"});
        QVERIFY(answer["examples"] == 1000 && answer["dimension"] == 3 &&
                answer["status"] == "converged");
        QVERIFY(answer["dual"] <= answer["primal"]);
        QVERIFY(answer["test"]["distance_bounds"][0] <= answer["test"]["integrality_distance"]);
        const auto& bound = answer["bounds"]["corollary-1"];
        QVERIFY(bound["value"] < 0.55 && bound["guarantee"] == true && bound["vacuous"] == false);
        const CommandResult table = runTightrope({"train", sampleFile("graphs.jsonl")});
        QVERIFY(table.out.find("vacuous diagnostic") != std::string::npos);
    }

    void aTimeLimitThenResumeEndsAsOneRunDoes() {
        const Scratch scratch;
        const std::vector<std::string> run{
            "train", "synthetic:multi-label", "--examples", "100", "--seed", "3"};
        std::vector<std::string> saved = run;
        saved.insert(saved.end(),
                     {"--out", scratch.path("p.tightrope"), "--resume", "--time-limit", "0"});
        const auto stopped = answerTo(saved);
        QVERIFY(stopped["status"] == "stopped" && stopped["dual"].is_number());
        saved.resize(saved.size() - 2);
        auto resumed = answerTo(saved);
        auto whole = answerTo(run);
        QVERIFY(stopped["finished"] == false && resumed["finished"] == true);
        QVERIFY(resumed["run"] == stopped["run"] && whole["run"].is_null());
        for (const char* key : {"seconds", "run"}) {
            resumed.erase(key);
            whole.erase(key);
        }
        QCOMPARE(resumed.dump(), whole.dump());

        const auto certificate =
            answerTo({"certify", scratch.path("p.tightrope"), "synthetic:multi-label"});
        QVERIFY(certificate["bounds"]["held-out"]["guarantee"] == true);
        QVERIFY(certificate["bounds"]["held-out"]["value"] < 0.1);
    }

    void predictLabelsUnlabelledRows() {
        const Scratch scratch;
        const std::string project = scratch.path("p.tightrope");
        answerTo({"train",
                  scratch.write("train.csv", "a,b,p,q\n1,0,1,0\n0,1,0,1\n2,0,1,0\n0,3,0,1\n"),
                  "--labels=-2", "--out", project});
        const std::string fresh = scratch.write("new.csv", "a,b\n3,0\n0,2\n");
        const auto answer = answerTo({"predict", project, fresh});
        QCOMPARE(answer["predictions"][0].dump(),
                 R"({"answer":"integral","distance_bounds":[0.0,0.0],"example":"1",)"
                 R"("finished":true,"labels":["p"]})");
        QCOMPARE(answer["predictions"][1]["labels"].dump(), R"(["q"])");
        const auto certificate = answerTo({"certify", project, fresh, "--delta", "0.25"});
        VERIFY_NEAR(certificate["bounds"]["held-out"]["value"].get<double>(), 0.5, 1e-9);
        QCOMPARE(runTightrope({"predict", project, sampleFile("graphs.jsonl")}).status, 2);
        QCOMPARE(runTightrope({"predict", project, fresh, "--run", "absent"}).status, 2);
    }

    void certifyKnowsTheTrainingRowsInAnyOrder() {
        const Scratch scratch;
        const std::string project = scratch.path("p.tightrope");
        const auto trained = answerTo(
            {"train", scratch.write("train.csv", "a,hue,p\n1,red,1\n2,blue,0\n3,red,1\n4,blue,0\n"),
             "--labels=-1", "--scale", "unit", "--out", project});
        QCOMPARE(trained["bounds"]["risk"]["unmet"].dump(),
                 R"(["the features were fitted to the sample"])");
        const auto heldOut = [&](const std::string& rows) {
            return answerTo({"certify", project,
                             scratch.write("new.csv", "hue,a\n" + rows)})["bounds"]["held-out"];
        };
        QVERIFY(heldOut("blue,2\nred,1\n")["guarantee"] == false);
        std::string rows = "blue,4\n";
        for (int row = 0; row < 19; ++row) {
            rows += "red," + std::to_string(10 + row) + '\n';
        }
        const auto oneLeak = heldOut(rows);
        QVERIFY(oneLeak["guarantee"] == true && oneLeak["terms"]["seen"] == 0.05);
    }

    void otherColumnsMakeNoDataFresh() {
        const Scratch scratch;
        const std::string project = scratch.path("p.tightrope");
        const std::string train = scratch.path("train.csv");
        const std::string test = scratch.path("test.csv");
        answerTo({"generate", "multi-label:3:3", "--examples", "40", "--out", train, "--test-out",
                  test});
        const std::string column = answerTo({"info", train, "--labels=-3"})["columns"][0]["name"];
        const std::vector<std::string> narrower{"train",    train,  "--test", test,   "--labels=-3",
                                                "--ignore", column, "--out",  project};
        answerTo({"run", project, "--data", train, "--test", test, "--labels=-3", "--sweep",
                  "lambda=0.1,1"});
        QVERIFY(answerTo(narrower)["bounds"]["held-out"]["guarantee"] == false);
        QVERIFY(answerTo({"certify", project, test})["bounds"]["held-out"]["guarantee"] == false);

        const std::string words = scratch.write("words.conll", "a X\nb Y\n\nc Y\n");
        const std::string tagged = scratch.write("tagged.conll", "a N X\nb V Y\n\nc V Y\n");
        QVERIFY(answerTo({"train", tagged, "--test", words})["test"]["seen_share"] == 1);
    }

    void aTwoClassTestSetMayHoldOneClass() {
        const Scratch scratch;
        const auto answer =
            answerTo({"train", scratch.write("train.svm", "+1 1:1\n-1 1:-1\n"), "--test",
                      scratch.write("test.svm", "+1 1:2\n+1 1:3\n"), "--lambda", "0.01"});
        QVERIFY(answer["test"]["hamming"] == 0);
    }

    void theDefaultLambdaOfGeneratedDataIsFixedBeforehand() {
        const auto lambdaAt = [](const char* seed) {
            return answerTo({"train", "synthetic:multi-label", "--examples", "20", "--seed",
                             seed})["options"]["lambda"];
        };
        QVERIFY(lambdaAt("1") == lambdaAt("2") && lambdaAt("1") == lambdaAt("3"));
    }

    void predictListsTheElementsOfSets() {
        const Scratch scratch;
        const std::string project = scratch.path("p.tightrope");
        answerTo({"train", "synthetic:sets:6:2", "--examples", "5", "--out", project});
        const CommandResult result =
            runTightrope({"predict", project, "synthetic:sets:6:2", "--examples", "5"});
        QVERIFY2(result.out.starts_with("example,element"), result.err.c_str());
        QCOMPARE(std::ranges::count(result.out, '\n'), 11);
    }

    void anExperimentOnShuffledLabelsSaysSo() {
        const Scratch scratch;
        const auto answer = answerTo({"run", scratch.path("p.tightrope"), "--data",
                                      sampleFile("fruit.arff"), "--set", "shuffle-labels=true"});
        QVERIFY(answer["experiments"][0]["groups"][0]["shuffled"] == true);
    }

    void aParserWritesTheTreesItLearnt() {
        const Scratch scratch;
        const std::string treebank = sampleFile("trees.conllu");
        const auto answer =
            answerTo({"train", treebank, "--structure", "parse", "--loss", "product",
                      "--checkpoints", "1", "--out", scratch.path("p.tightrope")});
        QVERIFY(answer["objective"] == "max-all (bracketed)" && answer["train"]["hamming"] == 0);
        answerTo({"predict", scratch.path("p.tightrope"), treebank, "--out",
                  scratch.path("parsed.conllu")});
        const Dataset given = readDataset(treebank).data;
        const Dataset parsed = readDataset(scratch.path("parsed.conllu")).data;
        QVERIFY(std::ranges::equal(given.examples, parsed.examples, {}, &Example::heads,
                                   &Example::heads));
    }

    void aModelFileTrainsOnItsGraph() {
        const auto answer =
            answerTo({"train", sourceFile("tests/data/cases/triangle.uai"), "--examples", "300"});
        QVERIFY(answer["bounds"]["corollary-1"]["guarantee"] == true);
    }

    void wideDataStaysSparse() {
        const auto answer =
            answerTo({"train", sourceFile("tests/data/cases/wide.svm"), "--lambda", "0.01"});
        QVERIFY(answer["dimension"] == 15'000'006 && answer["train"]["hamming"] == 0);
    }

    void aModelBeyondTheMemoryIsRefused() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the sanitizer needs more address space than the limit allows");
#endif
        const Scratch scratch;
        std::string rows;
        for (int row = 0; row < 1000; ++row) {
            rows += std::to_string(row) + ' ' + std::to_string(60 * row + 1) + ":1\n";
        }
        const CommandResult result = runProgram(
            "/bin/sh", {"-c", R"(ulimit -v 1000000; exec "$0" train "$1")",
                        builtFile("bin/tightrope").string(), scratch.write("wide.svm", rows)});
        QCOMPARE(result.status, 2);
        QVERIFY2(result.err.find("the limit here is 1.0 GB") != std::string::npos,
                 result.err.c_str());
    }

    void boundWorksFromNumbers() {
        const auto answer =
            answerTo({"bound", "corollary-1", "--examples", "100", "--empirical", "0.2",
                      "--dimension", "50", "--feature-bound", "1", "--radius", "10"});
        VERIFY_NEAR(answer["value"].get<double>(), 3.12225905, 1e-8);
        QVERIFY(answer["vacuous"] == true && answer["examples_needed"] > 100);
        const auto heldOut = answerTo(
            {"bound", "held-out", "--examples", "4", "--empirical", "0", "--binary-pairwise"});
        QVERIFY(heldOut["value"] < 1 && heldOut["vacuous"] == true &&
                heldOut["guarantee"] == false);
        QVERIFY(heldOut["examples_needed"] == 5);
    }

    void reproduceGivesARowForEachMethod() {
        const auto rows = answerTo(
            {"reproduce", "random-outputs", "--space", "sets", "--repetitions", "2"})["rows"];
        QCOMPARE(rows.size(), 3);
        QVERIFY(rows[2]["method"] == "random/all" && rows[2]["test_distortion"]["interval"] > 0);
        QVERIFY(rows[1]["angle"]["mean"] < rows[0]["angle"]["mean"]);
    }

    void badUsageNamesTheCause() {
        const std::string clique = "synthetic:planted-clique";
        for (const auto& [arguments, cause] :
             std::vector<std::pair<std::vector<std::string>, std::string>>{
                 {{"train", "synthetic:nothing"}, "planted-clique"},
                 {{"train", clique, "--lambda", "0"}, "lambda"},
                 {{"train", clique, "--resume"}, "--out"},
                 {{"train", clique, "--holdout", "0.2", "--folds", "3"}, "only one"},
                 {{"run", "unmade.tightrope", "--data", clique, "--test", clique, "--set",
                   "folds=3"},
                  "only one"},
                 {{"generate", "denoising", "--field", "5", "--out", "unmade.uai"}, "--field"},
                 {{"bound", "risk", "--examples", "10"}, "--dimension"},
                 {{"reproduce", "random-outputs", "--repetitions", "0"}, "repetitions"}}) {
            const CommandResult result = runTightrope(arguments);
            QCOMPARE(result.status, 2);
            QVERIFY2(result.err.find(cause) != std::string::npos, result.err.c_str());
        }
    }
};

TIGHTROPE_TEST(LearningCommandsTest)

} // namespace tightrope::test

#include "learning_commands_test.moc"

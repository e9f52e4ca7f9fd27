#include "tests/support/command_line.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/answers/answer_file.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>

namespace tightrope::test {

/// `solve --explain`, `--state-costs` and `--probabilities`, and handing results on.
class QuestionsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::string triangle_ = scratch_.path("triangle.LG");

    static nlohmann::json solved(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"solve", "--json"});
        return runTightrope(arguments).json();
    }

    static void dropSeconds(nlohmann::json& value) {
        if (value.is_object()) {
            value.erase("seconds");
            value.erase("stages");
            std::ranges::for_each(value, dropSeconds);
        }
    }

private slots:
    void initTestCase() { writeModel(triangle_, frustratedTriangle()); }

    void answersAllQuestionsAtOnce() {
        const auto answer = solved({triangle_, "--explain", "--state-costs", "--probabilities"});
        QCOMPARE(answer.at("broken").at(0).at("loses").get<double>(), 1);
        QVERIFY(!answer.contains("conflict"));
        VERIFY_NEAR(answer.at("state_costs").at("least").at(0).at(0).get<double>(), 0.2, 1e-9);
        const auto& probabilities = answer.at("probabilities");
        QVERIFY(probabilities.at("status") == "exact");
        VERIFY_NEAR(probabilities.at("log_z").get<double>(), 4.14578736, 1e-8);
        VERIFY_NEAR(probabilities.at("best").get<double>(), std::exp(2.5 - 4.14578736), 1e-8);
        QCOMPARE(probabilities.at("marginals").size(), 3U);
    }

    void anInfeasibleModelGetsAConflictAndNoProbabilities() {
        const auto answer = solved({triangle_, "--explain", "--probabilities", "--clamp", "x0=1",
                                    "--forbid", "x2=0", "--forbid", "x2=1"});
        QVERIFY(answer.at("conflict").at("evidence") == nlohmann::json::parse("[[2, 0], [2, 1]]"));
        QVERIFY(answer.at("conflict").at("minimal") == true);
        QVERIFY(answer.at("probabilities").at("status") == "infeasible");
    }

    void questionsThatNeedExactSearchSaySo() {
        const CommandResult result =
            runTightrope({"solve", triangle_, "--explain", "--only", "relaxed"});
        QVERIFY(result.status != 0 && result.err.find("--explain") != std::string::npos);
    }

    void aSavedAnswerIsWhatSolvePrints() {
        const FactorGraph graph = frustratedTriangle();
        writeAnswer(scratch_.path("a.json"), graph, {}, analyse(compile(graph), {}));
        auto saved = nlohmann::json::parse(readBytes(scratch_.path("a.json")));
        auto printed = solved({triangle_});
        dropSeconds(saved);
        dropSeconds(printed);
        QCOMPARE(saved.dump(), printed.dump());
    }

    void aNetworkIsWrittenBackAsOne() {
        FactorGraph network = readModel(sampleFile("rain.uai")).graph;
        network.setVariableName(0, "wet (or not); | 1");
        network.setStateNames(0, {"a, b", "größer"});
        QVERIFY(writeModel(scratch_.path("a.bif"), network).empty());
        const FactorGraph back = readModel(scratch_.path("a.bif")).graph;
        QCOMPARE(back.variableName(0), network.variableName(0));
        QCOMPARE(back.stateName(0, 0), "a, b");
        QCOMPARE(back.stateName(0, 1), "größer");
        QCOMPARE(allScores(back), allScores(network));
        writeModel(scratch_.path("a.uai"), back);
        QVERIFY(readBytes(scratch_.path("a.uai")).starts_with("BAYES\n"));
        QCOMPARE(allScores(readModel(scratch_.path("a.uai")).graph), allScores(network));

        FactorGraph observed = network;
        observed.clamp(1, 2);
        QCOMPARE(writeModel(scratch_.path("b.bif"), observed).size(), 1U);
        QCOMPARE(readBytes(scratch_.path("b.bif")), readBytes(scratch_.path("a.bif")));
        writeModel(scratch_.path("b.uai"), observed);
        QCOMPARE(allScores(readModel(scratch_.path("b.uai")).graph), allScores(observed));
        VERIFY_REFUSED(writeModel(scratch_.path("c.bif"), frustratedTriangle()), "0:", "network");
    }

    void asiaGivesItsPublishedPosteriors() {
        REQUIRE_REFERENCE_DATA();
        const std::string asia = referenceFile("models/asia.bif").string();
        // Lauritzen and Spiegelhalter (1988): the fourth variable is lung cancer, and "yes" is
        // first.
        const auto prior = solved({asia, "--probabilities"}).at("probabilities");
        VERIFY_NEAR(prior.at("marginals").at(3).at(0).get<double>(), 0.055, 1e-12);
        const auto smoker =
            solved({asia, "--probabilities", "--clamp", "lung=yes"}).at("probabilities");
        VERIFY_NEAR(smoker.at("evidence").get<double>(), 0.055, 1e-12);
        VERIFY_NEAR(smoker.at("marginals").at(2).at(0).get<double>(), 0.05 / 0.055, 1e-12);
    }
};

TIGHTROPE_TEST(QuestionsTest)

} // namespace tightrope::test

#include "questions_test.moc"

#include "tests/support/command_line.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/model_files.h>
#include <tightrope/model/generators.h>

namespace tightrope::test {

/// `solve --proof`, `check` and `solve --persistency`.
class CheckTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::string triangle_ = scratch_.path("triangle.LG");
    std::string proof_ = scratch_.path("a.proof");

    nlohmann::json proveAndCheck(const std::string& model, std::vector<std::string> solving,
                                 std::vector<std::string> checking = {}) {
        solving.insert(solving.begin(), {"solve", model, "--proof", proof_, "--json"});
        checking.insert(checking.begin(), {"check", model, proof_, "--json"});
        solved_ = runTightrope(solving).json();
        return runTightrope(checking).json();
    }

    nlohmann::json solved_;

private slots:
    void initTestCase() { writeModel(triangle_, frustratedTriangle()); }

    void checksWhatSolveWrote() {
        const auto exact = proveAndCheck(triangle_, {});
        QVERIFY(exact.at("valid") == true && exact.at("optimal") == true);
        VERIFY_NEAR(exact.at("upper_bound").get<double>(), 2.5, 1e-8);
        VERIFY_NEAR(exact.at("value").get<double>(), 2.5, 1e-12);
        QVERIFY(solved_.at("proof").at("upper_bound") == exact.at("upper_bound"));
        QVERIFY(runTightrope({"check", triangle_, proof_}).out.find("is optimal") !=
                std::string::npos);

        const auto relaxed = proveAndCheck(triangle_, {"--only", "relaxed"});
        QVERIFY(relaxed.at("valid") == true && relaxed.at("optimal") == false);
        VERIFY_NEAR(relaxed.at("upper_bound").get<double>(), 3.3, 1e-8);
    }

    void evidenceComesFromTheCommandAndNotFromTheProof() {
        const std::vector<std::string> clamp{"--clamp", "x0=0"};
        VERIFY_NEAR(proveAndCheck(triangle_, clamp, clamp).at("upper_bound").get<double>(), 2.3,
                    1e-8);
        const auto without = proveAndCheck(triangle_, clamp);
        QVERIFY(without.at("optimal") == false && without.at("upper_bound").get<double>() >= 2.5);

        const std::vector<std::string> nothing{"--forbid", "x0=0", "--forbid", "x0=1"};
        const auto infeasible = proveAndCheck(triangle_, nothing, nothing);
        QVERIFY(infeasible.at("valid") == true && infeasible.at("infeasible") == true);
        QVERIFY(infeasible.at("upper_bound").is_null());
    }

    void aStoppedAnswerReportsTheBoundThatIsProven() {
        const std::string hard = scratch_.path("hard.LG");
        writeModel(hard, generateModel("clique", {.size = 100}).graph);
        const auto checked = proveAndCheck(hard, {"--time-limit", "0.5"});
        QVERIFY(solved_.at("exact").at("status") == "stopped");
        QVERIFY(checked.at("valid") == true && checked.at("optimal") == false);
        QVERIFY(checked.at("upper_bound") == solved_.at("exact").at("upper_bound"));
    }

    void aDamagedProofIsRefusedWithItsLine() {
        const std::string damaged =
            scratch_.write("bad.proof", "tightrope-proof 1\nprecision 9\nstep 0\njoin 99\n");
        const CommandResult result = runTightrope({"check", triangle_, damaged, "--json"});
        QCOMPARE(result.status, 2);
        QVERIFY(result.err.find("bad.proof:4: there is no such region") != std::string::npos);
        QVERIFY(result.json().at("valid") == false && result.json().at("line") == 4);
        QVERIFY(result.json().at("upper_bound").is_null() &&
                result.json().at("infeasible") == false);
        QCOMPARE(runTightrope({"check", triangle_, scratch_.path("absent")}).status, 2);
        QCOMPARE(runTightrope({"check", triangle_, scratch_.path("")}).status, 2);
    }

    void refusesAPlaceWhereNoProofCanGo() {
        for (const std::string& place :
             {triangle_, scratch_.path("a.proof.gz"), scratch_.path("absent/a.proof")}) {
            QCOMPARE(runTightrope({"solve", triangle_, "--proof", place}).status, 2);
        }
        QCOMPARE(readModel(triangle_).graph.factorCount(), 6);
    }

    void listsThePossibleStates() {
        FactorGraph graph = frustratedTriangle();
        graph.addFactor({graph.addVariable(3)}, {1, 0, 1});
        const std::string tied = scratch_.path("tied.LG");
        writeModel(tied, graph);
        const auto found =
            runTightrope({"solve", tied, "--persistency", "--json"}).json().at("persistency");
        QVERIFY(found.at("status") == "optimal");
        QVERIFY(found.at("possible_states") == nlohmann::json::parse("[[1],[1],[0],[0,2]]"));
        QVERIFY(found.at("settled_variables") == 3 && found.at("tied_variables") == 1);
        QVERIFY(runTightrope({"solve", tied, "--persistency"}).out.find("Settled: 3 of 4") !=
                std::string::npos);
        const auto narrowed =
            runTightrope({"solve", tied, "--persistency", "--json"}).json().at("distance_bounds");
        const auto wide = runTightrope({"solve", tied, "--json"}).json().at("distance_bounds");
        QVERIFY(narrowed[0] >= wide[0] && narrowed[1] <= wide[1]);
        QCOMPARE(runTightrope({"solve", tied, "--persistency", "--only", "relaxed"}).status, 2);
    }
};

TIGHTROPE_TEST(CheckTest)

} // namespace tightrope::test

#include "check_test.moc"

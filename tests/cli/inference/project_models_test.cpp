#include "tests/support/command_line.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/io/model_files.h>

namespace tightrope::test {

/// `PROJECT --model NAME --scenario NAME`.
class ProjectModelsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::string project_ = scratch_.path("p.tightrope");

    CommandResult run(std::vector<std::string> command, const std::string& scenario) const {
        command.insert(command.begin() + 1, project_);
        command.insert(command.end(), {"--model", "triangle", "--scenario", scenario, "--json"});
        return runTightrope(command);
    }

private slots:
    void initTestCase() {
        ProjectModel model{.name = "triangle",
                           .graph = std::make_shared<FactorGraph>(frustratedTriangle())};
        model.scenarios = {{.name = "seen", .ruledOut = {{0, 1}}},
                           {.name = "tight", .clusters = {{Cluster::Kind::Cycle, {0, 1, 2}}}}};
        Project project;
        project.add(model);
        model.name = "tried";
        tryOut(model, [](FactorGraph& graph) { graph.clamp(0, 0); });
        project.add(model);
        ProjectStore(project_).save(project);
    }

    void aSurveyTakesEveryModel() {
        const auto rows = runTightrope({"survey", project_, "--json"}).json().at("models");
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows[1].at("file") == project_ + ": tried");
        VERIFY_NEAR(rows[1].at("exact").at("value").get<double>(), 2.3, 1e-9);
    }

    void solveTakesTheEvidenceAndTheTightening() {
        VERIFY_NEAR(run({"solve"}, "seen").json()["exact"]["value"].get<double>(), 2.3, 1e-9);
        VERIFY_NEAR(run({"solve"}, "tight").json()["relaxed"]["value"].get<double>(), 2.5, 1e-6);
        const CommandResult tried = runTightrope({"solve", project_, "--model", "tried", "--json"});
        VERIFY_NEAR(tried.json()["exact"]["value"].get<double>(), 2.3, 1e-9);
        QVERIFY(tried.err.find("trial clamps") != std::string::npos);
    }

    void theOtherCommandsTakeTheSameModel() {
        const std::string proof = scratch_.path("a.proof");
        const std::string solution = scratch_.path("a.sol");
        QCOMPARE(run({"solve", "--proof", proof, "--solution", solution}, "seen").status, 0);
        QVERIFY(run({"check", proof}, "seen").json().at("optimal") == true);
        VERIFY_NEAR(run({"score", solution}, "seen").json()["value"].get<double>(), 2.3, 1e-9);
        QVERIFY(run({"info"}, "seen").json().at("variables") == 3);
        QCOMPARE(run({"convert", scratch_.path("a.LG")}, "seen").status, 0);
        QCOMPARE(readModel(scratch_.path("a.LG")).graph.score(std::vector{1, 0, 0}), forbidden);
    }

    void aWrongChoiceListsTheRightOnes() {
        const CommandResult unnamed = runTightrope({"solve", project_});
        QCOMPARE(unnamed.status, 2);
        QVERIFY(unnamed.err.find("triangle") != std::string::npos);
        QVERIFY(run({"solve"}, "nothing").err.find("tight") != std::string::npos);
        writeModel(scratch_.path("m.LG"), frustratedTriangle());
        QCOMPARE(runTightrope({"solve", scratch_.path("m.LG"), "--scenario", "seen"}).status, 2);
        QCOMPARE(run({"solve", "--solution", project_}, "seen").status, 2);
    }
};

TIGHTROPE_TEST(ProjectModelsTest)

} // namespace tightrope::test

#include "project_models_test.moc"

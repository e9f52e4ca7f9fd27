#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/data_files.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/model/generators.h>
#include <tightrope/structured/synthetic.h>

namespace tightrope::test {

class GenerateTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

private slots:
    void writesWhatTheEngineGenerates() {
        const std::string file = scratch_.path("a.LG");
        for (const ModelGenerator& generator : modelGenerators()) {
            if (generator.usualStates == 0) {
                continue;
            }
            const bool coupled = std::ranges::count(generator.options, "coupling") > 0;
            QCOMPARE(runTightrope({"generate", std::string(generator.name), "--size", "5",
                                   "--states", "3", "--coupling", coupled ? "potts" : "mixed",
                                   "--seed", "4", "--out", file})
                         .status,
                     0);
            const FactorGraph expected =
                generateModel(generator.name,
                              {.size = 5, .states = 3, .coupling = Coupling::Potts, .seed = 4})
                    .graph;
            const FactorGraph found = readModel(file).graph;
            QCOMPARE(found.factorCount(), expected.factorCount());
            for (int factor = 0; factor < found.factorCount(); ++factor) {
                QVERIFY(found.expandedScores(factor) == expected.expandedScores(factor));
            }
        }
    }

    void modelsWithRulesKeepTheirBestAssignment() {
        const std::string file = scratch_.path("a.cfn");
        for (const char* kind : {"sudoku", "timetable", "knapsack"}) {
            QCOMPARE(runTightrope({"generate", kind, "--seed", "3", "--out", file}).status, 0);
            const ModelGenerator& usual =
                *std::ranges::find(modelGenerators(), kind, &ModelGenerator::name);
            const FactorGraph made = generateModel(kind, {.size = std::max(usual.usualSize, 1),
                                                          .states = std::max(usual.usualStates, 2),
                                                          .seed = 3})
                                         .graph;
            const nlohmann::json exact =
                runTightrope({"solve", file, "--only", "exact", "--json"}).json().at("exact");
            QCOMPARE(made.score(exact.at("assignment").get<Assignment>()),
                     exact.at("value").get<double>());
        }
        QVERIFY(
            runTightrope({"generate", "sudoku", "--size", "4", "--out", file}).err.find("--size") !=
            std::string::npos);
    }

    /// In the right picture, a bright bar lies two pixels further left.
    void takesPictures() {
        const std::string left = sourceFile("tests/data/pictures/left.png");
        const std::string right = sourceFile("tests/data/pictures/right.png");
        const std::string file = scratch_.path("a.cfn");
        const auto best = [&] {
            return runTightrope({"solve", file, "--json"})
                .json()
                .at("exact")
                .at("assignment")
                .get<Assignment>();
        };
        QCOMPARE(runTightrope({"generate", "stereo", "--left", left, "--right", right, "--states",
                               "4", "--out", file})
                     .status,
                 0);
        QCOMPARE(best(), Assignment(24, 2));
        QCOMPARE(runTightrope(
                     {"generate", "denoising", "--image", left, "--strength", "0.3", "--out", file})
                     .status,
                 0);
        const Assignment clean = best();
        QCOMPARE(Assignment(clean.begin(), clean.begin() + 8),
                 (Assignment{0, 0, 0, 0, 1, 1, 0, 0}));
        for (const auto& [picture, cause] :
             {std::pair(scratch_.write("text.png", "not a picture"), "text.png"),
              {scratch_.write("cut.png", readBytes(left).substr(0, 50)), "cut.png"}}) {
            const CommandResult result =
                runTightrope({"generate", "denoising", "--image", picture, "--out", file});
            QVERIFY2(result.status == 2 && result.err.find(cause) != std::string::npos,
                     result.err.c_str());
        }
        QCOMPARE(runTightrope({"generate", "stereo", "--left", left, "--out", file}).status, 2);
        QCOMPARE(runTightrope({"generate", "grid", "--image", left, "--out", file}).status, 2);
    }

    void writesDataWithItsTestSet() {
        QCOMPARE(runTightrope({"generate", "segmentation", "--examples", "2", "--out",
                               scratch_.path("a.jsonl"), "--test-out", scratch_.path("b.jsonl")})
                     .status,
                 0);
        const RunData expected = generateData("segmentation", {.examples = 2});
        const Dataset found = readDataset(scratch_.path("b.jsonl")).data;
        const Example& ours = expected.test->examples[1];
        QCOMPARE(found.features.names, expected.test->features.names);
        QVERIFY(found.examples[1].nodes == ours.nodes);
        QCOMPARE(found.examples[1].gridWidth, ours.gridWidth);
        QVERIFY(found.examples[1].edges == ours.edges);
        for (int node = 0; node < ours.nodeCount(); ++node) {
            QCOMPARE(found.labelNames[found.examples[1].labels[node]],
                     expected.test->labelNames[ours.labels[node]]);
        }
    }

    void refusesWhatDoesNotApply() {
        const std::string file = scratch_.path("c.csv");
        QCOMPARE(runTightrope({"generate", "grid"}).status, 2);
        QCOMPARE(runTightrope({"generate", "grid", "--out", file}).status, 2);
        QCOMPARE(runTightrope({"generate", "unicorn", "--out", file}).status, 2);
        QCOMPARE(runTightrope({"generate", "multi-label", "--size", "3", "--out", file}).status, 2);
        QVERIFY(!std::filesystem::exists(file));
    }
};

TIGHTROPE_TEST(GenerateTest)

} // namespace tightrope::test

#include "generate_test.moc"

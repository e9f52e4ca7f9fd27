#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/data_files.h>
#include <tightrope/io/model_files.h>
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
                QVERIFY(std::ranges::equal(found.scores(factor), expected.scores(factor)));
            }
        }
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

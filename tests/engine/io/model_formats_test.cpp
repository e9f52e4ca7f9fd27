#include "tests/engine/io/fault_rows.h"
#include "tests/support/random_models.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>

namespace tightrope::test {

class ModelFormatsTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    LoadedModel read(const char* name, std::string_view text) const {
        return readModel(scratch_.write(name, text));
    }

private slots:
    void uaiTakesWhatPublicFilesHold() {
        const LoadedModel loaded = read(
            "a.uai", "BAYES 2.0 1 2\n3 0 1 1 1 1\n1 0\n2\t6.8e-005\n+1e101#x\n2 .5 1e-100 stray");
        QCOMPARE(loaded.graph.scores(0)[0], forbidden);
        QCOMPARE(loaded.graph.scores(1)[0], std::log(6.8e-5));
        QCOMPARE(loaded.graph.scores(1)[1], std::log(1e101));
        QCOMPARE(loaded.graph.scores(2)[1], std::log(1e-100));
        QCOMPARE(loaded.warnings.size(), 1U);
        QVERIFY(loaded.warnings[0].find(":6: ignored") != std::string::npos);
    }

    void onlyWhollyEqualTablesAreShared() {
        const FactorGraph graph = read("a.LG", "MARKOV 1 2 3 1 0 1 0 1 0 2 1 2 2 1 2 2 1 25").graph;
        QCOMPARE(graph.scores(0).data(), graph.scores(1).data());
        QCOMPARE(graph.scores(2)[1], 25.0);
    }

    void evidenceComesInEveryDialect() {
        for (const char* text : {"1 1 2", "1\n1 1 2\n"}) {
            FactorGraph graph = readModel(sampleFile("rain.uai")).graph;
            readEvidence(scratch_.write("a.evid", text), graph);
            QCOMPARE(graph.clampedState(1), 2);
        }
        FactorGraph graph = readModel(sampleFile("rain.uai")).graph;
        readEvidence(scratch_.write("a.evid", "0"), graph);
        readEvidence(scratch_.write("a.evid", "1\n0"), graph);
        VERIFY_REFUSED(readEvidence(scratch_.write("a.evid", "2\n0 0\n1 3"), graph),
                       "3:", "no state 3");
        VERIFY_REFUSED(readEvidence(scratch_.write("a.evid", "3 0 0 1 1"), graph), "1:", "3 pairs");
        VERIFY_REFUSED(readEvidence(scratch_.write("a.evid", "2 1 0 0 1 0 1"), graph),
                       "1:", "2 samples");
        QVERIFY(graph.ruledOut().empty());
    }

    void bifKeepsNamesAndOrder() {
        const FactorGraph graph = readModel(sampleFile("garden.bif")).graph;
        QCOMPARE(graph.variableName(2), "grün");
        QCOMPARE(graph.findState(0, "12+"), 2);
        VERIFY_NEAR(graph.score(std::vector{0, 1, 1}), std::log(0.5 * 0.3 * 0.95), 1e-12);
        VERIFY_NEAR(graph.score(std::vector{1, 0, 0}), std::log(0.3 * 0.2 * 0.9), 1e-12);
        QCOMPARE(graph.score(std::vector{2, 0, 0}), forbidden);
    }

    void cfnCostsBecomeScores() {
        const FactorGraph graph = readModel(sampleFile("costs.cfn")).graph;
        QCOMPARE(graph.stateName(2, 1), "green");
        QCOMPARE(graph.score(std::vector{0, 0, 0}), -(1.5 + 2 + 2 + 1));
        QCOMPARE(graph.score(std::vector{1, 0, 1}), -(-0.25 + 0.5 + 0 + 1));
        QCOMPARE(graph.score(std::vector{0, 1, 2}), forbidden);
    }

    void libDaiLabelsMayHaveGaps() {
        const FactorGraph graph = read("a.fg", "1\n\n2\n9 4\n2 3\n1\n1 2.5").graph;
        QCOMPARE(graph.findVariable("x9"), 1);
        QCOMPARE(graph.score(std::vector{0, 1}), std::log(2.5));
        QCOMPARE(graph.score(std::vector{1, 0}), forbidden);
    }

    void faultsNameTheirLine_data() {
        const FaultRows row;
        const QString uai = "MARKOV\n1\n2\n1\n1 0\n2\n";
        row("comma.uai", uai + "0,5 1", "7:", "decimal point");
        row("underflow.uai", uai + "1\n1e-400", "8:", ".LG");
        row("infinite.LG", uai + "1\ninf", "8:", "not a finite number");
        row("nan.LG", uai + "nan 1", "7:", "not a finite number");
        row("twice.uai", "MARKOV\n1\n2\n1\n2 0 0\n4 1 1 1 1", "5:", "twice");
        row("no-states.uai", "MARKOV\n1\n0\n0", "3:", "at least one state");
        row("factors.uai", "MARKOV\n1\n2\n400000000\n1 0", "4:", "too short");
        row("entries.uai", "MARKOV\n2\n90000 90000\n1\n2 0 1", "5:", "limit");
        row("promise.uai", "MARKOV\n2\n20000 20000\n1\n2 0 1\n400000000 1", "6:", "ends inside");
        row("negative.fg", "1\n1\n0\n2\n1\n0 -1", "6:", "negative");
        row("index.fg", "1\n1\n0\n2\n1\n2 1", "6:", "no entry 2");
        row("states.fg", "2\n1 0 2 0\n1 0 3 0", "3:", "2 on line 2");
        row("entries.fg", "1\n2 0 1 30000 30000 0", "2:", "limit");
        row("sparse.fg", "2\n2 0 1 3000 3000 0\n2 0 1 3000 3000 0", "3:", "for each byte");
        row("sparse.cfn", "{{p <1} {a 4000 b 4000}\n{{[a b] 0 []}}}", "2:", "for each byte");
        row("states.uai", "MARKOV\n1\n400000000\n0", "3:", "for each byte");
        row("promise.fg", "4000000000\n1 0 2 0", "1:", "too short");
        const QString bif = "variable a { type discrete [2] {x, y}; }\n";
        row("short.bif", bif + "probability (a) {\ntable 1; }", "3:", "2 probabilities");
        row("nan.bif", bif + "probability (a) {\ntable 1, nan; }", "3:", "not a finite");
        row("unknown.bif", bif + "probability (a | b) { }", "2:", "no variable named 'b'");
        row("cut.bif", bif, "1:", "no table");
        const QString cfn = "{problem {p <9} variables {a 2} functions {\n";
        row("size.cfn", cfn + "f {scope [a] costs [1 2 3]}}}", "2:", "3 entries");
        row("nan.cfn", cfn + "f {scope [a] costs [1 nan]}}}", "2:", "not a number");
        row("global.cfn", cfn + "f {scope [a] type salldiff}}}", "2:", "only tables");
        row("deep.cfn", QString(100'000, '['), "1:", "expected");
    }
    void faultsNameTheirLine() {
        FaultRows::verify([](const std::string& path) { readModel(path); });
    }

    void writersRoundTrip() {
        for (const char* name : {"a.LG", "a.uai.gz", "a.cfn"}) {
            int written = 0;
            for (int seed = 0; seed < 60; ++seed) {
                const FactorGraph graph = awkwardModel(seed);
                if (refusalOf([&] { writeModel(scratch_.path(name), graph); }) != "no error") {
                    continue;
                }
                ++written;
                const auto before = allScores(graph);
                const auto after = allScores(readModel(scratch_.path(name)).graph);
                QCOMPARE(after.size(), before.size());
                for (std::size_t index = 0; index < before.size(); ++index) {
                    VERIFY_NEAR(after[index], before[index],
                                1e-7 * std::max(1.0, std::abs(before[index])));
                }
            }
            QVERIFY2(written >= (name == std::string("a.LG") ? 60 : 25), name);
        }
    }

    void shortNumbersAndNamesComeBackExactly() {
        for (const char* name : {"rain.uai", "scores.LG", "costs.cfn"}) {
            const FactorGraph graph = readModel(sampleFile(name)).graph;
            QVERIFY(writeModel(scratch_.path(name), graph).empty());
            QVERIFY2(readModel(scratch_.path(name)).graph == graph, name);
        }
        const FactorGraph named = readModel(sampleFile("garden.bif")).graph;
        QCOMPARE(writeModel(scratch_.path("a.uai"), named).size(), 1U);
        QCOMPARE(writeModel(scratch_.path("a.cfn"), named).size(), 1U);
    }

    void aRefusalLeavesTheOldFile() {
        const std::string path = scratch_.write("old.uai", "old");
        const FactorGraph huge = readModel(sourceFile("tests/data/cases/huge.LG")).graph;
        VERIFY_REFUSED(writeModel(path, huge), "0:", ".LG");
        QCOMPARE(readBytes(path), "old");
        VERIFY_REFUSED(writeModel(scratch_.path("a.bif"), huge), "0:", ".cfn");
        VERIFY_REFUSED(writeModel(scratch_.path("nowhere/a.LG"), huge), "0:", "folder");
    }
};

TIGHTROPE_TEST(ModelFormatsTest)

} // namespace tightrope::test

#include "model_formats_test.moc"

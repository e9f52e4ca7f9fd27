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
        QCOMPARE(readEvidence(scratch_.write("a.evid", "0\n1 0"), graph).size(), 1U);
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

    void bifTakesRealNames() {
        using Names = std::array<std::string, 2>;
        for (const Names& states : {Names{"very low", "high"},
                                    {"[0_5]", "_5_9]"},
                                    {"(0,5]", "(5,9]"},
                                    {"[0;5)", "[5;9)"},
                                    {"#1", "#2"},
                                    {"a(1)", "b|c"}}) {
            const QString text =
                QString("variable heat (C) { type discrete [2] { %1, %2// at noon\n }; }\n"
                        "variable b { type discrete [2] { no yes }; }\n"
                        "probability ( heat (C) ) { table 0.3, 0.7; }\n"
                        "probability ( b | heat (C) ) { (%2) 0.1, 0.9; (%1) 0.6, 0.4; }")
                    .arg(states[0].c_str(), states[1].c_str());
            const FactorGraph graph = read("a.bif", text.toStdString()).graph;
            QCOMPARE(graph.variableName(0), "heat (C)");
            QCOMPARE((Names{graph.stateName(0, 0), graph.stateName(0, 1)}), states);
            VERIFY_NEAR(graph.score(std::vector{1, 1}), std::log(0.7 * 0.9), 1e-12);
        }
    }

    void cfnTakesKeysInAnyOrderAndImpliedNames() {
        const LoadedModel loaded =
            read("a.cfn", R"({"functions": {"f": {"costs": ["v1", "v0", 3// cheap
            ], "defaultcost": 5, "scope": ["x1", "x0"]}}, "variables": [2, 2], "problem": {"mustbe": "<10", "name": ">"})");
        QCOMPARE(allScores(loaded.graph).size(), 4U);
        QCOMPARE(loaded.graph.score(std::vector{0, 1}), -3.0);
        QCOMPARE(loaded.graph.score(std::vector{1, 0}), -5.0);
        QCOMPARE(loaded.graph.findState(0, "v1"), 1);
        QVERIFY(!loaded.graph.scoreToBeat());
        QCOMPARE(loaded.warnings.size(), 1U);
    }

    void theBoundOfCfnIsKeptOrItsLossIsTold() {
        const FactorGraph graph =
            read("a.cfn", "{{p <0.5} {a 2 b 2} {{[a] [0 0.3]} {[b] [0 0.25]}}}").graph;
        QCOMPARE(graph.scoreToBeat(), -0.5);
        QVERIFY(writeModel(scratch_.path("b.cfn"), graph).empty());
        QVERIFY(readModel(scratch_.path("b.cfn")).graph == graph);
        QVERIFY(readBytes(scratch_.path("b.cfn")).find(">-0.") == std::string::npos);
        for (const char* name : {"b.uai", "b.LG", "b.lp"}) {
            QVERIFY(writeModel(scratch_.path(name), graph).at(0).find("mustbe") !=
                    std::string::npos);
        }
    }

    void writersKeepSmallScoresBesidePenaltiesOrRefuse() {
        for (const char* table : {"-1e20 0.01 0.02", "-1e9 1.25e-9 3e-9"}) {
            const FactorGraph graph =
                read("a.LG", std::string("MARKOV 1 3 1 1 0 3 ") + table).graph;
            VERIFY_REFUSED(writeModel(scratch_.path("b.cfn"), graph), "0:", ".LG");
            VERIFY_REFUSED(writeModel(scratch_.path("b.uai"), graph), "0:", ".LG");
            writeModel(scratch_.path("b.LG"), graph);
            QVERIFY(readModel(scratch_.path("b.LG")).graph == graph);
        }
    }

    void scopesAreWrittenInOrder() {
        const FactorGraph graph = read("a.LG", "MARKOV 2 2 3 1 2 1 0 6 1 2 3 4 5 6").graph;
        for (const char* name : {"b.LG", "b.cfn"}) {
            writeModel(scratch_.path(name), graph);
            QVERIFY(readModel(scratch_.path(name)).graph ==
                    read("c.LG", "MARKOV 2 2 3 1 2 0 1 6 1 3 5 2 4 6").graph);
        }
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
        row("sparse.cfn", "{{p <1} {a 9000000}\n{{[a] 0 []}}}", "2:", "for each byte");
        row("states.uai", "MARKOV\n1\n400000000\n0", "3:", "for each byte");
        row("promise.fg", "4000000000\n1 0 2 0", "1:", "too short");
        const QString bif = "variable a { type discrete [2] {x, y}; }\n";
        row("short.bif", bif + "probability (a) {\ntable 1; }", "3:", "2 probabilities");
        row("nan.bif", bif + "probability (a) {\ntable 1, nan; }", "3:", "not a finite");
        row("unknown.bif", bif + "probability (a | b) { }", "2:", "no variable named 'b'");
        row("hash.bif", "# no comment\n" + bif, "1:", "found '#'");
        row("order.bif",
            bif + "variable b { type discrete [2] {x, y}; }\nprobability (a) {table .5 "
                  ".5;}\nprobability (b | a) {table .3 .7 .1 .9;}",
            "4:", "changes fastest");
        row("surplus.uai", uai + "1 2\n2\n3 4", "8:", "numbers follow");
        row("surplus.fg", "1\n1 0 2 0\n1 0 2 0", "3:", "numbers follow");
        row("order.uai", "BAYES 2 2 3 2 1 0 2 0 1 2 .5 .5 6 .1 .2 .3 .3 .6 .5",
            "1:", "changes slowest");
        row("cut.bif", bif, "1:", "no table");
        const QString cfn = "{problem {p <9} variables {a 2} functions {\n";
        row("size.cfn", cfn + "f {scope [a] costs [1 2 3]}}}", "2:", "3 entries");
        row("nan.cfn", cfn + "f {scope [a] costs [1 nan]}}}", "2:", "not a number");
        row("global.cfn", cfn + "f {scope [a] type salldiff}}}", "2:", "'params'");
        row("tuple.cfn", cfn + "f {scope [a] defaultcost 0 costs [v0 1 v1]}}}", "2:", "cut short");
        row("early.cfn", cfn + "}} g {scope [a] costs [1 2]}}}", "2:", "ended before");
        row("keys.cfn", R"({"problem": {"mustbe": "<9"}, "variables": {"1": 2}})",
            "1:", "not be a number");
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
            const FactorGraph back = readModel(scratch_.path(name)).graph;
            QVERIFY2(allScores(back) == allScores(graph), name);
            QCOMPARE(back.variableName(0), graph.variableName(0));
            QCOMPARE(back.stateName(2, 1), graph.stateName(2, 1));
            QCOMPARE(back.factorName(1), graph.factorName(1));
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

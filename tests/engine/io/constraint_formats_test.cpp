#include "tests/engine/io/fault_rows.h"
#include "tests/support/huge_costs.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/wide_models.h"

#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>

#include <fmt/format.h>

#include <numeric>

namespace tightrope::test {
namespace {

/// The score of each assignment, with the last variable fastest.
std::vector<double> scoresInOrder(const FactorGraph& graph) {
    std::vector<double> scores;
    Assignment assignment(graph.variableCount());
    for (int at = 0; at >= 0;) {
        scores.push_back(graph.score(assignment));
        for (at = graph.variableCount() - 1; at >= 0 && ++assignment[at] == graph.states(at);
             --at) {
            assignment[at] = 0;
        }
    }
    return scores;
}

} // namespace

class ConstraintFormatsTest : public QObject {
    Q_OBJECT
    Scratch scratch_;

    LoadedModel read(const char* name, std::string_view text) const {
        return readModel(scratch_.write(name, text));
    }

private slots:
    void globalFunctionsCostWhatTheyDoInToulbar2_data() {
        QTest::addColumn<QString>("costs");
        const auto row = [](const char* function, const char* costs) {
            QTest::newRow(function) << costs;
        };
        row("salldiff var 3", "9 6 6 3 0 6 9 6");
        row("salldiff dec 3", "18 9 6 3 0 9 18 6");
        row("salldiff var 1000", "- - - - 0 - - -");
        row("walldiff hard 3", "3 3 6 3 0 3 3 6");
        row("walldiff lin 3", "9 6 6 3 0 6 9 6");
        row("walldiff quad 3", "27 12 6 3 0 12 27 6");
        row("wsum hard 3 != 3", "0 0 0 3 0 0 0 0");
        row("wsum quad 3 == 3", "27 12 3 0 27 108 243 3");
        row("wsum quad 3 < 3", "0 0 0 3 48 147 300 0");
        row("wsum quad 3 > 3", "48 27 12 3 0 0 0 12");
        row("wvarsum lin 3 <", "3 0 3 0 3 30 21 3");
        row("wvaramong hard 3 1 0", "3 3 3 0 3 0 3 3");
        row("sgcc var 3 2 0 1 1 1 2 2", "9 6 3 3 3 6 9 3");
        row("sgcc dec 3 2 0 1 1 1 2 2", "15 9 3 6 3 6 9 3");
        row("sgccdp var 3 2 0 1 1 1 2 2", "15 9 3 6 3 6 9 3");
        row("sgcc wdec 3 2 0 1 1 1 10 1 2 2 100 200", "230 120 10 110 100 200 201 10");
        row("wgcc hard 3 2 0 1 1 1 2 2", "6 6 3 6 3 3 6 3");
        row("wgcc quad 3 2 0 1 1 1 2 2", "39 15 3 6 3 12 15 3");
        row("samong var 3 1 2 1 0", "6 3 0 0 0 0 3 0");
        row("ssame 3 2 2 0 1 2 3", "0 3 6 6 6 3 0 0");
        row("wsame quad 3", "0 6 24 18 12 6 0 0");
        row("max 1 2 0 0 5 3 3 7", "5 5 5 5 7 1 7 1");
        row("sregular var 3 1 1 0 1 0 1 0 0 0", "0 3 6 6 9 9 12 6");
        row("clique 1 1 1 1 1 1 1 1 1", "0 0 - 0 0 0 0 -");
        // toulbar2 1.1 lacks these, so they are worked out from its later manual.
        row("knapsackp 5 1 0 2 1 1 3 1 2 4 2 1 5 3 5", "- 0 0 - 0 - 0 0");
        row("knapsackv 5 3 0 0 2 1 1 3 3 1 5", "- 0 0 - 0 - - 0");
        row("wdiverse 3 0 0 0 0", "- - - - 0 0 0 -");
        row("salldiffkp hard 1000", "- - - - 0 - - -");
    }
    void globalFunctionsCostWhatTheyDoInToulbar2() {
        QFETCH(QString, costs);
        const FactorGraph graph = read("a.wcsp", fmt::format("p 4 4 1 1000 4 4 4 4 4 0 1 2 3 -1 {}",
                                                             QTest::currentDataTag()))
                                      .graph;
        QStringList found;
        for (const std::string_view digits :
             {"0000", "0001", "0011", "0012", "0123", "3330", "3333", "1001"}) {
            Assignment assignment;
            for (const char digit : digits) {
                assignment.push_back(digit - '0');
            }
            const double score = graph.score(assignment);
            found << (score == forbidden ? "-" : QString::number(0 - score));
        }
        QCOMPARE(found.join(' '), costs);
        QVERIFY(!graph.scoreToBeat());
    }

    void arithmeticFunctionsBecomeSharedTables() {
        const FactorGraph graph = read("a.wcsp", "p 3 3 4 50 -3 -3 3 2 0 1 -1 < 0 1 2 1 2 -1 < 0 1 "
                                                 "2 0 2 -1 disj 1 2 7 2 0 2 -1 sdisj 1 1 2 2 3 4")
                                      .graph;
        QCOMPARE(graph.expandedScores(0),
                 (std::vector<double>{-1, 0, 0, forbidden, -1, 0, forbidden, forbidden, -1}));
        QCOMPARE(graph.scores(1).data(), graph.scores(0).data());
        QCOMPARE(graph.expandedScores(2), (std::vector<double>{-7, 0, 0, -7, -7, 0, 0, -7, -7}));
        QCOMPARE(graph.expandedScores(3),
                 (std::vector<double>{forbidden, 0, -4, 0, forbidden, -4, -3, -3, -7}));
    }

    void cfnParametersComeInAnyOrderOrWithoutTags() {
        const auto withFunction = [&](std::string_view function) {
            return read("a.cfn", fmt::format("{{{{p <9}} {{a 3 b -3 c 3}} {{f {}}}}}", function))
                .graph;
        };
        const FactorGraph expected =
            read("a.wcsp", "p 3 3 1 9 3 3 3 3 0 1 2 -1 wamong lin 2 1 2 1 1").graph;
        for (const char* function :
             {"{[a b c] wamong {lin 2 [2] 1 1}}",
              "{params {cost 2 max 1 metric lin min 1 values [2]} scope [a b c] type wamong}"}) {
            QVERIFY2(withFunction(function).wideRule(0) == expected.wideRule(0), function);
        }
    }

    /// A cost at the bound is not hard if another function can make up for it.
    void aRuleIsHardOnlyIfNothingCanPayForIt() {
        for (const int reward : {0, 1}) {
            const FactorGraph graph =
                read(
                    "a.cfn",
                    fmt::format("{{{{p <5}} [2 2] {{{{[0 1] salldiff [var 5]}} {{[0] [-{} 0]}}}}}}",
                                reward))
                    .graph;
            QCOMPARE(std::get<AllDifferentRule>(graph.wideRule(0)).cost,
                     reward == 0 ? hardCost : 5);
            QCOMPARE(graph.score(std::vector{0, 0}), reward == 0 ? forbidden : -4);
            QCOMPARE(graph.score(std::vector{1, 1}), forbidden);
        }
    }

    void onlyWideSparseTablesBecomeRules() {
        for (const int arity : {10, 40}) {
            std::vector<int> scope(arity);
            std::iota(scope.begin(), scope.end(), 0);
            const FactorGraph graph =
                read("a.wcsp",
                     fmt::format("p {0} 2 2 99 {1} -{0} {2} 1 1 {3} 7 {0} {2} 1 -1", arity,
                                 fmt::join(std::vector(arity, 2), " "), fmt::join(scope, " "),
                                 fmt::join(std::vector(arity, 1), " ")))
                    .graph;
            QCOMPARE(graph.isWide(1), arity == 40);
            QVERIFY(arity == 40 ? &graph.wideRule(0) == &graph.wideRule(1) : graph.sharesTable(1));
            QCOMPARE(graph.score(std::vector(arity, 1)), -14.0);
            QCOMPARE(graph.score(std::vector(arity, 0)), -2.0);
        }
    }

    void sparseTablesStaySparseOnceTheirFullFormsWouldNotFit() {
        constexpr int variables = 20;
        std::string text = fmt::format("p {} 1000 {} 99\n{}\n", variables, variables - 1,
                                       fmt::join(std::vector(variables, 1000), " "));
        for (int variable = 1; variable < variables; ++variable) {
            text += fmt::format("2 {} {} 2 1\n7 7 1\n", variable - 1, variable);
        }
        const FactorGraph graph = read("a.wcsp", text).graph;
        QVERIFY(!graph.isWide(0) && graph.isWide(variables - 2));
        QCOMPARE(graph.score(std::vector(variables, 7)), -19.0);
        QCOMPARE(graph.score(std::vector(variables, 8)), -38.0);
    }

    void clausesMeanTheSameInEveryForm() {
        const FactorGraph old = readModel(sampleFile("weighted.wcnf")).graph;
        QVERIFY(old.isWide(0) && !old.isWide(1));
        QCOMPARE(old.score(std::vector(8, 0)), forbidden);
        QCOMPARE(old.score(std::vector{0, 1, 1, 0, 0, 0, 0, 1}), -8.0);
        QVERIFY(old ==
                read("a.wcnf",
                     "h 8 7 6 5 4 3 2 1 0\nh -1 -2 0 3 1 1 0\nc why\n4 2\n0\n2 -2 3 0 5 -3 -8 0")
                    .graph);
        QCOMPARE(scoresInOrder(read("a.cnf", "p cnf 2 3\n1 -1 0\n0\n-2 1 0\n%\n0\n").graph),
                 (std::vector<double>{-1, -2, -1, -1}));
        const LoadedModel huge = read(
            "a.wcnf",
            "p wcnf 1 2 9223372036854775807\n9223372036854775806 1 0\n9223372036854775807 -1 0");
        QCOMPARE(scoresInOrder(huge.graph), (std::vector<double>{-0x1p63, forbidden}));
        QCOMPARE(huge.warnings.size(), 1U);
    }

    void quadraticFilesKeepTheirConventions() {
        QVERIFY(scoresInOrder(readModel(sampleFile("cut.qpbo")).graph) ==
                scoresInOrder(readModel(sampleFile("pairs.qubo")).graph));
        QCOMPARE(scoresInOrder(read("a.qpbo", "2 2\n1 1 3\n1 2 5").graph),
                 (std::vector<double>{0, 0, -3, -13}));
        QCOMPARE(scoresInOrder(read("a.qpbo", "-2 -2\n1 1 3\n1 2 5").graph),
                 (std::vector<double>{13, -7, -13, 7}));
    }

    void bayesianNetworksAgree() {
        const FactorGraph graph = readModel(sampleFile("lawn.net")).graph;
        QCOMPARE(graph.stateName(1, 1), "a bit damp");
        VERIFY_NEAR(graph.score(std::vector{1, 2}), std::log(0.3 * 0.8), 1e-12);
        QVERIFY(graph == readModel(sampleFile("lawn.xmlbif")).graph);
        for (const char* name : {"a.bif", "a.xml"}) {
            QVERIFY2(graph == read(name, readBytes(sampleFile("lawn.xmlbif"))).graph, name);
        }
        const LoadedModel counts =
            read("a.net", "class c { inputs = (); discrete node a { states = (\"\" \"\"); }"
                          "potential (a |) { data = (1 3); } }");
        VERIFY_NEAR(counts.graph.score(std::vector{1}), std::log(0.75), 1e-12);
        QCOMPARE(counts.warnings.size(), 1U);
    }

    void faultsNameTheirLine_data() {
        const FaultRows row;
        const QString wcsp = "p 2 2 1 9\n2 2\n";
        row("grammar.wcsp", wcsp + "2 0 1 -1\nsgrammar var 1", "4:", "'sgrammar' cannot be read");
        row("edit.wcsp", wcsp + "2 0 1 -1 sregular\nedit 1", "4:", "not 'edit'");
        row("state.wcsp", wcsp + "1 0 0 1\n2 5", "4:", "no state 2");
        row("variable.wcsp", wcsp + "1 2 0 0", "3:", "no variable '2'");
        row("twice.wcsp", wcsp + "2 1 1 0 0", "3:", "twice");
        row("negative.wcsp", wcsp + "1 0 0 1 0 -5", "3:", "0 or more");
        row("shared.wcsp", wcsp + "1 0 0 -1", "3:", "no shared table 1");
        row("promise.wcsp", wcsp + "1 0 0 4000000000", "3:", "too short");
        row("surplus.wcsp", wcsp + "1 0 0 0\n1 1 0 0", "4:", "numbers follow");
        row("interval.wcsp", "p 2 9 1 9\n-9000 -9000\n2 0 1 -1 >= 0 0", "3:", "for each byte");
        const QString cfn = "{{p <9} {a 2 b 2} {\n";
        row("tree.cfn", cfn + "f {scope [a b] type MST params []}}}", "2:", "'MST' cannot be read");
        row("lack.cfn", cfn + "f {[a b] salldiff {metric var}}}}", "2:", "lack 'cost'");
        row("idle.cfn", cfn + "f {[a b] salldiff {var 1\n2}}}}", "3:", "no use");
        row("reward.cfn", cfn + "f {[a b] salldiff {var -1}}}}", "2:", "reward");
        QString scope;
        QString weights;
        for (int item = 0; item < 50; ++item) {
            scope += QString(" %1").arg(item);
            weights += QString(" %1").arg((1LL << 50) + (1LL << item));
        }
        row("vast.cfn",
            QString("{{p <9} [%1] {\nload {[%2] knapsack {%3 [%4]}}}}")
                .arg(QString("2 ").repeated(50), scope, QString::number((51LL << 49)), weights),
            "2:", "factor 'load'");
        row("few.cnf", "p cnf 2 2\n1 2 0", "2:", "1 of its 2 clauses");
        row("many.cnf", "p cnf 2 1\n1 2 0\n1 0", "3:", "one more");
        row("literal.cnf", "p cnf 2 1\n1 3 0", "2:", "no variable 3");
        row("bare.cnf", "1 2 0", "1:", "p cnf");
        row("cut.wcnf", "h 1 0\n3 1 2", "2:", "ends");
        row("vast.wcnf", "1 2000000000 0", "1:", "limit");
        row("index.qpbo", "2 1\n0 1 5", "2:", "from 1");
        row("cut.qubo", "p qubo 0 2 2 1\n0 0 1\n1 1 1", "3:", "ends");
        const QString net = "node a { states = (\"x\" \"y\"); }\n";
        row("bare.net", net, "1:", "no table");
        row("size.net", net + "potential (a) { data = (1 0 0); }", "2:", "3 entries");
        row("utility.net", net + "utility u { }", "2:", "not utility nodes");
        row("formula.net", net + "potential (a) { model_data = (Binomial(1, 0.5)); }",
            "2:", "expressions");
        const QString xml =
            "<BIF><NETWORK><VARIABLE><NAME>a</NAME><OUTCOME>x</OUTCOME></VARIABLE>\n";
        row("open.xmlbif", xml + "</BIF>", "2:", "well-formed");
        row("unknown.xmlbif", xml + "<DEFINITION>\n<FOR>b</FOR></DEFINITION></NETWORK></BIF>",
            "3:", "named 'b'");
    }
    void faultsNameTheirLine() {
        FaultRows::verify([](const std::string& path) { readModel(path); });
    }

    /// WCSP may shift and scale the scores, and says by how much.
    void rulesComeBackWithTheirScores() {
        for (const char* name : {"a.cfn", "a.wcsp", "a.LG"}) {
            for (int seed = 0; seed < 200; ++seed) {
                const FactorGraph graph = wideModel(seed);
                if (hasHugeCost(graph) && !std::string_view(name).ends_with("LG")) {
                    continue;
                }
                double offset = 0;
                double scale = 1;
                for (const std::string& warning : writeModel(scratch_.path(name), graph)) {
                    if (const QStringList words = QString(warning.c_str()).split(' ');
                        words[0] == "WCSP") {
                        offset = words[words.indexOf("minus") - 1].toDouble();
                        scale = words[words.indexOf("minus") + 1].toDouble();
                    }
                }
                const auto before = scoresInOrder(graph);
                const auto after = scoresInOrder(readModel(scratch_.path(name)).graph);
                QCOMPARE(after.size(), before.size());
                for (std::size_t index = 0; index < before.size(); ++index) {
                    VERIFY_NEAR((after[index] + offset) / scale, before[index],
                                1e-9 + 1e-15 * std::min(std::abs(before[index]), 1e12));
                }
            }
        }
    }

    void aHugeCostIsWrittenOnlyIfTheOtherScoresKeepTheirDigits() {
        FactorGraph graph;
        graph.addFactor({graph.addVariable(2)}, {0, -0.125});
        graph.addVariable(2);
        graph.addWideFactor(std::vector{0, 1},
                            AllDifferentRule{stateIndices(graph.stateCounts()), 1e9});
        writeModel(scratch_.path("a.wcsp"), graph);
        QVERIFY(scoresInOrder(readModel(scratch_.path("a.wcsp")).graph) ==
                (std::vector<double>{-1e12, 0, -125, -1e12 - 125}));
        graph.setScores(0, std::vector{0, -1.0 / 3});
        VERIFY_REFUSED(writeModel(scratch_.path("a.wcsp"), graph), "0:", "15 digits");
    }

    void sharedTablesAndNamedRulesSurviveWriting() {
        const FactorGraph graph = readModel(sampleFile("shifts.wcsp")).graph;
        for (const char* name : {"a.cfn", "a.wcsp"}) {
            QVERIFY(writeModel(scratch_.path(name), graph).empty());
            const FactorGraph back = readModel(scratch_.path(name)).graph;
            QVERIFY2(back == graph, name);
            QCOMPARE(back.scores(2).data(), back.scores(3).data());
        }
    }

    void fullTablesRefuseALargeRuleByName() {
        FactorGraph graph;
        std::vector<int> scope(30);
        std::ranges::generate(scope, [&] { return graph.addVariable(2); });
        graph.setFactorName(
            graph.addWideFactor(scope, ParityRule{stateIndices(graph.stateCounts())}), "check");
        VERIFY_REFUSED(writeModel(scratch_.path("a.uai"), graph), "0:", "'check'");
        graph.addFactor({0}, {0, -1});
        graph.clamp(0, 1);
        graph.setSwitchedOff(0, true);
        for (const char* name : {"a.LG", "a.cfn", "a.wcsp"}) {
            const auto warnings = writeModel(scratch_.path(name), graph);
            QVERIFY(warnings.back().find("'check' is switched off") != std::string::npos);
            const FactorGraph back = readModel(scratch_.path(name)).graph;
            Assignment odd(30);
            QCOMPARE(back.score(odd), forbidden);
            odd[0] = 1;
            QCOMPARE(back.score(odd), -1.0);
        }
    }

    void solutionsComeInEveryDialect() {
        const FactorGraph graph = readModel(sampleFile("lawn.net")).graph;
        const auto solution = [&](std::string_view text) {
            return readSolution(scratch_.write("a.sol", text), graph).assignment;
        };
        for (const char* text : {"1 2", "1\n2\n", "0 0\n1 2\n", "yes wet", "lawn=wet rain=yes",
                                 "MPE\n2 1 2", "MPE\n1\n2 1 2", "MAP\n2 0 0\n-BEGIN-\n2 1 2\n"}) {
            QVERIFY2(solution(text) == (Assignment{1, 2}), text);
        }
        VERIFY_REFUSED(solution("1 2 0"), "1:", "3 states");
        VERIFY_REFUSED(solution("1\n3"), "2:", "no state '3'");
        VERIFY_REFUSED(solution("MPE\n3 1 2"), "2:", "number of variables");
        VERIFY_REFUSED(solution("rain=no rain=yes"), "1:", "twice");
        writeSolution(scratch_.path("b.sol"), Assignment{1, 2});
        QCOMPARE(readBytes(scratch_.path("b.sol")), "1 2\n");
        writeSolution(scratch_.path("b.mpe"), Assignment{1, 2});
        QCOMPARE(readBytes(scratch_.path("b.mpe")), "MPE\n2 1 2\n");
    }

    void satSolversAnswersAreSolutions() {
        const FactorGraph graph = read("a.cnf", "p cnf 3 1\n1 2 3 0").graph;
        const auto solution = [&](std::string_view text) {
            return readSolution(scratch_.write("out.txt", text), graph).assignment;
        };
        for (const char* text :
             {"c solver 1.0\nc\ns SATISFIABLE\nv 1 -2\nc more\nv 3 0\nc exit 10", "SAT\n1 -2 3 0\n",
              "o 7\nv 000\no 2\ns OPTIMUM FOUND\nv 101\n", "v 3 1 -2"}) {
            QVERIFY2(solution(text) == (Assignment{1, 0, 1}), text);
        }
        VERIFY_REFUSED(solution("c\ns UNSATISFIABLE"), "2:", "no assignment");
        VERIFY_REFUSED(solution("c\nv 1 3 0"), "2:", "variable 2 is neither");
        VERIFY_REFUSED(solution("v 1 2 3\nv -2"), "2:", "both ways");
        VERIFY_REFUSED(solution("v 1011"), "1:", "3 variables");
    }
};

TIGHTROPE_TEST(ConstraintFormatsTest)

} // namespace tightrope::test

#include "constraint_formats_test.moc"

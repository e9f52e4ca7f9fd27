#include "tests/cli/measures/made_data.h"
#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

namespace tightrope::test {

class PredictOptionsTest : public QObject {
    Q_OBJECT

    using Json = nlohmann::json;

    Scratch scratch_;
    const std::string table_ = scratch_.path("table.tightrope");
    const std::string tagger_ = scratch_.path("tagger.tightrope");
    const std::string rows_ = scratch_.write("rows.csv", madeTable(40, 2).text);
    const std::string sentences_ = scratch_.write("more.conll", madeSentences(30, 4).text);
    Json tableRun_;
    Json taggerRun_;

    static void verifyRefused(const std::vector<std::string>& arguments, std::string_view cause) {
        const CommandResult result = runTightrope(arguments);
        QVERIFY2(result.status == 2 && result.err.find(cause) != std::string::npos,
                 result.err.c_str());
    }

    static std::string firstColumn(const std::string& text) {
        QStringList words;
        for (const QString& line : QString::fromStdString(text).trimmed().split('\n')) {
            words << (line.isEmpty() ? "|" : line.section('\t', 0, 0));
        }
        return words.join(' ').toStdString();
    }

private slots:
    void initTestCase() {
        tableRun_ = runTightrope({"train", scratch_.write("table.csv", madeTable(100, 1).text),
                                  "--labels=-5", "--test", rows_, "--out", table_, "--json",
                                  "--by-label", "--checkpoints", "1"})
                        .json();
        taggerRun_ = runTightrope({"train", scratch_.write("tags.conll", madeSentences(60, 3).text),
                                   "--test", sentences_, "--out", tagger_, "--json", "--by-label",
                                   "--checkpoints", "1"})
                         .json();
    }

    void aLabelledFileGetsTheFiguresThatTrainingGaveIt() {
        for (const auto& [project, data, run] :
             {std::tuple(table_, rows_, tableRun_), std::tuple(tagger_, sentences_, taggerRun_)}) {
            const Json test =
                runTightrope({"predict", project, data, "--json", "--by-label"}).json()["test"];
            QVERIFY(test["micro_f1"] > 0.5 && test.contains("by_label"));
            for (const auto& [name, value] : test.items()) {
                QVERIFY2(value.is_null() || value == run["test"][name], name.c_str());
            }
        }
    }

    void placeholdersAndJunkGiveNoFigures() {
        for (const char* text :
             {"a,b\n1,2\n", "a,b,L0,L1,L2,L3,L4\n1,2,,,,,\n", "a,b,L0\n1,2,soon\n"}) {
            const Json answer =
                runTightrope({"predict", table_, scratch_.write("new.csv", text), "--json"}).json();
            QVERIFY(answer["test"].is_null() && answer["predictions"].size() == 1);
        }
        const std::string marks = scratch_.write("new.conll", "O1\t?\nO2\t?\n");
        QVERIFY(runTightrope({"predict", tagger_, marks, "--json"}).json()["test"].is_null());
    }

    void theCsvHoldsWhatTheJsonDoes() {
        std::vector<std::string> command{"predict", tagger_,    sentences_, "--inference",
                                         "exact",   "--scores", "--best",   "2"};
        const QStringList lines = QString::fromStdString(runTightrope(command).out).split('\n');
        command.emplace_back("--json");
        const Json first = runTightrope(command).json()["predictions"][0];
        const auto cell = [&](const char* column) {
            return lines[2].split(',')[lines[0].split(',').indexOf(column)];
        };
        QCOMPARE(cell("answer"), "integral");
        QCOMPARE(cell("margin_B-place").toDouble(), first["margins"][1]["B-place"].get<double>());
        QCOMPARE(cell("marginal_O").toDouble(), first["marginals"][1]["O"].get<double>());
        QCOMPARE(cell("best_2").toStdString(), first["best"][1]["labels"][1].get<std::string>());
        QCOMPARE(cell("score_2").toDouble(), first["best"][1]["score"].get<double>());
    }

    void eachVariableOfADrawnGraphGetsTheScoresOfItsOwnStates() {
        const std::string model = scratch_.write("mixed.uai", "MARKOV 2 3 2 1 2 0 1 6 1 2 3 4 5 6");
        const std::string project = scratch_.path("mixed.tightrope");
        runTightrope({"train", model, "--examples", "20", "--out", project, "--checkpoints", "1"});
        std::vector<std::string> command{"predict",    project, "synthetic:drawn-graph",
                                         "--examples", "1",     "--scores"};
        const QStringList lines = QString::fromStdString(runTightrope(command).out).split('\n');
        command.emplace_back("--json");
        const Json margins = runTightrope(command).json()["predictions"][0]["margins"];
        QVERIFY(margins.size() == 2 && margins[0].size() == 3 && margins[1].size() == 2);
        const QStringList second = lines[2].split(',');
        QCOMPARE(second[5].toDouble(), margins[1].front().get<double>());
        QVERIFY(second.size() == 11 && second[7].isEmpty());
    }

    void givenLabelsAreKeptOrRefusedWithTheirLine() {
        const Json rows = runTightrope({"predict", table_, "--keep-labels", "--json",
                                        scratch_.write("part.csv", "a,b,L4,L0\n3,0,1,?\n3,0,,0\n")})
                              .json();
        const Json& first = rows["predictions"][0]["labels"];
        QVERIFY(first.front() == "L0" && first.back() == "L4" && rows["test"].is_null());
        QVERIFY(rows["predictions"][1]["labels"].dump().find("L0") == std::string::npos);
        const Json tags = runTightrope({"predict", tagger_, "--keep-labels", "--json", "--sentence",
                                        "O1 O2/I-place O3"})
                              .json();
        QCOMPARE(tags["predictions"][0]["labels"].dump(), R"(["B-place","I-place","O"])");
        verifyRefused({"predict", tagger_, "--keep-labels",
                       scratch_.write("clash.conll", "a\tO\n\nb\tO\nc\tI-place\n")},
                      "clash.conll:3: no legal");
        verifyRefused({"predict", tagger_, "--keep-labels",
                       scratch_.write("novel.conll", "a\tO\nb\tB-film\n")},
                      "never saw the label");
    }

    void aRowBecomesAModelWithTheSameBestScore() {
        const std::string model = scratch_.path("row.cfn");
        QCOMPARE(runTightrope({"predict", table_, rows_, "--as-model", "7", "--out", model}).status,
                 0);
        const Json best = runTightrope({"predict", table_, rows_, "--best", "1", "--json"}).json();
        VERIFY_NEAR(runTightrope({"solve", model, "--json"}).json()["exact"]["value"].get<double>(),
                    best["predictions"][6]["best"][0]["score"].get<double>(), 1e-6);
        verifyRefused({"predict", table_, rows_, "--as-model", "41", "--out", model},
                      "no example 41");
    }

    void runningTextIsSplitIntoWords() {
        const std::string prose = scratch_.write(
            "prose.txt",
            "“Ann's dog,” she said... (in the U.S.) :)\n\n#tag at 3.5, http://a.b/c!\n");
        const CommandResult result = runTightrope({"predict", tagger_, prose});
        QCOMPARE(firstColumn(result.out), "“ Ann 's dog , ” she said ... ( in the U.S. ) :) | "
                                          "#tag at 3.5 , http://a.b/c !");
        QVERIFY(result.err.find("plain text") != std::string::npos);
        const std::string spaced =
            runTightrope({"predict", tagger_, "--sentence", "Oui\u202f! a\u00a0b"}).out;
        QCOMPARE(firstColumn(spaced), "Oui ! a b");
        const std::string pairs = scratch_.write("pairs.txt", "Ann O\nBo O\n");
        QCOMPARE(firstColumn(runTightrope({"predict", tagger_, pairs, "--text"}).out),
                 "Ann O | Bo O");
        verifyRefused(
            {"predict", tagger_, scratch_.write("torn.txt", "a O\nb c d e O\nf O\ng O\n")},
            "torn.txt:2:");
        verifyRefused({"predict", table_, "--sentence", "no words"}, "only a tagger or a parser");
        verifyRefused({"predict", tagger_, "--sentence", " "}, "no words");
    }

    void aParserGuessesThePartsOfSpeechOfTypedWords() {
        std::string treebank;
        for (const auto& [noun, verb] :
             {std::pair("dogs", "barked"), std::pair("cats", "purred")}) {
            treebank.append("1\tthe\t_\tDET\t_\t_\t2\tdet\t_\t_\n2\t").append(noun);
            treebank.append("\t_\tNOUN\t_\t_\t3\tnsubj\t_\t_\n3\t").append(verb);
            treebank.append("\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n");
        }
        const std::string trees = scratch_.write("trees.conllu", treebank);
        const std::string parser = scratch_.path("parser.tightrope");
        runTightrope(
            {"train", trees, "--structure", "parse", "--out", parser, "--checkpoints", "1"});
        const std::string parsed =
            runTightrope({"predict", parser, "--sentence", "the cows mooed"}).out;
        QVERIFY2(parsed.find("cows\t_\tNOUN\t_\t_\t3\t") != std::string::npos &&
                     parsed.find("mooed\t_\tVERB\t_\t_\t0\t") != std::string::npos,
                 parsed.c_str());
        QVERIFY(runTightrope({"predict", parser, trees, "--json"}).json()["test"]["accuracy"] == 1);
        verifyRefused({"predict", parser, trees, "--scores"}, "not labellings");
    }
};

TIGHTROPE_TEST(PredictOptionsTest)

} // namespace tightrope::test

#include "predict_options_test.moc"

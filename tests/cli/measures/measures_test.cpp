#include "tests/cli/measures/made_data.h"
#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

namespace tightrope::test {

class MeasuresTest : public QObject {
    Q_OBJECT

    using Json = nlohmann::json;

    Scratch scratch_;
    std::string python_;

    Json referenceScores(const Json& truth, const Json& given) const {
        const Json both{{"truth", truth}, {"given", given}};
        return runProgram(python_, {sourceFile("tests/cli/measures/reference_scores.py"),
                                    scratch_.write("answers.json", both.dump())})
            .json();
    }

    static void compareFigures(const Json& ours, const Json& reference) {
        QVERIFY(reference["figures"].size() >= 5);
        for (const auto& [name, value] : reference["figures"].items()) {
            QVERIFY2(std::abs(ours.at(name).get<double>() - value.get<double>()) < 1e-12,
                     name.c_str());
        }
    }

    static void compareLabel(const Json& ours, const Json& reference) {
        const Json row{ours["precision"], ours["recall"], ours["f1"], ours["support"]};
        for (std::size_t at = 0; at < row.size(); ++at) {
            VERIFY_NEAR(row[at].get<double>(), reference.at(at).get<double>(), 1e-12);
        }
    }

    /// The run's JSON, and the labels that it gives each held-out example.
    std::pair<Json, Json> trainAndPredict(const std::string& train, const std::string& test,
                                          std::vector<std::string> arguments) const {
        const std::string project = train + ".tightrope";
        arguments.insert(arguments.begin(), {"train", train, "--test", test, "--out", project,
                                             "--by-label", "--json", "--checkpoints", "2"});
        std::pair<Json, Json> found(runTightrope(arguments).json(), Json());
        const Json predicted = runTightrope({"predict", project, test, "--json"}).json();
        for (const Json& example : predicted["predictions"]) {
            found.second.push_back(example["labels"]);
        }
        return found;
    }

private slots:
    void initTestCase() {
        // Debian's scikit-learn is for Debian's Python, which may not be first on the path.
        for (const char* python : {"python3", "/usr/bin/python3"}) {
            if (python_.empty() && runProgram(python, {"-c", "import sklearn"}).status == 0) {
                python_ = python;
            }
        }
    }

    void labelsThatAreOnOrOffScoreAsInScikitLearn() {
        if (python_.empty()) {
            QSKIP("scikit-learn is not installed");
        }
        const MadeData train = madeTable(120, 1);
        const MadeData test = madeTable(90, 2);
        const auto [run, named] =
            trainAndPredict(scratch_.write("table.csv", train.text),
                            scratch_.write("more.csv", test.text), {"--labels=-5"});
        std::vector given(named.size(), std::vector<int>(5));
        for (std::size_t row = 0; row < named.size(); ++row) {
            for (const Json& name : named[row]) {
                given[row][name.get<std::string>()[1] - '0'] = 1;
            }
        }
        const Json reference = referenceScores(test.truth, given);
        compareFigures(run["test"], reference);
        for (int label = 0; label < 5; ++label) {
            compareLabel(run["test"]["by_label"][label],
                         reference["by_label"][std::to_string(label)]);
        }
        QVERIFY(!run["test"].contains("entity_f1"));
        std::vector<int> commonest(5);
        for (int label = 0; label < 5; ++label) {
            const auto isOn = [&](const Json& row) { return row[label] == 1; };
            commonest[label] = std::ranges::count_if(train.truth, isOn) > 60 ? 1 : 0;
        }
        compareFigures(run["baselines"]["majority"],
                       referenceScores(test.truth, std::vector(90, commonest)));
    }

    /// Without edges or rules some tags come out illegal, and the held-out data has a type of its
    /// own.
    void tagsAndEntitiesScoreAsInScikitLearnAndConlleval() {
        if (python_.empty()) {
            QSKIP("scikit-learn is not installed");
        }
        const MadeData test = madeSentences(80, 4, {"person", "place", "film"});
        const auto [run, given] =
            trainAndPredict(scratch_.write("tags.conll", madeSentences(60, 3).text),
                            scratch_.write("more.conll", test.text),
                            {"--structure", "none", "--constraints", "none"});
        QVERIFY(given.dump().find("\"O\",\"I-") != std::string::npos);
        const Json reference = referenceScores(test.truth, given);
        QVERIFY(reference["figures"]["entity_f1"] > 0.2);
        compareFigures(run["test"], reference);
        QCOMPARE(run["test"]["by_label"].size(), 7U);
        for (const Json& label : run["test"]["by_label"]) {
            compareLabel(label, reference["by_label"][label["name"].get<std::string>()]);
        }
        for (const Json& cell : run["test"]["confusion"]) {
            const auto count = [&](const std::string& truth) {
                return reference["confusion"][truth][cell["given"].get<std::string>()].get<int>();
            };
            QCOMPARE(cell["count"].get<int>(), cell["true"] == "(unseen)"
                                                   ? count("B-film") + count("I-film")
                                                   : count(cell["true"]));
        }
        QCOMPARE(run["baselines"]["majority"]["entity_f1"].get<double>(), 0.0);
    }

    void theIndependentBaselineIsTheRunWithoutEdges() {
        const std::vector<std::string> common{"train",
                                              scratch_.write("joined.csv", madeTable(150, 5).text),
                                              "--labels=-5", "--holdout", "0.4"};
        const auto with = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), common.begin(), common.end());
            return runTightrope(arguments);
        };
        const std::string project = scratch_.path("joined.tightrope");
        QVERIFY(with({"--out", project}).out.find("give --baselines") != std::string::npos);
        QVERIFY(
            with({"--out", project, "--resume", "--baselines"}).out.find("Independent labels") !=
            std::string::npos);
        const Json kept = with({"--out", project, "--resume", "--json"}).json();
        const Json alone = with({"--structure", "none", "--baselines", "--json"}).json();
        QVERIFY(alone["baselines"]["independent"].is_null());
        QCOMPARE(kept["baselines"]["independent"].size(), 7U);
        for (const auto& [name, value] : kept["baselines"]["independent"].items()) {
            QVERIFY2(value == alone["test"][name], name.c_str());
        }
    }
};

TIGHTROPE_TEST(MeasuresTest)

} // namespace tightrope::test

#include "measures_test.moc"

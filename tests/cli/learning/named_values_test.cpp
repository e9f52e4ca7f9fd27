#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <fmt/format.h>

namespace tightrope::test {

/// Label columns of words, from a file to predictions by name.
class NamedValuesTest : public QObject {
    Q_OBJECT

    static std::string graded() {
        std::string text = "x,grade,y,wet\n";
        for (int row = 0; row < 90; ++row) {
            const int level = row % 3;
            text += fmt::format("{},{},{}.5,{}\n", 10 * level + 0.01 * row,
                                std::array{"low", "mid", "high"}[level], row % 2, row % 2);
        }
        return text;
    }

private slots:
    void oneColumnOfWords() {
        const Scratch scratch;
        const std::string project = scratch.path("p.tightrope");
        const std::string test =
            scratch.write("test.csv", "grade,x,y,wet\nmid,10.2,1.5,1\nextreme,30,0.5,0\n");
        const auto run = runTightrope({"train", scratch.write("a.csv", graded()), "--labels",
                                       "grade", "--test", test, "--out", project, "--json"})
                             .json();
        QCOMPARE(run["train"]["hamming"].get<double>(), 0.0);
        QCOMPARE(run["test"]["hamming"].get<double>(), 0.5);
        const std::string fresh = scratch.write("new.csv", "x,y,wet\n21,0.5,0\n0.5,1.5,1\n");
        QCOMPARE(runTightrope({"predict", project, fresh}).out,
                 "example,grade,distance_lower,distance_upper\n1,high,0,0\n2,low,0,0\n");
    }

    void wordsBesideALabelThatIsOnOrOff() {
        const Scratch scratch;
        const std::string project = scratch.path("p.tightrope");
        const std::string data = scratch.write("a.csv", graded());
        QCOMPARE(
            runTightrope({"run", project, "--data", data, "--labels", "grade,wet", "--folds", "2"})
                .status,
            0);
        const auto found = runTightrope({"predict", project,
                                         scratch.write("new.csv", "y,x\n1.5,10.4\n"), "--json"})
                               .json()["predictions"][0];
        QCOMPARE(found["values"].dump(), "{\"grade\":\"mid\",\"wet\":1}");
        QCOMPARE(found["labels"].dump(), "[\"grade=mid\",\"wet\"]");

        const std::string copy = scratch.path("copy.csv");
        QCOMPARE(runTightrope({"convert", data, copy, "--labels", "grade,wet"}).status, 0);
        const auto counts =
            runTightrope({"info", copy, "--labels=-2", "--json"}).json()["label_counts"];
        QCOMPARE(counts[0].dump(), "{\"count\":30,\"name\":\"grade=high\"}");
        QCOMPARE(counts[3].dump(), "{\"count\":45,\"name\":\"wet\"}");
    }
};

TIGHTROPE_TEST(NamedValuesTest)

} // namespace tightrope::test

#include "named_values_test.moc"

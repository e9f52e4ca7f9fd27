#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/project/parts.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/train.h>

#include <fmt/format.h>

namespace tightrope::test {

/// What a project keeps of its data's text.
class KeptTextTest : public QObject {
    Q_OBJECT

    /// Every part, before compression.
    static std::string storedText(const ImportedData& imported, const RunRecord& record) {
        Project project;
        project.add(ProjectRun{.dataset = project.add(imported.entry),
                               .record = std::make_shared<const RunRecord>(record)});
        std::string text;
        forEachPart(project, "/",
                    [&](const auto&, const auto&, const auto& encode) { text += encode(); });
        return text;
    }

private slots:
    void aWordIsKeptOnlyIfItHasAWeight() {
        const Scratch scratch;
        std::string text;
        for (int sentence = 0; sentence < 40; ++sentence) {
            text += "ask O\nMary PER\nfor O\nthe O\nfile" + std::to_string(sentence) +
                    "x O\nof O\nthe O\nday O\n\n";
        }
        const ImportedData imported = importData(scratch.write("a.conll", text));
        const RunRecord record = train({.spec = {.lambda = 0.001, .passes = 3}}, imported.data);
        const std::string stored = storedText(imported, record);
        const FeatureMap whole = PreparedRun(record, imported.data).map;
        const std::vector<double>& weights = *record.checkpoints.back().weights;
        std::map<bool, int> words;
        for (int input = 0; input < whole.nodes.size(); ++input) {
            if (const std::string& name = whole.nodes.names[input]; name.starts_with("word=")) {
                const bool weighted = weights[2 * input] != 0 || weights[2 * input + 1] != 0;
                QCOMPARE(stored.find(name) != std::string::npos, weighted);
                ++words[weighted];
            }
        }
        QVERIFY(words[false] > 0 && words[true] > 0);

        RunRecord unpruned = record;
        unpruned.blobs[blob::featureMap] = std::make_shared<const std::string>(whole.toBytes());
        const Dataset other = readDataset(sampleFile("names.conll")).data;
        for (const Dataset* data : {imported.data.train.get(), &other}) {
            QVERIFY(std::ranges::equal(predict(record, *data).examples,
                                       predict(unpruned, *data).examples, {}, &Prediction::labels,
                                       &Prediction::labels));
        }
    }

    void identifiersAndIgnoredCellsAreNotKept() {
        const Scratch scratch;
        std::string text = "id,email,remark,colour,y\n";
        for (int row = 0; row < 40; ++row) {
            text += fmt::format("patient{0},person{0}@example.org,secret,{1}\n", row,
                                row % 2 == 0 ? "crimson,1" : "azure,0");
        }
        const ImportedData imported = importData(scratch.write("a.csv", text), {},
                                                 {.labels = "y", .ignoredColumns = {"remark"}});
        const std::string stored =
            storedText(imported, train({.spec = {.passes = 2}}, imported.data));
        QVERIFY(stored.find("crimson") != std::string::npos);
        for (const char* cell : {"patient", "example.org", "secret"}) {
            QVERIFY2(stored.find(cell) == std::string::npos, cell);
        }
    }
};

TIGHTROPE_TEST(KeptTextTest)

} // namespace tightrope::test

#include "kept_text_test.moc"

#include "tests/support/tab_separated.h"
#include "tests/support/test.h"

#include <tightrope/inference/analysis.h>
#include <tightrope/io/data_summary.h>
#include <tightrope/io/model_files.h>

#include <fmt/format.h>

namespace tightrope::test {

class FilesReferenceTest : public QObject {
    Q_OBJECT
private slots:
    void modelsHaveTheirStatedShapes() {
        REQUIRE_REFERENCE_DATA();
        int solved = 0;
        for (TabRow row : readTabRows(referenceFile("models/expected.tsv"))) {
            LoadedModel loaded = readModel(referenceFile("models/" + row["file"]));
            FactorGraph& graph = loaded.graph;
            if (row["evidence"] != "-") {
                readEvidence(referenceFile("models/" + row["evidence"]), graph);
            }
            QCOMPARE(fmt::format("{} {} {} {}", graph.variableCount(), graph.factorCount(),
                                 graph.maxStates(), graph.maxArity()),
                     fmt::format("{} {} {} {}", row["variables"], row["factors"], row["max_states"],
                                 row["max_arity"]));
            if (loaded.format == "bif" || loaded.format == "fg") {
                const Analysis analysis = analyse(compile(graph), {.boundDistance = false});
                VERIFY_NEAR(analysis.relaxed->value, std::stod(row["lp_value"]), 1e-6);
                VERIFY_NEAR(analysis.exact->value, std::stod(row["map_value"]), 1e-9);
                ++solved;
            }
        }
        QCOMPARE(solved, 5);
    }

    void datasetsHaveTheirStatedShapes() {
        REQUIRE_REFERENCE_DATA();
        for (TabRow row : readTabRows(referenceFile("datasets/sources.tsv"))) {
            if (row["examples"] == "-") {
                continue;
            }
            const Dataset data = readDataset(referenceFile("datasets/" + row["file"])).data;
            QCOMPARE(data.kind == DataKind::MultiLabel
                         ? std::to_string(data.size())
                         : fmt::format("{} sequences, {} items", data.size(), summarise(data).rows),
                     row["examples"]);
            QCOMPARE(data.features.count > 0 ? std::to_string(data.features.count) : "text",
                     row["features"]);
            QCOMPARE(std::to_string(data.labelCount()), row["labels"]);
        }
    }

    void yeastIsTheSameInBothItsFormats() {
        REQUIRE_REFERENCE_DATA();
        const Dataset arff = readDataset(referenceFile("datasets/yeast-test.arff.gz")).data;
        const Dataset svm = readDataset(referenceFile("datasets/yeast_test.svm.gz")).data;
        QVERIFY(std::ranges::equal(arff.examples, svm.examples, [](const auto& a, const auto& b) {
            return a.nodes == b.nodes && a.labels == b.labels;
        }));
    }
};

TIGHTROPE_TEST(FilesReferenceTest)

} // namespace tightrope::test

#include "files_reference_test.moc"

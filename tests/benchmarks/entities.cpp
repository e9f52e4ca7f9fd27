#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/structured/tag_rules.h>

#include <QProcess>
#include <fmt/format.h>

namespace tightrope::bench {
namespace {

std::string crfsuiteF1(const std::string& train, const std::string& test) {
    QProcess python;
    python.start("python3", {test::sourceFile("tests/benchmarks/crfsuite.py").c_str(),
                             train.c_str(), test.c_str()});
    python.waitForFinished(-1);
    bool isNumber = false;
    const double score = python.readAllStandardOutput().trimmed().toDouble(&isNumber);
    return isNumber ? fmt::format("{:.3f}", score) : "needs python-crfsuite";
}

int illegalTagCount(const Predictions& predictions, const Dataset& data) {
    const TagRules rules(predictions.labelNames, SpanScheme::Iob2);
    std::size_t count = 0;
    for (int index = 0; index < data.size(); ++index) {
        count +=
            rules.illegalItems(data.examples[index], predictions.examples[index].labels).size();
    }
    return static_cast<int>(count);
}

void entities(const Settings& settings) {
    const std::string trainFile = settings.datasets / "wnut17-train.conll.gz";
    const std::string testFile = settings.datasets / "wnut17-test.conll";
    if (!std::filesystem::exists(trainFile)) {
        fmt::print("This needs wnut17 in --datasets.\n");
        return;
    }
    const RunData data = importData(trainFile, testFile).data;
    std::vector<std::vector<std::string>> rows{{"wnut17's test set", "Entity F1", "Precision",
                                                "Recall", "Illegal tags", "Fractional sentences",
                                                "Seconds"}};
    const std::vector<std::pair<std::string, RunSpec>> runs{
        {"default options", {}},
        {"uniform costs, no constraints", {.costs = "uniform", .constraints = "none"}},
        {"skip-chain", {.structure = "skip-chain"}}};
    for (const auto& run : runs) {
        RunRecord record;
        const double seconds = cpuSeconds(
            [&] { record = train({run.second}, data, {.threads = 1}, {.curves = false}); });
        const Figures& figures = record.checkpoints.back().figures;
        rows.push_back(
            {run.first, fmt::format("{:.3f}", figures.at("test.entity_f1")),
             fmt::format("{:.3f}", figures.at("test.entity_precision")),
             fmt::format("{:.3f}", figures.at("test.entity_recall")),
             std::to_string(illegalTagCount(predict(record, *data.test), *data.test)),
             fmt::format("{:.0f}", (1 - figures.at("test.integral_share")) * data.test->size()),
             fmt::format("{:.1f}", seconds)});
    }
    rows.push_back({"CRFsuite", crfsuiteF1(trainFile, testFile)});
    printTable(rows);
}

const bool entitiesRegistered = registerSuite("entities", entities);

} // namespace
} // namespace tightrope::bench

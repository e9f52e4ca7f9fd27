// What shared tables save, and how the work on a rule grows with its diagram.
#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <QTemporaryDir>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace tightrope::bench {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

std::vector<double> wholeScores(int count, Random& random) {
    std::vector<double> scores(count);
    std::ranges::generate(scores, [&] { return random.below(1000); });
    return scores;
}

FactorGraph chainSharingOneTable(int length, int states) {
    Random random(1);
    FactorGraph graph;
    for (int variable = 0; variable < length; ++variable) {
        graph.addVariable(states);
        graph.addFactor(std::span(&variable, 1), wholeScores(states, random));
    }
    const int first = graph.addFactor(std::array{0, 1}, wholeScores(states * states, random));
    for (int variable = 2; variable < length; ++variable) {
        graph.addFactorLike(std::array{variable - 1, variable}, first);
    }
    return graph;
}

std::vector<std::string> costRow(std::string title, const CommandCost& cost) {
    return {std::move(title), fmt::format("{:.3g}", cost.seconds),
            fmt::format("{:.0f}", cost.peakMebibytes)};
}

std::vector<std::string> solvingRow(std::string title, const std::string& file) {
    const CommandCost cost =
        measureCommand({"solve", file, "--threads=1", "--time-limit=60", "--json"});
    // The marginals would take hundreds of megabytes here, and count in the next child's peak.
    using Json = nlohmann::json;
    const Json exact = Json::parse(cost.output, [](int, Json::parse_event_t event, Json&) {
                           return event != Json::parse_event_t::array_start;
                       }).at("exact");
    std::vector<std::string> row = costRow(std::move(title), cost);
    row.push_back(exact.at("status"));
    if (exact.at("value").is_number() && exact.at("upper_bound").is_number()) {
        const double value = exact.at("value");
        const double bound = exact.at("upper_bound");
        row.push_back(fmt::format("{:.2g}", 100 * (bound - value) / std::abs(bound)));
    }
    return row;
}

void measureSharedTables() {
    const QTemporaryDir folder;
    const std::string file = folder.filePath("model.cfn").toStdString();
    TextRows rows{{"Command", "seconds", "peak MiB", "status", "below the bound, %"}};
    writeModel(file, chainSharingOneTable(5000, 64));
    rows.push_back(solvingRow("solve a chain of 5,000 with one 64x64 table", file));
    if (const std::filesystem::path images = test::referenceFile("images"); exists(images)) {
        rows.push_back(costRow(
            "generate Tsukuba",
            measureCommand({"generate", "stereo", "--left", images / "tsukuba-left.png", "--right",
                            images / "tsukuba-right.png", "--states", "16", "--out", file})));
        rows.push_back(costRow("read that", measureCommand({"info", file})));
        rows.push_back(solvingRow("solve Tsukuba, for up to 60 s", images / "tsukuba.cfn.xz"));
    } else {
        rows.push_back({"Tsukuba is left out: the public data is not beside the checkout"});
    }
    printTable(rows);
}

struct GrowingRule {
    const char* title;
    int variables;
    int heaviest;                 ///< Weights are drawn from 1 up to this.
    int (*mostOf)(int variables); ///< The limit on their sum.
};

/// Each variable gains by being chosen, so the limit binds. Gives the diagram's arcs, and the
/// seconds to build it and to prove the relaxed and the exact optimum.
std::pair<double, double> measureRule(const GrowingRule& kind, int variables) {
    Random random(1);
    FactorGraph free;
    SumRule rule{.most = kind.mostOf(variables)};
    std::vector<int> scope;
    for (int variable = 0; variable < variables; ++variable) {
        scope.push_back(free.addVariable(2));
        free.addFactor({variable}, {0, 1.0 + random.below(1000)});
        rule.weights.push_back({0, 1 + random.below(kind.heaviest)});
    }
    double arcs = 0;
    const auto solve = [&] {
        FactorGraph graph = free;
        arcs = static_cast<double>(graph.wideFactor(graph.addWideFactor(scope, rule)).arcCount());
        if (analyse(compile(graph), {}, {.threads = 1}).tight != true) {
            throw Error("a single rule should be tight", Error::Kind::Failure);
        }
    };
    const double seconds = cpuSeconds(solve, 10);
    return {arcs, seconds};
}

void measureGrowth() {
    TextRows rows{{"Rule", "variables", "arcs", "ms", "arcs grow by", "time grows by"}};
    for (const GrowingRule& kind :
         {GrowingRule{"count of at most 10", 1000, 1, [](int) { return 10; }},
          GrowingRule{"count of at most a quarter", 200, 1, [](int all) { return all / 4; }},
          GrowingRule{"sum of weights from 1 to 9", 100, 9, [](int all) { return 2 * all; }}}) {
        const auto [fewArcs, quick] = measureRule(kind, kind.variables);
        const auto [manyArcs, slow] = measureRule(kind, 10 * kind.variables);
        rows.push_back({kind.title, fmt::format("{} to {}", kind.variables, 10 * kind.variables),
                        fmt::format("{} to {}", fewArcs, manyArcs),
                        fmt::format("{:.3g} to {:.3g}", 1e3 * quick, 1e3 * slow),
                        fmt::format("{:.1f}", manyArcs / fewArcs),
                        fmt::format("{:.1f}", slow / quick)});
    }
    printTable(rows);
}

void measureConstraints(const Settings& /*settings*/) {
    measureGrowth();
    measureSharedTables();
}

const bool constraintsRegistered = registerSuite("constraints", measureConstraints);

} // namespace
} // namespace tightrope::bench

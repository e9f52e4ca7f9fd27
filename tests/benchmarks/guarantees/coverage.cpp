#include "tests/benchmarks/guarantees/coverage.h"

#include "tests/benchmarks/benchmark.h"

#include <tightrope/core/statistics.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace tightrope::bench {
namespace {

/// Whether a bound that fails with chance delta would fail so often less than once in 1,000.
bool tooManyFailures(int failures, int trials) {
    double tail = 0;
    for (int count = failures; count <= trials; ++count) {
        tail += std::exp(logChoose(trials, count) + count * std::log(simulatedDelta) +
                         (trials - count) * std::log1p(-simulatedDelta));
    }
    return tail < 0.001;
}

void checkCoverage(const Settings& /*settings*/) {
    bool sound = true;
    for (const auto simulate : {simulateCoins, simulateRuns}) {
        Coverage coverage;
        simulate(coverage);
        sound = coverage.report() && sound;
    }
    if (!sound) {
        std::exit(EXIT_FAILURE);
    }
}

const bool guaranteesRegistered = registerSuite("guarantees", checkCoverage);

} // namespace

void Coverage::addBound(const std::string& setting, const std::string& name, double bound,
                        double truth) {
    add({setting, name}, bound, truth);
}

void Coverage::addControl(const std::string& setting, const std::string& name, double bound,
                          double truth) {
    add({setting, "control: " + name, true}, bound, truth);
}

void Coverage::add(const Row& wanted, double bound, double truth) {
    const auto found = std::ranges::find_if(rows_, [&](const Row& row) {
        return row.setting == wanted.setting && row.name == wanted.name;
    });
    Row& row = found != rows_.end() ? *found : rows_.emplace_back(wanted);
    ++row.trials;
    row.failures += bound >= truth ? 0 : 1;
    row.bounds += bound;
    row.truths += truth;
}

bool Coverage::report() const {
    std::vector<std::vector<std::string>> table{
        {"Setting", "Bound", "Failures", "Mean bound", "Mean true value", "Verdict"}};
    bool sound = true;
    for (const Row& row : rows_) {
        const bool fails = tooManyFailures(row.failures, row.trials);
        sound = sound && fails == row.control;
        const char* ofControl = fails ? "caught" : "NOT CAUGHT";
        const char* ofBound = fails ? "FAILS TOO OFTEN" : "holds";
        table.push_back({row.setting, row.name, fmt::format("{} of {}", row.failures, row.trials),
                         fmt::format("{:.4f}", row.bounds / row.trials),
                         fmt::format("{:.4f}", row.truths / row.trials),
                         row.control ? ofControl : ofBound});
    }
    printTable(table);
    return sound;
}

} // namespace tightrope::bench

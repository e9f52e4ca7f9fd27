#pragma once

#include <tightrope/experiment/sweep/experiment.h>

namespace tightrope {

/// A figure at a run's last checkpoint, such as "test.hamming", or a bound, as "bound.NAME".
struct ResultColumn {
    std::string name;
    std::string label;
    std::string definition;
    bool isBound = false;
};

struct ResultRow {
    ItemId run = 0;
    PlannedRun plan;
    RunStatus status = RunStatus::Unfinished;
    /// One for each column; empty where a figure is unknown, and throughout an unfinished run.
    std::vector<std::optional<double>> values;
    std::vector<BoundReport> bounds; ///< With their terms and conditions.

    /// The report behind a bound's column, or null.
    const BoundReport* bound(const ResultColumn& column) const;
};

/// One column over the repetitions of one setting.
struct Spread {
    int count = 0; ///< The runs that have a value. With none, the rest means nothing.
    double mean = 0;
    std::optional<double> deviation; ///< The sample's, so it needs two runs.
    double least = 0;
    double most = 0;
    int vacuous = 0;    ///< Of a bound: in how many runs it is vacuous,
    int guarantees = 0; ///< and in how many a guarantee.
};

/// One combination of the swept values, over its seeds and folds.
struct ResultGroup {
    std::vector<std::string> values;
    bool control = false;
    int runs = 0;
    std::vector<Spread> spreads; ///< One for each column.
    std::vector<int> rows;       ///< Its runs, as indices of the results' rows.
};

/// What differs between the repetitions of a setting.
enum class Variation {
    Seeds,  ///< Only the trainer's random choices.
    Splits, ///< Which share of a file is held out.
    Folds,
    FreshData, ///< All the examples, which are generated.
};

struct ExperimentResults {
    std::vector<std::string> swept; ///< The options' names.
    int runsCompared = 0;           ///< Every bound has its delta divided by this.
    std::vector<ResultColumn> columns;
    std::vector<ResultRow> rows;
    std::vector<ResultGroup> groups;
    std::vector<Spread> overall; ///< Each column over every run.
    int settings = 0;            ///< The groups that were planned.
    Variation variation = Variation::Seeds;

    std::optional<int> column(std::string_view name) const;
};

/// Needs no data.
ExperimentResults experimentResults(const Project& project, ItemId experiment);

/// A row for each run; and a row for each quantity of each group. Bounds carry their verdicts.
std::string runsCsv(const ExperimentResults& results);
std::string summaryCsv(const ExperimentResults& results);

} // namespace tightrope

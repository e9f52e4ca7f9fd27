#include <tightrope/experiment/sweep/results.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/io/text/csv_writer.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

constexpr std::string_view boundPrefix = "bound.";

/// The facts and last figures of a finished run, and its bounds.
Figures finalFigures(const RunRecord& record, int runsCompared, std::vector<BoundReport>& bounds) {
    const auto last = record.lastMeasured();
    if (!record.finished() || !last) {
        return {};
    }
    Figures figures = record.checkpoints[*last].figures;
    figures.insert(record.facts.begin(), record.facts.end());
    bounds = boundsAt(record, *last, runsCompared);
    for (const BoundReport& bound : bounds) {
        if (std::isfinite(bound.value)) {
            figures[std::string(boundPrefix) + bound.name] = bound.value;
        }
    }
    return figures;
}

/// Error comes first, beside tightness, and then the bounds.
std::vector<ResultColumn> columnsFor(const std::vector<ResultRow>& rows,
                                     const std::vector<Figures>& figures) {
    std::vector<ResultColumn> columns;
    const auto add = [&](ResultColumn column) {
        if (std::ranges::count(columns, column.name, &ResultColumn::name) == 0 &&
            std::ranges::any_of(figures,
                                [&](const Figures& row) { return row.contains(column.name); })) {
            columns.push_back(std::move(column));
        }
    };
    const auto addFigure = [&](const FigureInfo& info) {
        const std::string label(info.label);
        const std::string definition(info.definition);
        add({std::string(info.name), label, definition});
        add({FigureKey(Split::Test, info.id).name(), label + " (held out)", definition});
        add({FigureKey(Split::Train, info.id).name(), label + " (training)", definition});
    };
    for (const FigureId id : {FigureId::Hamming, FigureId::IntegralityDistance,
                              FigureId::DistanceUpper, FigureId::IntegralShare}) {
        addFigure(infoOf(id));
    }
    for (const ResultRow& row : rows) {
        for (const BoundReport& bound : row.bounds) {
            add({std::string(boundPrefix) + bound.name, "Bound: " + bound.name, bound.quantity,
                 true});
        }
    }
    std::ranges::for_each(figureCatalogue(), addFigure);
    return columns;
}

Spread spreadOf(const std::vector<const ResultRow*>& rows, const ResultColumn& column,
                std::size_t index) {
    Spread spread;
    double squares = 0;
    for (const ResultRow* row : rows) {
        if (const auto value = row->values[index]) {
            const bool first = spread.count++ == 0;
            const double step = *value - spread.mean;
            spread.mean += step / spread.count;
            squares += step * (*value - spread.mean);
            spread.least = first ? *value : std::min(spread.least, *value);
            spread.most = first ? *value : std::max(spread.most, *value);
        }
        if (const BoundReport* bound = row->bound(column)) {
            spread.vacuous += bound->vacuous();
            spread.guarantees += bound->guarantee();
        }
    }
    if (spread.count > 1) {
        spread.deviation = std::sqrt(squares / (spread.count - 1));
    }
    return spread;
}

void addGroups(ExperimentResults& results) {
    std::map<std::pair<std::vector<std::string>, bool>, std::vector<const ResultRow*>> members;
    std::vector<const ResultRow*> all;
    for (const ResultRow& row : results.rows) {
        all.push_back(&row);
        auto& rows = members[{row.plan.values, row.plan.control}];
        if (rows.empty()) {
            results.groups.push_back({row.plan.values, row.plan.control, 0, {}});
        }
        rows.push_back(&row);
    }
    for (std::size_t index = 0; index < results.columns.size(); ++index) {
        results.overall.push_back(spreadOf(all, results.columns[index], index));
    }
    for (ResultGroup& group : results.groups) {
        const auto& rows = members.at({group.values, group.control});
        group.runs = static_cast<int>(rows.size());
        for (const ResultRow* row : rows) {
            group.rows.push_back(static_cast<int>(row - results.rows.data()));
        }
        for (std::size_t index = 0; index < results.columns.size(); ++index) {
            group.spreads.push_back(spreadOf(rows, results.columns[index], index));
        }
    }
}

/// Puts the settings that an extension added among the rest, with numbers in rising order.
void sortGroups(std::vector<ResultGroup>& groups, const ExperimentSpec& spec) {
    std::ranges::stable_sort(groups, {}, [&](const ResultGroup& group) {
        std::vector<std::pair<std::optional<double>, std::ptrdiff_t>> places;
        for (std::size_t at = 0; at < group.values.size(); ++at) {
            const std::vector<std::string>& values = spec.sweeps[at].values;
            places.emplace_back(parseNumber(group.values[at]),
                                std::ranges::find(values, group.values[at]) - values.begin());
        }
        return std::pair(group.control, places);
    });
}

Variation variationOf(const ExperimentSpec& spec, const ProjectDataset& dataset,
                      const std::vector<PlannedRun>& planned) {
    const auto holdsOut = [](const PlannedRun& run) {
        return run.spec.holdout > 0 && run.spec.folds == 0;
    };
    if (spec.folds > 1) {
        return Variation::Folds;
    }
    if (!dataset.synthetic.empty()) {
        return Variation::FreshData;
    }
    return dataset.test.path.empty() && std::ranges::any_of(planned, holdsOut) ? Variation::Splits
                                                                               : Variation::Seeds;
}

void addSettingCells(CsvWriter& csv, const std::vector<std::string>& values,
                     std::string_view last) {
    for (const std::string& value : values) {
        csv.text(value);
    }
    csv.text(last);
}

/// A swept option may share its name with a figure, as "examples" and "passes" do.
std::string resultHeading(const ExperimentResults& results, const ResultColumn& column) {
    return std::ranges::count(results.swept, column.name) > 0 ? "measured." + column.name
                                                              : column.name;
}

} // namespace

const BoundReport* ResultRow::bound(const ResultColumn& column) const {
    if (!column.isBound) {
        return nullptr;
    }
    const auto found =
        std::ranges::find(bounds, column.name.substr(boundPrefix.size()), &BoundReport::name);
    return found == bounds.end() ? nullptr : &*found;
}

std::optional<int> ExperimentResults::column(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &ResultColumn::name);
    return found != columns.end() ? std::optional<int>(found - columns.begin()) : std::nullopt;
}

ExperimentResults experimentResults(const Project& project, ItemId experiment) {
    const ProjectExperiment& found = requireExperiment(project, experiment);
    const ExperimentSpec& spec = found.spec;
    const std::vector<PlannedRun> planned = planRuns(spec);
    // Deleting the runs that came out badly must not tighten the bounds of the rest.
    ExperimentResults results{.runsCompared = static_cast<int>(planned.size()),
                              .variation =
                                  variationOf(spec, *project.dataset(found.dataset), planned)};
    results.settings = results.runsCompared / (spec.seeds * spec.repeats * std::max(spec.folds, 1));
    for (const SweptOption& sweep : spec.sweeps) {
        results.swept.push_back(sweep.name);
    }
    std::vector<Figures> figures;
    for (const ProjectRun& run : project.runs) {
        if (run.experiment == experiment && run.position < std::ssize(planned)) {
            ResultRow& row = results.rows.emplace_back(ResultRow{
                .run = run.id, .plan = planned[run.position], .status = run.record->status});
            figures.push_back(finalFigures(*run.record, results.runsCompared, row.bounds));
        }
    }
    results.columns = columnsFor(results.rows, figures);
    for (std::size_t row = 0; row < figures.size(); ++row) {
        for (const ResultColumn& column : results.columns) {
            results.rows[row].values.push_back(figure(figures[row], column.name));
        }
    }
    addGroups(results);
    if (!spec.earlierSizes.empty()) {
        sortGroups(results.groups, spec);
    }
    return results;
}

std::string runsCsv(const ExperimentResults& results) {
    CsvWriter csv;
    addSettingCells(csv, results.swept, "labels");
    const bool partitioned = std::ranges::any_of(
        results.rows, [](const ResultRow& row) { return row.plan.spec.partition > 0; });
    (partitioned ? csv.text("partition") : csv).text("seed").text("fold").text("status");
    for (const ResultColumn& column : results.columns) {
        csv.text(resultHeading(results, column));
        if (column.isBound) {
            csv.text(column.name + ".standing");
        }
    }
    csv.endRow();
    for (const ResultRow& row : results.rows) {
        const RunSpec& spec = row.plan.spec;
        addSettingCells(csv, row.plan.values, spec.shuffleLabels ? "shuffled" : "real");
        if (partitioned) {
            csv.integer(spec.partition);
        }
        csv.text(std::to_string(spec.seed)).text(spec.folds > 1 ? std::to_string(spec.fold) : "");
        csv.text(statusName(row.status));
        for (std::size_t index = 0; index < results.columns.size(); ++index) {
            csv.number(row.values[index]);
            if (results.columns[index].isBound) {
                const BoundReport* bound = row.bound(results.columns[index]);
                csv.text(bound != nullptr ? bound->standing() : "");
            }
        }
        csv.endRow();
    }
    return csv.content();
}

std::string summaryCsv(const ExperimentResults& results) {
    CsvWriter csv;
    addSettingCells(csv, results.swept, "labels");
    for (const char* heading :
         {"quantity", "runs", "mean", "deviation", "min", "max", "vacuous", "guarantees"}) {
        csv.text(heading);
    }
    csv.endRow();
    for (std::size_t index = 0; index < results.columns.size(); ++index) {
        const ResultColumn& column = results.columns[index];
        for (const ResultGroup& group : results.groups) {
            if (const Spread& spread = group.spreads[index]; spread.count > 0) {
                addSettingCells(csv, group.values, group.control ? "shuffled" : "real");
                csv.text(column.name)
                    .integer(spread.count)
                    .number(spread.mean)
                    .number(spread.deviation);
                csv.number(spread.least).number(spread.most);
                for (const int count : {spread.vacuous, spread.guarantees}) {
                    csv.text(column.isBound ? std::to_string(count) : "");
                }
                csv.endRow();
            }
        }
    }
    return csv.content();
}

} // namespace tightrope

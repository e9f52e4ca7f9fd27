#include <tightrope/experiment/report/reports.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/report/charts.h>
#include <tightrope/experiment/report/sections.h>
#include <tightrope/experiment/report/tables.h>
#include <tightrope/experiment/sweep/result_queries.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

std::string settingName(const ExperimentResults& results, const ResultGroup& group) {
    std::string name;
    for (std::size_t at = 0; at < group.values.size(); ++at) {
        name += fmt::format("{}{} {}", at > 0 ? ", " : "", results.swept[at], group.values[at]);
    }
    return (name.empty() ? "all runs" : name) + (group.control ? ", shuffled" : "");
}

void addSweepCharts(HtmlPage& page, const ExperimentResults& results,
                    const Comparison& comparison) {
    const bool controls = std::ranges::count(results.groups, true, &ResultGroup::control) > 0;
    const std::string real = controls ? "real labels" : "";
    std::vector<LineChart> charts;
    for (const int column :
         results.swept.empty() ? std::vector<int>() : headlineColumns(results, comparison)) {
        std::vector<SettingFigure> settings;
        for (int index = 0; index < std::ssize(results.groups); ++index) {
            const ResultGroup& group = results.groups[index];
            if (const auto estimate = estimateOf(results, index, column)) {
                settings.push_back({group.values, group.control ? "shuffled labels" : real,
                                    estimate->mean, estimate->margin.value_or(0)});
            }
        }
        charts.push_back(settingsChart(results.columns[column].label, results.swept, 0, settings));
        charts.back().percent = isShareFigure(results.columns[column].name);
    }
    page.charts(charts);
}

void addEveryFigure(HtmlPage& page, const ExperimentResults& results) {
    page.heading("Every figure");
    for (const ResultGroup& group : results.groups) {
        TextTable table{.headings = {"Figure", "Runs", "Mean", "Deviation", "Least", "Most"}};
        for (std::size_t index = 0; index < results.columns.size(); ++index) {
            const ResultColumn& column = results.columns[index];
            if (const Spread& spread = group.spreads[index]; spread.count > 0 && !column.isBound) {
                table.rows.push_back({column.label, std::to_string(spread.count)});
                for (const std::optional<double> value :
                     {std::optional(spread.mean), spread.deviation, std::optional(spread.least),
                      std::optional(spread.most)}) {
                    table.rows.back().push_back(figureText(column.name, value));
                }
            }
        }
        page.beginFold(settingName(results, group));
        page.table(table);
        page.endFold();
    }
}

void addSettingBounds(HtmlPage& page, const ExperimentResults& results, const ResultGroup& group) {
    page.heading("Bounds, for " + settingName(results, group));
    page.paragraph(
        fmt::format("Delta is shared among {}, so the guarantees hold together. Each bound "
                    "is shown for the run where it is highest.",
                    counted(results.runsCompared, "run")));
    std::vector<int> order = columnOrder(results);
    std::ranges::stable_sort(order, {}, [&](int index) {
        return std::pair(group.spreads[index].vacuous, -group.spreads[index].guarantees);
    });
    for (const int index : order) {
        const ResultRow* highest = highestRun(results, group, index);
        if (const BoundReport* bound =
                highest != nullptr ? highest->bound(results.columns[index]) : nullptr) {
            const Spread& spread = group.spreads[index];
            addBoundFold(page, *bound,
                         fmt::format("{}: {} ({}); of {}, a guarantee in {} and vacuous in {}",
                                     bound->name, boundText(bound->value), bound->standing(),
                                     counted(spread.count, "run"), spread.guarantees,
                                     spread.vacuous));
        }
    }
}

} // namespace

std::string experimentReport(const Project& project, ItemId experiment, std::string_view figure) {
    const ProjectExperiment& reported = requireExperiment(project, experiment);
    const ExperimentSpec& spec = reported.spec;
    const ExperimentResults results = experimentResults(project, experiment);
    const Comparison comparison = compareSettings(results, figure);
    HtmlPage page(reported.name);
    page.paragraph(fmt::format(
        "An experiment of {}: {}, each with {}{}.", counted(results.runsCompared, "run"),
        counted(results.settings, "setting"), counted(spec.seeds, "seed"),
        spec.folds > 1
            ? fmt::format(" on {} of {} folds", counted(spec.repeats, "partition"), spec.folds)
            : ""));
    if (!spec.earlierSizes.empty()) {
        page.warning("Some runs were added later, with the results of the first in view. Held-out "
                     "examples that those had used are not fresh for them.");
    }
    page.heading("Comparison");
    page.table(comparisonTable(results, comparison, {}));
    addSweepCharts(page, results, comparison);
    const ProjectDataset& dataset = *project.dataset(reported.dataset);
    const bool sharesData = dataset.synthetic.empty() && !results.rows.empty();
    addDataSection(page, dataset,
                   sharesData ? project.run(results.rows.front().run)->record->dataDigest : "");
    addOptionsSection(page, spec.base, spec.sweeps);
    addEveryFigure(page, results);
    if (!results.groups.empty()) {
        addSettingBounds(page, results, results.groups[comparison.best.value_or(0)]);
    }
    addCommandSection(page, repeatCommand(project, experiment));
    return std::move(page).finish();
}

} // namespace tightrope

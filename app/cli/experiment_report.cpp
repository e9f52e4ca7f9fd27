#include "app/cli/experiment_report.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/sweep/results.h>
#include <tightrope/io/text/output_file.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tightrope::cli {
namespace {

Json groupAsJson(const ExperimentResults& results, const ResultGroup& group) {
    Json object{{"options", Json::object()},
                {"shuffled", group.control},
                {"runs", group.runs},
                {"figures", Json::object()}};
    for (std::size_t index = 0; index < group.values.size(); ++index) {
        object["options"][results.swept[index]] = group.values[index];
    }
    for (std::size_t index = 0; index < results.columns.size(); ++index) {
        if (const Spread& spread = group.spreads[index]; spread.count > 0) {
            Json& cell = object["figures"][results.columns[index].name];
            cell = {{"runs", spread.count},
                    {"mean", spread.mean},
                    {"deviation", orNull(spread.deviation)},
                    {"min", spread.least},
                    {"max", spread.most}};
            if (results.columns[index].isBound) {
                cell["vacuous"] = spread.vacuous;
                cell["guarantees"] = spread.guarantees;
            }
        }
    }
    return object;
}

std::string spreadCell(const Spread& spread, int runs) {
    if (spread.count == 0) {
        return "-";
    }
    return formatNumber(spread.mean, 4) +
           (spread.deviation ? " ± " + formatNumber(spread.deviation, 2) : "") +
           (spread.count < runs ? fmt::format(" ({} of {})", spread.count, runs) : "");
}

/// Error beside tightness; on training data only where nothing is held out.
std::vector<std::size_t> headlineColumns(const ExperimentResults& results) {
    std::vector<std::size_t> shown;
    for (const FigureId id :
         {FigureId::Hamming, FigureId::DistanceUpper, FigureId::IntegralShare}) {
        const std::array names{FigureKey(Split::Test, id).name(),
                               FigureKey(Split::Train, id).name()};
        const auto found =
            std::ranges::find_first_of(results.columns, names, {}, &ResultColumn::name);
        if (found != results.columns.end()) {
            shown.push_back(found - results.columns.begin());
        }
    }
    return shown;
}

void printBoundRanges(const ExperimentResults& results) {
    Rows rows{{},
              {fmt::format("Bounds, with delta shared among {} runs", results.runsCompared)},
              {"bound", "min", "max", "vacuous", "guarantee"}};
    for (std::size_t index = 0; index < results.columns.size(); ++index) {
        if (results.columns[index].isBound) {
            const Spread& all = results.overall[index];
            rows.push_back({results.columns[index].name, formatNumber(all.least, 4),
                            formatNumber(all.most, 4),
                            fmt::format("{} of {}", all.vacuous, all.count),
                            fmt::format("{} of {}", all.guarantees, all.count)});
        }
    }
    printTable(rows);
}

void printSummary(const std::string& name, const ExperimentResults& results) {
    const std::vector<std::size_t> shown = headlineColumns(results);
    if (shown.empty()) {
        return;
    }
    Rows rows{{}, {name + ": mean ± deviation"}, results.swept};
    rows.back().emplace_back("labels");
    for (const std::size_t index : shown) {
        rows.back().push_back(results.columns[index].name);
    }
    for (const ResultGroup& group : results.groups) {
        rows.push_back(group.values);
        rows.back().emplace_back(group.control ? "shuffled" : "real");
        for (const std::size_t index : shown) {
            rows.back().push_back(spreadCell(group.spreads[index], group.runs));
        }
    }
    printTable(rows);
    printBoundRanges(results);
}

} // namespace

void ExperimentReport::declare(Arguments& arguments) {
    arguments.add("--runs-csv", runsFile_, "FILE", "Export the experiment's runs, a row for each");
    arguments.add("--summary-csv", summaryFile_, "FILE", "Export its means and deviations");
}

OutputGuard ExperimentReport::guardOutputs() const {
    return OutputGuard().writes(runsFile_.value_or("")).writes(summaryFile_.value_or(""));
}

void ExperimentReport::print(const Project& project, ItemId chosen, const Context& context) const {
    if (runsFile_ || summaryFile_) {
        if (project.experiments.empty()) {
            throw Error("the project has no experiment to export");
        }
        const auto results =
            experimentResults(project, chosen != 0 ? chosen : project.experiments.back().id);
        if (runsFile_) {
            writeFile(*runsFile_, runsCsv(results));
        }
        if (summaryFile_) {
            writeFile(*summaryFile_, summaryCsv(results));
        }
    }
    const std::size_t unfinished = unfinishedRuns(project).size();
    if (!context.json) {
        printTable({{fmt::format("{} of {} runs have finished.", project.runs.size() - unfinished,
                                 project.runs.size())}});
    }
    Json report{
        {"runs", project.runs.size()}, {"unfinished", unfinished}, {"experiments", Json::array()}};
    for (const ProjectExperiment& experiment : project.experiments) {
        const ExperimentResults results = experimentResults(project, experiment.id);
        Json& object = report["experiments"].emplace_back(
            Json{{"id", experiment.id},
                 {"name", experiment.name},
                 {"command", repeatCommand(project, experiment.id)},
                 {"runs_compared", results.runsCompared},
                 {"groups", Json::array()}});
        for (const ResultGroup& group : results.groups) {
            object["groups"].push_back(groupAsJson(results, group));
        }
        if (!context.json) {
            printSummary(experiment.name, results);
        }
    }
    if (context.json) {
        context.printJson(report);
    }
}

} // namespace tightrope::cli

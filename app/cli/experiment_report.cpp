#include "app/cli/experiment_report.h"

#include "app/cli/tuning_report.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/report/tables.h>
#include <tightrope/io/text/output_file.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

Json intervalJson(const std::optional<MeanEstimate>& estimate) {
    return estimate && estimate->margin
               ? Json{estimate->mean - *estimate->margin, estimate->mean + *estimate->margin}
               : Json();
}

Json contrastJson(const std::optional<Comparison::Contrast>& contrast) {
    if (!contrast) {
        return nullptr;
    }
    return {{"difference", contrast->difference.mean},
            {"interval", intervalJson(contrast->difference)},
            {"p", orNull(contrast->difference.p)},
            {"p_adjusted", orNull(contrast->adjustedP)}};
}

Json groupAsJson(const ExperimentResults& results, const Comparison& comparison, int place) {
    const ResultGroup& group = results.groups[place];
    Json object{{"options", Json::object()},
                {"shuffled", group.control},
                {"runs", group.runs},
                {"best", place == comparison.best},
                {"against_best", contrastJson(comparison.contrasts[place])},
                {"figures", Json::object()}};
    for (std::size_t index = 0; index < group.values.size(); ++index) {
        object["options"][results.swept[index]] = group.values[index];
    }
    for (int index = 0; index < std::ssize(results.columns); ++index) {
        if (const Spread& spread = group.spreads[index]; spread.count > 0) {
            Json& cell = object["figures"][results.columns[index].name];
            cell = {{"runs", spread.count},
                    {"mean", spread.mean},
                    {"deviation", orNull(spread.deviation)},
                    {"interval", intervalJson(estimateOf(results, place, index))},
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

void printBoundRanges(const ExperimentResults& results) {
    Rows rows{{fmt::format("Bounds, with delta shared among {} runs", results.runsCompared)},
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
    if (std::ranges::any_of(results.rows,
                            [](const ResultRow& row) { return row.plan.stage > 0; })) {
        rows.push_back(
            {"Examples that the first runs held out are not fresh for those added later."});
    }
    printTable(rows);
}

} // namespace

void ExperimentReport::declare(Arguments& arguments) {
    arguments.add("--runs-csv", runsFile_, "FILE", "Export the experiment's runs, a row for each");
    arguments.add("--summary-csv", summaryFile_, "FILE", "Export its means and deviations");
    arguments.add("--table", tableFile_, "FILE", "Export its table as shown: .csv, .md or .tex");
    arguments.addChoice("--compare-by", figure_, namesIn(criteria(), {"auto"}),
                        "The held-out figure that decides the best setting");
}

OutputGuard ExperimentReport::guardOutputs() const {
    if (tableFile_) {
        tableWriterFor(*tableFile_);
    }
    return OutputGuard()
        .writes(runsFile_.value_or(""))
        .writes(summaryFile_.value_or(""))
        .writes(tableFile_.value_or(""));
}

void ExperimentReport::write(const Project& project, ItemId chosen) const {
    if (project.experiments.empty()) {
        throw Error("the project has no experiment to export");
    }
    const ProjectExperiment& experiment =
        chosen != 0 ? *project.experiment(chosen) : project.experiments.back();
    const ExperimentResults results = experimentResults(project, experiment.id);
    if (runsFile_) {
        writeFile(*runsFile_, runsCsv(results));
    }
    if (summaryFile_) {
        writeFile(*summaryFile_, summaryCsv(results));
    }
    if (tableFile_) {
        const TextTable table =
            comparisonTable(results, compareSettings(results, figure_), experiment.name);
        writeFile(*tableFile_, tableWriterFor(*tableFile_)(table));
    }
}

void ExperimentReport::print(const Project& project, ItemId chosen, const Context& context) const {
    if (runsFile_ || summaryFile_ || tableFile_) {
        write(project, chosen);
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
        const Comparison comparison = compareSettings(results, figure_);
        Json& object = report["experiments"].emplace_back(Json{
            {"id", experiment.id},
            {"name", experiment.name},
            {"command", repeatCommand(project, experiment.id)},
            {"runs_compared", results.runsCompared},
            {"compared_by", comparison.best ? Json(comparison.criterion->heldOutName()) : Json()},
            {"groups", Json::array()}});
        for (int group = 0; context.json && group < std::ssize(results.groups); ++group) {
            object["groups"].push_back(groupAsJson(results, comparison, group));
        }
        if (!context.json && !results.columns.empty()) {
            printTable({{}});
            printTextTable(comparisonTable(results, comparison, experiment.name));
            printBoundRanges(results);
        }
    }
    if (context.json) {
        context.printJson(report);
    }
}

} // namespace tightrope::cli

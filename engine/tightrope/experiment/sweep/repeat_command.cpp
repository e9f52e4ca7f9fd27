#include <tightrope/experiment/sweep/experiment.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/tables/label_columns.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

std::string shellWord(std::string_view word) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
        return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
               std::string_view("-_.,:/=+").find(c) != std::string_view::npos;
    });
    std::string quoted;
    for (const char c : word) {
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return plain ? quoted : "'" + quoted + "'";
}

std::string shellOption(std::string_view name, std::string_view value) {
    return fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shellWord(value));
}

/// Folds take the place of a test file.
std::string dataOptionsOf(const ProjectDataset& dataset, int folds) {
    std::string text;
    if (!dataset.test.path.empty() && folds == 0) {
        text += shellOption("test", dataset.test.path.string());
    }
    const DataSchema& schema = dataset.schema;
    if (isTable(schema.format)) {
        const std::vector<std::string> labels = labelColumnsOf(schema);
        // After a lone name, a comma keeps it from being taken for a count.
        text += shellOption(
            "labels", fmt::format("{}{}", fmt::join(labels, ","), labels.size() == 1 ? "," : ""));
    }
    for (const std::string& column : schema.ignoredColumns) {
        text += shellOption("ignore", column);
    }
    for (const std::string& column : schema.table.keptColumns) {
        text += shellOption("keep", column);
    }
    if (!schema.encoding.empty()) {
        text += shellOption(schema.encodingIsOfTestAlone ? "test-encoding" : "encoding",
                            schema.encoding);
    }
    for (const auto& [name, column] : {std::pair("word-column", schema.wordColumn),
                                       std::pair("label-column", schema.labelColumn)}) {
        text += column > 0 ? shellOption(name, std::to_string(column)) : "";
    }
    return text + (schema.documents ? " --documents" : "");
}

} // namespace

std::string repeatCommand(const Project& project, ItemId experiment) {
    const ProjectExperiment& found = requireExperiment(project, experiment);
    const ProjectDataset& dataset = *project.dataset(found.dataset);
    if (dataset.graph) {
        return fmt::format("tightrope run PROJECT --copy --experiment {}  # The data comes from a "
                           "graph in this project, so save it first.",
                           experiment);
    }
    const ExperimentSpec& spec = found.spec;
    std::string command = "tightrope run repeat.tightrope" + shellOption("data", dataset.source()) +
                          dataOptionsOf(dataset, std::max(spec.folds, spec.base.folds));
    for (const auto& [name, value] : changedOptions(spec.base)) {
        command += shellOption("set", fmt::format("{}={}", name, value));
    }
    for (const SweptOption& sweep : spec.sweeps) {
        command +=
            shellOption("sweep", fmt::format("{}={}", sweep.name, fmt::join(sweep.values, ",")));
    }
    command += spec.seeds > 1 ? fmt::format(" --seeds {}", spec.seeds) : "";
    command += spec.folds > 1 ? fmt::format(" --folds {}", spec.folds) : "";
    command += spec.repeats > 1 ? fmt::format(" --repeats {}", spec.repeats) : "";
    return command + (spec.shuffledControl ? " --shuffled-control" : "");
}

std::string repeatRunCommand(const Project& project, ItemId run) {
    if (project.run(run) == nullptr) {
        throw Error("the project has no such run");
    }
    const RunRecord& record = *project.run(run)->record;
    const ProjectDataset& dataset = *project.dataset(project.run(run)->dataset);
    const std::optional<Tuning> tuning = tuningOf(record);
    RunSpec spec = tuning ? tuning->request : record.spec;
    if (spec.folds > 0 || !dataset.test.path.empty()) {
        spec.holdout = 0;
    }
    if (spec.constraints == "none" &&
        (isTable(dataset.schema.format) || !dataset.synthetic.empty())) {
        spec.constraints = "auto"; // Such data has no tags, so the flag would draw a warning.
    }
    if (trainsOnOutputs(spec)) {
        spec.costs = "auto";
    }
    std::string command = "tightrope train " +
                          (dataset.graph ? "MODEL" : shellWord(dataset.source())) +
                          dataOptionsOf(dataset, spec.folds);
    for (const auto& [name, value] : changedOptions(spec)) {
        command += findRunOption(name).kind == RunOption::Kind::Flag ? " --" + name
                                                                     : shellOption(name, value);
    }
    return command + " --out repeat.tightrope" +
           (dataset.graph ? "  # MODEL is a file of the graph that the data was drawn from." : "");
}

} // namespace tightrope

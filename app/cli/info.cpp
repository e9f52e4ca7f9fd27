#include "app/cli/command.h"
#include "app/cli/data_arguments.h"
#include "app/cli/model_input.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/io/any_file.h>
#include <tightrope/io/data_summary.h>
#include <tightrope/io/formats.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>

#include <unordered_set>

#include <algorithm>
#include <array>

namespace tightrope::cli {
namespace {

std::string infoCell(const Json& value) {
    return value.is_string()         ? value.get<std::string>()
           : value.is_number_float() ? formatNumber(value.get<double>(), 5)
           : value.is_null()         ? "-"
                                     : value.dump();
}

/// The plain members as one table, and then a table for each list of objects.
void printInfo(const Json& info) {
    constexpr std::size_t longestList = 200;
    Rows facts;
    for (const auto& member : info.items()) {
        if (!member.value().is_array() && !member.value().is_null()) {
            facts.push_back({member.key(), infoCell(member.value())});
        }
    }
    printTable(facts);
    for (const auto& member : info.items()) {
        const Json& list = member.value();
        if (!list.is_array() || list.empty() || !list[0].is_object()) {
            continue;
        }
        Rows rows{{}, {member.key()}, {}};
        for (const auto& field : list[0].items()) {
            rows.back().push_back(field.key());
        }
        for (std::size_t index = 0; index < std::min(list.size(), longestList); ++index) {
            rows.emplace_back();
            for (const Json& value : list[index]) {
                rows.back().push_back(infoCell(value));
            }
        }
        if (list.size() > longestList) {
            rows.push_back(
                {fmt::format("and {} more, which --json lists", list.size() - longestList)});
        }
        printTable(rows);
    }
}

Json fileInfo(const LoadedModel& loaded, Context& context) {
    context.warn(loaded.warnings);
    const FactorGraph& graph = loaded.graph;
    // In the order of WideRule.
    constexpr std::array<const char*, std::variant_size_v<WideRule>> kinds{
        "sparse table", "sum", "parity", "all different", "cardinality", "automaton"};
    struct Tally {
        int factors = 0;
        std::size_t arity = 0;
        std::int64_t arcs = 0;
    };
    std::map<std::size_t, Tally> tallies;
    std::unordered_set<const double*> shared;
    std::size_t entries = 0;
    int wide = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.isWide(factor)) {
            Tally& tally = tallies[graph.wideRule(factor).index()];
            tally = {tally.factors + 1, std::max(tally.arity, graph.scope(factor).size()),
                     tally.arcs + graph.wideFactor(factor).arcCount()};
            ++wide;
        } else if (!graph.sharesTable(factor) ||
                   shared.insert(graph.scores(factor).data()).second) {
            entries += graph.scores(factor).size();
        }
    }
    Json info{{"kind", "model"},
              {"format", loaded.format},
              {"variables", graph.variableCount()},
              {"factors", graph.factorCount()},
              {"max_states", graph.maxStates()},
              {"max_arity", graph.maxArity()},
              {"table_entries", entries},
              {"shared_tables", shared.size()},
              {"wide_factors", wide},
              {"score_to_beat", orNull(graph.scoreToBeat())},
              {"rules", Json::array()}};
    for (const auto& [kind, tally] : tallies) {
        info["rules"].push_back({{"kind", kinds[kind]},
                                 {"factors", tally.factors},
                                 {"max_arity", tally.arity},
                                 {"diagram_arcs", tally.arcs}});
    }
    return info;
}

Json fileInfo(const LoadedData& loaded, Context& context) {
    context.warn(loaded.warnings);
    const Dataset& data = loaded.data;
    const DataSummary summary = summarise(data);
    Json info{{"kind", "dataset"},
              {"format", loaded.schema.format},
              {"data_kind", data.traits().name},
              {"examples", summary.examples},
              {"labelled_examples", summary.labelledExamples},
              {"features", summary.features},
              {"labels", data.labelCount()},
              {"sparse", data.sparse}};
    const bool graphs = data.traits().hasEdges;
    info["nodes"] = !data.traits().isTable ? Json(summary.rows) : Json();
    info["edges"] = graphs ? Json(summary.edges) : Json();
    info["edge_features"] = graphs ? Json(data.edgeFeatures.count) : Json();
    info["label_counts"] = info["columns"] = Json::array();
    for (const LabelSummary& label : summary.labels) {
        info["label_counts"].push_back({{"name", label.name}, {"count", label.count}});
    }
    for (const ColumnSummary& column : summary.columns) {
        info["columns"].push_back({{"name", column.name},
                                   {"mean", column.mean},
                                   {"deviation", column.deviation},
                                   {"min", column.least},
                                   {"max", column.most},
                                   {"non_zero", column.nonZero},
                                   {"missing", column.missing}});
    }
    if (data.traits().isTable && data.labelCount() == 0) {
        context.warn("no labels were found; --labels names the columns that hold them");
    }
    context.warn(summary.warnings);
    return info;
}

Json storedDatasetInfo(const ProjectDataset& dataset, Context& context) {
    constexpr std::array states{"present", "missing", "changed"};
    DataState worst = DataState::Present;
    for (const DataReference* reference : {&dataset.train, &dataset.test}) {
        if (const DataState state = checkData(*reference, dataset.schema.encoding, context.control);
            state != DataState::Present) {
            context.warn(fmt::format("{}: the data is {}; 'tightrope run --relink FILE' points "
                                     "the project at the original",
                                     reference->path.string(), states[static_cast<int>(state)]));
            worst = state;
        }
    }
    return {{"id", dataset.id},
            {"name", dataset.name},
            {"state", states[static_cast<int>(worst)]},
            {"train", dataset.source()},
            {"test", dataset.test.path.empty() ? Json() : Json(dataset.test.path.string())}};
}

Json projectInfo(const std::string& file, Context& context) {
    const Project project =
        readProject(file, [](const Project&) { return std::vector<ItemId>(); }, OutlineBlobs::Skip);
    Json info{{"kind", "project"}};
    for (const char* list : {"models", "datasets", "experiments", "runs"}) {
        info[list] = Json::array();
    }
    for (const ProjectModel& model : project.models) {
        Json scenarios = Json::array();
        for (const Scenario& scenario : model.scenarios) {
            scenarios.push_back(scenario.name);
        }
        info["models"].push_back({{"id", model.id},
                                  {"name", model.name},
                                  {"variables", model.graph->variableCount()},
                                  {"factors", model.graph->factorCount()},
                                  {"scenarios", scenarios}});
    }
    for (const ProjectDataset& dataset : project.datasets) {
        info["datasets"].push_back(storedDatasetInfo(dataset, context));
    }
    for (const ProjectExperiment& experiment : project.experiments) {
        info["experiments"].push_back(
            {{"id", experiment.id},
             {"name", experiment.name},
             {"dataset", experiment.dataset},
             {"runs", std::ranges::count(project.runs, experiment.id, &ProjectRun::experiment)},
             {"unfinished", unfinishedRuns(project, experiment.id).size()}});
    }
    for (const ProjectRun& run : project.runs) {
        const auto& checkpoints = run.record->checkpoints;
        const Figures last = checkpoints.empty() ? Figures() : checkpoints.back().figures;
        info["runs"].push_back({{"id", run.id},
                                {"name", run.name},
                                {"dataset", run.dataset},
                                {"experiment", run.experiment != 0 ? Json(run.experiment) : Json()},
                                {"status", statusName(run.record->status)},
                                {"checkpoints", checkpoints.size()},
                                {"passes", orNull(figure(last, FigureId::Passes))},
                                {"primal", orNull(figure(last, FigureId::Primal))}});
    }
    return info;
}

class InfoCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("file", file_, "FILE", "A model, a dataset or a project");
        choice_.declare(arguments);
        declareDataOptions(arguments, options_);
    }

    void run(Context& context) override {
        const ReadingControl reading = context.reading();
        const FileKind kind = kindOfFile(file_);
        if (kind == FileKind::Evidence) {
            throw Error(file_, 0,
                        "evidence means nothing without its model; give it to 'solve --evidence'");
        }
        const Json info =
            choice_.isGiven() ? fileInfo(choice_.read(file_).value().model, context)
            : kind == FileKind::Project
                ? projectInfo(file_, context)
                : std::visit([&](const auto& loaded) { return fileInfo(loaded, context); },
                             readModelOrData(file_, options_, reading));
        context.json ? context.printJson(info) : printInfo(info);
    }

private:
    std::string file_;
    ModelChoice choice_;
    DataOptions options_;
};

} // namespace

CommandEntry infoCommand() {
    return describeCommand<InfoCommand>(
        {.name = "info",
         .summary = "Say what was read from a model, a dataset or a project",
         .example = "tightrope info fruit.csv --labels=-2",
         .computes = false});
}

} // namespace tightrope::cli

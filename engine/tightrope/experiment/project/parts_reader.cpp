#include <tightrope/core/error.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/project/arrays.h>
#include <tightrope/experiment/project/parts.h>
#include <tightrope/experiment/project/stored_fields.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/io/text/json_text.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

using nlohmann::json;

void requireStored(bool holds, const char* fault) {
    if (!holds) {
        throw Error(fault);
    }
}

std::int64_t storedInteger(const json& value, std::int64_t most = std::numeric_limits<int>::max()) {
    requireStored(value.is_number_unsigned() &&
                      value.get<std::uint64_t>() <= static_cast<std::uint64_t>(most),
                  "a count or an index is out of range");
    return value.get<std::int64_t>();
}

int storedInt(const json& value) {
    return static_cast<int>(storedInteger(value));
}

ItemId storedId(const json& value) {
    return storedInteger(value, std::int64_t{1} << 53);
}

/// Leaves a field that the object lacks as it is.
auto fieldsFrom(const json& object) {
    return [&object](const char* name, auto& value) {
        if (const auto stored = object.find(name); stored != object.end()) {
            stored->get_to(value);
            requireStored(json(value) == *stored, "a field does not fit its type");
        }
    };
}

bool allFinite(const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

RunSpec specFromJson(const json& options) {
    RunSpec spec;
    for (const auto& option : options.items()) {
        const auto value = option.value().get<std::string>();
        try {
            findRunOption(option.key()).set(spec, value);
        } catch (const Error&) {
            throw NewerProject("the option " + inQuotes(option.key() + "=" + value));
        }
    }
    return spec;
}

RunStatus statusNamed(const std::string& name) {
    using enum RunStatus;
    for (const RunStatus status : {Unfinished, Converged, Completed}) {
        if (statusName(status) == name) {
            return status;
        }
    }
    throw NewerProject("the status " + inQuotes(name));
}

Figures figuresFromJson(const json& object) {
    Figures figures;
    for (const auto& item : object.items()) {
        if (!item.value().is_null()) {
            figures[item.key()] = item.value().get<double>();
        }
    }
    return figures;
}

Cluster clusterFromJson(const json& object, const FactorGraph& graph) {
    const std::string kind = object.at("kind");
    if (kind != "cycle" && kind != "joint") {
        throw NewerProject("a cluster of the kind " + inQuotes(kind));
    }
    Cluster cluster{kind == "cycle" ? Cluster::Kind::Cycle : Cluster::Kind::Joint, {}};
    for (const json& variable : object.at("variables")) {
        cluster.variables.push_back(storedInt(variable));
    }
    const std::set<int> distinct(cluster.variables.begin(), cluster.variables.end());
    requireStored(distinct.size() == cluster.variables.size() && distinct.size() >= 2 &&
                      *distinct.rbegin() < graph.variableCount(),
                  "a cluster does not fit its model");
    return cluster;
}

class PartReader {
public:
    PartReader(std::map<PartKey, std::string>& parts, const std::filesystem::path& folder)
        : parts_(parts), folder_(folder) {}

    Project read() {
        const json contents = description("project.json");
        project_.lastId = storedId(contents.at("last_id"));
        for (const json& id : contents.at("models")) {
            project_.models.push_back(readModel(begin(id)));
        }
        for (const json& id : contents.at("datasets")) {
            project_.datasets.push_back(readDataset(begin(id)));
        }
        for (const json& id : contents.at("experiments")) {
            project_.experiments.push_back(readExperiment(begin(id)));
        }
        for (const json& id : contents.at("runs")) {
            project_.runs.push_back(readRun(begin(id)));
        }
        return std::move(project_);
    }

private:
    ItemId begin(const json& id) {
        item_ = storedId(id);
        requireStored(item_ > 0 && item_ <= project_.lastId && seen_.insert(item_).second,
                      "an id is out of range or used twice");
        return item_;
    }

    bool has(const std::string& name) const { return parts_.contains({item_, name}); }
    /// Frees each part as it is decoded.
    std::string take(const std::string& name) {
        auto part = parts_.extract({item_, name});
        if (!part) {
            throw Error(fmt::format("item {} has no part {}", item_, name));
        }
        return std::move(part.mapped());
    }
    json description(const std::string& name) { return parseJson(take(name)); }
    std::vector<double> numbers(const std::string& name) { return decodeNumbers(take(name)); }

    void readFactors(FactorGraph& graph) {
        const std::vector<int> factors = decodeIntegers(take("factors"));
        const std::vector<double> allScores = numbers("scores");
        std::span<const double> scores = allScores;
        for (std::span<const int> rest = factors; !rest.empty();) {
            requireStored(rest.size() >= 2 && rest[1] >= 0 && rest[1] <= std::ssize(rest) - 2,
                          "a scope is cut short");
            const auto scope = rest.subspan(2, rest[1]);
            if (rest[0] >= 0) {
                graph.addFactorLike(scope, rest[0]);
            } else {
                const auto size = std::min<std::size_t>(graph.tableSize(scope), scores.size());
                graph.addFactor(scope, scores.first(size));
                scores = scores.subspan(size);
            }
            rest = rest.subspan(2 + scope.size());
        }
    }

    std::shared_ptr<const FactorGraph> readGraph() {
        const auto graph = std::make_shared<FactorGraph>();
        for (const int states : decodeIntegers(take("states"))) {
            graph->addVariable(states);
        }
        readFactors(*graph);
        const json names = description("names.json");
        for (const json& pair : names.at("variables")) {
            graph->setVariableName(storedInt(pair.at(0)), pair.at(1));
        }
        for (const json& pair : names.at("states")) {
            graph->setStateNames(storedInt(pair.at(0)), pair.at(1));
        }
        for (const json& pair : names.at("factors")) {
            graph->setFactorName(storedInt(pair.at(0)), pair.at(1));
        }
        for (const json& pair : description("evidence.json")) {
            graph->setAllowed(storedInt(pair.at(0)), storedInt(pair.at(1)), false);
        }
        if (has("score_to_beat.json")) {
            graph->setScoreToBeat(description("score_to_beat.json").get<double>());
        }
        return graph;
    }

    ProjectModel readModel(ItemId id) {
        const json object = description("model.json");
        ProjectModel model{.id = id, .graph = readGraph(), .truth = decodeIntegers(take("truth"))};
        modelFields(model, fieldsFrom(object));
        requireStored(model.gridWidth >= 0, "a grid has a negative width");
        const FactorGraph& graph = *model.graph;
        for (const json& cluster : object.at("clusters")) {
            model.clusters.push_back(clusterFromJson(cluster, graph));
        }
        const auto isState = [](int state, int states) { return state >= 0 && state < states; };
        requireStored(model.truth.empty() ||
                          std::ranges::equal(model.truth, graph.stateCounts(), isState),
                      "a true assignment does not fit its model");
        const std::vector<double> values = numbers("positions");
        requireStored(allFinite(values) &&
                          (values.empty() || std::ssize(values) == 2 * graph.variableCount()),
                      "a layout does not fit its model");
        std::vector<Point> positions;
        for (std::size_t index = 0; index < values.size(); index += 2) {
            positions.push_back({values[index], values[index + 1]});
        }
        model.positions = std::make_shared<const std::vector<Point>>(std::move(positions));
        return model;
    }

    /// Data that is not where it was may have been put beside the project.
    DataReference referenceFromJson(const json& object) const {
        if (object.is_null()) {
            return {};
        }
        const auto stated = (folder_ / object.at("path").get<std::string>()).lexically_normal();
        const auto beside = folder_ / stated.filename();
        std::error_code unknown;
        const bool moved = !exists(stated, unknown) && is_regular_file(beside, unknown);
        return {moved ? beside : stated, object.at("digest")};
    }

    ProjectDataset readDataset(ItemId id) {
        const json object = description("dataset.json");
        ProjectDataset dataset{.id = id,
                               .train = referenceFromJson(object.at("train")),
                               .test = referenceFromJson(object.at("test")),
                               .graph = has("states") ? readGraph() : nullptr};
        datasetFields(dataset, fieldsFrom(object));
        const DataSchema& schema = dataset.schema;
        requireStored(schema.columns >= 0 && (schema.firstIndex == 0 || schema.firstIndex == 1),
                      "a count or an index is out of range");
        return dataset;
    }

    ProjectExperiment readExperiment(ItemId id) {
        const json object = description("experiment.json");
        ProjectExperiment experiment{.id = id,
                                     .spec = {.base = specFromJson(object.at("options"))}};
        experimentFields(experiment, fieldsFrom(object));
        requireStored(experiment.spec.seeds >= 0 && experiment.spec.folds >= 0,
                      "a count or an index is out of range");
        for (const json& sweep : object.at("sweeps")) {
            experiment.spec.sweeps.push_back({sweep.at("option"), sweep.at("values")});
        }
        requireStored(project_.dataset(experiment.dataset) != nullptr,
                      "an experiment has no dataset");
        return experiment;
    }

    Checkpoint readCheckpoint(int index) {
        Checkpoint checkpoint{figuresFromJson(description(fmt::format("figures/{}.json", index))),
                              {}};
        if (const std::string name = fmt::format("weights/{}", index); has(name)) {
            checkpoint.weights = std::make_shared<const std::vector<double>>(numbers(name));
            requireStored(allFinite(*checkpoint.weights), "a weight is not a finite number");
        }
        return checkpoint;
    }

    std::shared_ptr<const RunRecord> readRecord() {
        const json object = description("record.json");
        const auto record = std::make_shared<RunRecord>();
        record->spec = specFromJson(object.at("options"));
        recordFields(*record, fieldsFrom(object));
        record->status = statusNamed(object.at("status"));
        record->facts = figuresFromJson(object.at("facts"));
        for (int index = 0; index < storedInt(object.at("checkpoints")); ++index) {
            record->checkpoints.push_back(readCheckpoint(index));
        }
        requireStored(!record->finished() || (!record->checkpoints.empty() && record->spec.lambda),
                      "a finished run has no result");
        const std::string prefix = "state/";
        for (auto part = parts_.lower_bound({item_, prefix});
             part != parts_.end() && part->first.first == item_ &&
             part->first.second.starts_with(prefix);
             ++part) {
            record->blobs[part->first.second.substr(prefix.size())] =
                std::make_shared<const std::string>(std::move(part->second));
        }
        return record;
    }

    ProjectRun readRun(ItemId id) {
        const json object = description("run.json");
        ProjectRun run{.id = id, .record = readRecord()};
        runFields(run, fieldsFrom(object));
        requireStored(run.position >= 0, "a count or an index is out of range");
        requireStored(project_.dataset(run.dataset) != nullptr, "a run has no dataset");
        requireStored(run.experiment == 0 || project_.experiment(run.experiment) != nullptr,
                      "a run's experiment is missing");
        return run;
    }

    std::map<PartKey, std::string>& parts_;
    const std::filesystem::path& folder_;
    Project project_;
    ItemId item_ = 0;
    std::set<ItemId> seen_;
};

} // namespace

Project projectFromParts(std::map<PartKey, std::string> parts,
                         const std::filesystem::path& folder) {
    try {
        return PartReader(parts, folder).read();
    } catch (const json::exception& error) {
        const std::string_view cause = error.what();
        throw Error(fmt::format("in a description,{}", cause.substr(cause.find(']') + 1)));
    }
}

} // namespace tightrope

#include <tightrope/core/cbor.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/arrays.h>
#include <tightrope/experiment/project/parts.h>
#include <tightrope/experiment/project/stored_fields.h>
#include <tightrope/experiment/project/stored_rules.h>
#include <tightrope/experiment/run/run_options.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

using nlohmann::json;

/// The parts are sound, but hold something that this release does not know.
class NewerProject : public Error {
public:
    explicit NewerProject(const std::string& what)
        : Error("the project uses " + what +
                ", which this Tightrope does not know; open it with a newer one") {}
};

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

/// The named fields of one part. Each is removed as it is read, so that unknown ones show.
class StoredFields {
public:
    explicit StoredFields(json object) : object_(std::move(object)) {
        requireStored(object_.is_object(), "a record has no named fields");
    }

    /// Null if there is no such field.
    json take(const char* name) {
        json value = std::move(object_[name]);
        object_.erase(name);
        return value;
    }

    /// Leaves `value` as it is if there is no such field.
    void operator()(const char* name, auto& value) {
        if (const json stored = take(name); !stored.is_null()) {
            stored.get_to(value);
            requireStored(json(value) == stored, "a field does not fit its type");
        }
    }

    void finish() const {
        if (!object_.empty()) {
            throw NewerProject("the field " + inQuotes(object_.begin().key()));
        }
    }

private:
    json object_;
};

WideRule wideRuleFromJson(const json& stored) {
    StoredFields object(stored);
    const std::string kind = object.take("kind");
    const auto* const found = std::ranges::find(storedRuleKinds, kind);
    if (found == storedRuleKinds.end()) {
        throw NewerProject("the rule " + inQuotes(kind));
    }
    WideRule rule =
        std::array<WideRule, storedRuleKinds.size()>{
            SparseTable(),      SumRule(),         ParityRule(),
            AllDifferentRule(), CardinalityRule(), Automaton()}[found - storedRuleKinds.begin()];
    std::visit([&](auto& blank) { ruleFields(blank, object); }, rule);
    object.finish();
    return rule;
}

bool allFinite(const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

RunSpec specFromJson(const json& options) {
    // A run that was stored without these options trained without them.
    RunSpec spec{.costs = "uniform", .constraints = "none"};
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
        if (item.value().is_number() && std::isfinite(item.value().get<double>())) {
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

StatesRuledOut ruledOutFromJson(const json& pairs, const FactorGraph& graph) {
    StatesRuledOut ruledOut;
    for (const json& pair : pairs) {
        const int variable = storedInt(pair.at(0));
        const int state = storedInt(pair.at(1));
        requireStored(variable < graph.variableCount() && state < graph.states(variable),
                      "evidence does not fit its model");
        ruledOut.emplace(variable, state);
    }
    return ruledOut;
}

Scenario scenarioFromJson(const json& stored, const FactorGraph& graph) {
    StoredFields object(stored);
    Scenario scenario{.ruledOut = ruledOutFromJson(object.take("ruled_out"), graph)};
    object("name", scenario.name);
    for (const json& factor : object.take("switched_off")) {
        requireStored(storedInt(factor) < graph.factorCount(), "a scenario does not fit its model");
        scenario.switchedOff.insert(storedInt(factor));
    }
    for (const json& cluster : object.take("clusters")) {
        scenario.clusters.push_back(clusterFromJson(cluster, graph));
    }
    object.finish();
    return scenario;
}

class PartReader {
public:
    explicit PartReader(const PartSource& parts) : parts_(parts), unread_(parts.keys) {}

    /// Everything but the runs' blobs, results, weights and earlier figures.
    const Project& readOutline() {
        StoredFields contents = description("project");
        project_.lastId = storedId(contents.take("last_id"));
        for (const json& id : contents.take("models")) {
            project_.models.push_back(readModel(begin(id)));
        }
        for (const json& id : contents.take("datasets")) {
            project_.datasets.push_back(readDataset(begin(id)));
        }
        for (const json& id : contents.take("experiments")) {
            project_.experiments.push_back(readExperiment(begin(id)));
        }
        for (const json& id : contents.take("runs")) {
            project_.runs.push_back(readRun(begin(id)));
        }
        contents.finish();
        return project_;
    }

    Project finish(const std::function<bool(ItemId)>& isWanted, OutlineBlobs blobs) {
        for (ProjectRun& run : project_.runs) {
            item_ = run.id;
            const auto record = std::make_shared<RunRecord>(*run.record);
            run.record = record;
            if (isWanted(run.id) || blobs == OutlineBlobs::Load) {
                readBlobs("state/", record->blobs);
            }
            if (isWanted(run.id)) {
                readCheckpoints(*record);
                readBlobs("result/", run.results);
            } else {
                unread_.erase(unread_.lower_bound({item_, ""}),
                              unread_.lower_bound({item_ + 1, ""}));
            }
        }
        if (!unread_.empty()) {
            throw NewerProject("the part " + inQuotes(unread_.begin()->second));
        }
        if (parts_.upgrade != nullptr) {
            parts_.upgrade(project_);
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

    bool has(const std::string& name) const { return parts_.keys.contains({item_, name}); }
    std::string take(const std::string& name) {
        if (!has(name)) {
            throw Error(fmt::format("item {} has no part {}", item_, name));
        }
        unread_.erase({item_, name});
        return parts_.read({item_, name});
    }
    StoredFields description(const std::string& name) { return StoredFields(fromCbor(take(name))); }
    std::vector<double> numbers(const std::string& name) { return decodeNumbers(take(name)); }
    Checkpoint withoutWeights(std::size_t index) {
        StoredFields object = description(fmt::format("figures/{}", index));
        Checkpoint checkpoint{figuresFromJson(object.take("figures"))};
        checkpointFields(checkpoint, object);
        object.finish();
        return checkpoint;
    }

    void readFactors(FactorGraph& graph, const json& wideRules) {
        std::size_t nextRule = 0;
        const std::vector<int> factors = decodeIntegers(take("factors"));
        const std::vector<double> allScores = numbers("scores");
        std::span<const double> scores = allScores;
        for (std::span<const int> rest = factors; !rest.empty();) {
            requireStored(rest.size() >= 2 && rest[1] >= 0 && rest[1] <= std::ssize(rest) - 2,
                          "a scope is cut short");
            const auto scope = rest.subspan(2, rest[1]);
            if (rest[0] >= 0) {
                graph.addFactorLike(scope, rest[0]);
            } else if (rest[0] == ownWideRule) {
                graph.addWideFactor(scope, wideRuleFromJson(wideRules.at(nextRule++)));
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
        StoredFields object = description("graph");
        readFactors(*graph, object.take("wide_rules"));
        for (const json& pair : object.take("variable_names")) {
            graph->setVariableName(storedInt(pair.at(0)), pair.at(1));
        }
        for (const json& pair : object.take("state_names")) {
            graph->setStateNames(storedInt(pair.at(0)), pair.at(1));
        }
        for (const json& pair : object.take("factor_names")) {
            graph->setFactorName(storedInt(pair.at(0)), pair.at(1));
        }
        for (const json& stored : object.take("rules")) {
            const json& strength = stored.at("strength");
            FactorRule rule{stored.at("preset"),
                            strength.is_null() ? -forbidden : strength.get<double>()};
            for (const json& state : stored.at("counted_states")) {
                rule.countedStates.push_back(storedInt(state));
            }
            graph->noteRule(storedInt(stored.at("factor")), std::move(rule));
        }
        for (const json& factor : object.take("switched_off")) {
            graph->setSwitchedOff(storedInt(factor), true);
        }
        for (const json& pair : object.take("ruled_out")) {
            graph->setAllowed(storedInt(pair.at(0)), storedInt(pair.at(1)), false);
        }
        if (const json score = object.take("score_to_beat"); !score.is_null()) {
            graph->setScoreToBeat(score.get<double>());
        }
        object.finish();
        return graph;
    }

    ProjectModel readModel(ItemId id) {
        StoredFields object = description("model");
        ProjectModel model{.id = id, .graph = readGraph(), .truth = decodeIntegers(take("truth"))};
        modelFields(model, object);
        requireStored(model.gridWidth >= 0, "a grid has a negative width");
        const FactorGraph& graph = *model.graph;
        for (const json& cluster : object.take("clusters")) {
            model.clusters.push_back(clusterFromJson(cluster, graph));
        }
        for (const json& scenario : object.take("scenarios")) {
            model.scenarios.push_back(scenarioFromJson(scenario, graph));
        }
        if (const json evidence = object.take("evidence_under_trial"); !evidence.is_null()) {
            model.evidenceUnderTrial = ruledOutFromJson(evidence, graph);
        }
        readBlobs("result/", model.results);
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
        object.finish();
        return model;
    }

    /// Data that is not where it was may have been put beside the project.
    DataReference referenceFromJson(const json& object) const {
        if (object.is_null()) {
            return {};
        }
        const auto stated =
            (parts_.folder / object.at("path").get<std::string>()).lexically_normal();
        const auto beside = parts_.folder / stated.filename();
        std::error_code unknown;
        const bool moved = !exists(stated, unknown) && is_regular_file(beside, unknown);
        return {moved ? beside : stated, object.at("digest")};
    }

    ProjectDataset readDataset(ItemId id) {
        StoredFields object = description("dataset");
        ProjectDataset dataset{.id = id,
                               .train = referenceFromJson(object.take("train")),
                               .test = referenceFromJson(object.take("test")),
                               .graph = has("states") ? readGraph() : nullptr};
        datasetFields(dataset, object);
        const DataSchema& schema = dataset.schema;
        requireStored(schema.columns >= 0 && (schema.firstIndex == 0 || schema.firstIndex == 1),
                      "a count or an index is out of range");
        object.finish();
        return dataset;
    }

    ProjectExperiment readExperiment(ItemId id) {
        StoredFields object = description("experiment");
        ProjectExperiment experiment{.id = id,
                                     .spec = {.base = specFromJson(object.take("options"))}};
        experimentFields(experiment, object);
        requireStored(experiment.spec.seeds >= 0 && experiment.spec.folds >= 0,
                      "a count or an index is out of range");
        for (const json& sweep : object.take("sweeps")) {
            experiment.spec.sweeps.push_back({sweep.at("option"), sweep.at("values")});
        }
        requireStored(project_.dataset(experiment.dataset) != nullptr,
                      "an experiment has no dataset");
        object.finish();
        return experiment;
    }

    std::shared_ptr<const RunRecord> readRecord() {
        StoredFields object = description("record");
        const auto record = std::make_shared<RunRecord>();
        record->spec = specFromJson(object.take("options"));
        recordFields(*record, object);
        record->status = statusNamed(object.take("status"));
        record->facts = figuresFromJson(object.take("facts"));
        record->checkpoints.resize(storedInteger(object.take("checkpoints"), std::ssize(unread_)));
        object.finish();
        if (!record->checkpoints.empty()) {
            record->checkpoints.back() = withoutWeights(record->checkpoints.size() - 1);
        }
        requireStored(!record->finished() || (!record->checkpoints.empty() && record->spec.lambda),
                      "a finished run has no result");
        return record;
    }

    void readCheckpoints(RunRecord& record) {
        for (std::size_t index = 0; index < record.checkpoints.size(); ++index) {
            Checkpoint& checkpoint = record.checkpoints[index];
            checkpoint = withoutWeights(index);
            if (const std::string name = fmt::format("weights/{}", index); has(name)) {
                checkpoint.weights = std::make_shared<const std::vector<double>>(numbers(name));
                requireStored(allFinite(*checkpoint.weights), "a weight is not a finite number");
            }
        }
    }

    void readBlobs(const std::string& prefix, decltype(RunRecord::blobs)& blobs) {
        for (auto key = parts_.keys.lower_bound({item_, prefix});
             key != parts_.keys.end() && key->first == item_ && key->second.starts_with(prefix);
             ++key) {
            blobs[key->second.substr(prefix.size())] =
                std::make_shared<const std::string>(take(key->second));
        }
    }

    ProjectRun readRun(ItemId id) {
        StoredFields object = description("run");
        ProjectRun run{.id = id, .record = readRecord()};
        runFields(run, object);
        requireStored(run.position >= 0, "a count or an index is out of range");
        requireStored(project_.dataset(run.dataset) != nullptr, "a run has no dataset");
        requireStored(run.experiment == 0 || project_.experiment(run.experiment) != nullptr,
                      "a run's experiment is missing");
        object.finish();
        return run;
    }

    const PartSource& parts_;
    std::set<PartKey> unread_;
    Project project_;
    ItemId item_ = 0;
    std::set<ItemId> seen_;
};

/// Runs `work`, and says of any fault in the parts which file it is in.
Project namingFile(const std::string& file, const auto& work) {
    try {
        return work();
    } catch (const json::exception& error) {
        const std::string_view cause = error.what();
        throw damagedProject(file,
                             fmt::format("in a record,{}", cause.substr(cause.find(']') + 1)));
    } catch (const NewerProject& error) {
        throw Error(file, 0, error.cause());
    } catch (const Error& error) {
        if (!error.file().empty()) {
            throw;
        }
        throw damagedProject(file, error.cause());
    }
}

} // namespace

Project projectFromParts(const PartSource& parts, const RunChooser& choose, OutlineBlobs blobs) {
    PartReader reader(parts);
    const Project outline = namingFile(parts.file, [&] { return reader.readOutline(); });
    const std::vector<ItemId> chosen = choose ? choose(outline) : std::vector<ItemId>();
    const auto isWanted = [&](ItemId run) {
        return !choose || std::ranges::count(chosen, run) > 0;
    };
    return namingFile(parts.file, [&] { return reader.finish(isWanted, blobs); });
}

Error damagedProject(const std::string& file, const std::string& cause) {
    return {file, 0,
            fmt::format("the project is damaged: {}; copy it again from its source or a backup",
                        cause)};
}

} // namespace tightrope

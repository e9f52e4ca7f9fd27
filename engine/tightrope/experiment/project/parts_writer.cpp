#include <tightrope/core/cbor.h>
#include <tightrope/experiment/project/arrays.h>
#include <tightrope/experiment/project/parts.h>
#include <tightrope/experiment/project/stored_fields.h>
#include <tightrope/experiment/project/stored_rules.h>
#include <tightrope/experiment/run/run_options.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tightrope {
namespace {

using nlohmann::json;

auto fieldsInto(json& object) {
    return [&object](const char* name, const auto& value) { object[name] = value; };
}

/// Every option is written, so that a later change of a default changes no stored run.
json specAsJson(const RunSpec& spec) {
    json options = json::object();
    for (const RunOption& option : runOptions()) {
        options[option.name] = option.get(spec);
    }
    return options;
}

/// For each factor, the earlier one whose table or rule it shares. If there is none, -1 for a table
/// and `ownWideRule` for a rule.
std::vector<int> sharedTables(const FactorGraph& graph) {
    std::unordered_map<const void*, int> firstUser;
    std::vector<int> shared;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const bool isWide = graph.isWide(factor);
        const void* storage = isWide ? static_cast<const void*>(&graph.wideRule(factor))
                                     : graph.scores(factor).data();
        const int first = firstUser.emplace(storage, factor).first->second;
        shared.push_back(first != factor ? first : isWide ? ownWideRule : -1);
    }
    return shared;
}

json wideRuleAsJson(const WideRule& rule) {
    json object{{"kind", storedRuleKinds[rule.index()]}};
    std::visit([&](const auto& kind) { ruleFields(kind, fieldsInto(object)); }, rule);
    return object;
}

json graphAsJson(const FactorGraph& graph) {
    json variables = json::array();
    json states = json::array();
    json factors = json::array();
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (graph.hasVariableName(variable)) {
            variables.push_back(json::array({variable, graph.variableName(variable)}));
        }
        if (graph.hasStateNames(variable)) {
            json& names = states.emplace_back(json::array({variable, json::array()}))[1];
            for (int state = 0; state < graph.states(variable); ++state) {
                names.push_back(graph.stateName(variable, state));
            }
        }
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.hasFactorName(factor)) {
            factors.push_back(json::array({factor, graph.factorName(factor)}));
        }
    }
    json rules = json::array();
    for (const auto& [factor, rule] : graph.rules()) {
        rules.push_back({{"factor", factor},
                         {"preset", rule.preset},
                         {"strength", std::isinf(rule.strength) ? json() : json(rule.strength)},
                         {"counted_states", rule.countedStates}});
    }
    json wideRules = json::array();
    const std::vector<int> shared = sharedTables(graph);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (shared[factor] == ownWideRule) {
            wideRules.push_back(wideRuleAsJson(graph.wideRule(factor)));
        }
    }
    return {{"variable_names", variables},
            {"state_names", states},
            {"factor_names", factors},
            {"rules", rules},
            {"wide_rules", wideRules},
            {"switched_off", graph.switchedOff()},
            {"ruled_out", graph.ruledOut()},
            {"score_to_beat", graph.scoreToBeat() ? json(*graph.scoreToBeat()) : json()}};
}

std::string encodeFactors(const FactorGraph& graph) {
    const std::vector<int> shared = sharedTables(graph);
    std::vector<int> values;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        values.insert(values.end(), {shared[factor], static_cast<int>(scope.size())});
        values.insert(values.end(), scope.begin(), scope.end());
    }
    return encodeIntegers(values);
}

std::string encodeScores(const FactorGraph& graph) {
    const std::vector<int> shared = sharedTables(graph);
    std::vector<double> values;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (shared[factor] < 0) {
            values.insert(values.end(), graph.scores(factor).begin(), graph.scores(factor).end());
        }
    }
    return encodeNumbers(values);
}

json clustersAsJson(const std::vector<Cluster>& clusters) {
    json list = json::array();
    for (const Cluster& cluster : clusters) {
        list.push_back({{"kind", cluster.kind == Cluster::Kind::Cycle ? "cycle" : "joint"},
                        {"variables", cluster.variables}});
    }
    return list;
}

class PartWriter {
public:
    PartWriter(const std::filesystem::path& folder, const PartVisitor& visit)
        : folder_(folder), visit_(visit) {}

    template <class Item>
    json writeAll(const std::vector<Item>& items) {
        json ids = json::array();
        for (const Item& item : items) {
            ids.push_back(item.id);
            write(item);
        }
        return ids;
    }

    void describe(ItemId id, const char* name, const json& description) {
        visit_({id, name}, nullptr, [&] { return toCbor(description); });
    }

private:
    void write(ItemId id, const std::shared_ptr<const FactorGraph>& graph) {
        visit_({id, "states"}, graph, [&] { return encodeIntegers(graph->stateCounts()); });
        visit_({id, "factors"}, graph, [&] { return encodeFactors(*graph); });
        visit_({id, "scores"}, graph, [&] { return encodeScores(*graph); });
        visit_({id, "graph"}, graph, [&] { return toCbor(graphAsJson(*graph)); });
    }

    void write(const ProjectModel& model) {
        json scenarios = json::array();
        for (const Scenario& scenario : model.scenarios) {
            scenarios.push_back({{"name", scenario.name},
                                 {"ruled_out", scenario.ruledOut},
                                 {"switched_off", scenario.switchedOff},
                                 {"clusters", clustersAsJson(scenario.clusters)}});
        }
        json object{{"clusters", clustersAsJson(model.clusters)}, {"scenarios", scenarios}};
        if (model.evidenceUnderTrial) {
            object["evidence_under_trial"] = *model.evidenceUnderTrial;
        }
        modelFields(model, fieldsInto(object));
        describe(model.id, "model", object);
        write(model.id, model.graph);
        for (const auto& result : model.results) {
            visit_({model.id, "result/" + result.first}, result.second,
                   [&] { return *result.second; });
        }
        visit_({model.id, "truth"}, nullptr, [&] { return encodeIntegers(model.truth); });
        visit_({model.id, "positions"}, model.positions, [&] {
            std::vector<double> values;
            for (const Point& point : *model.positions) {
                values.insert(values.end(), {point.x, point.y});
            }
            return encodeNumbers(values);
        });
    }

    /// Through a symbolic link or around it, whichever stays closer to the project.
    json referenceAsJson(const DataReference& reference) const {
        if (reference.path.empty()) {
            return nullptr;
        }
        std::error_code unresolved;
        const auto direct = reference.path.lexically_proximate(folder_);
        const auto resolved = proximate(reference.path, folder_, unresolved);
        const bool closer = !unresolved && std::count(resolved.begin(), resolved.end(), "..") <
                                               std::count(direct.begin(), direct.end(), "..");
        return {{"path", (closer ? resolved : direct).generic_string()},
                {"digest", reference.digest}};
    }

    void write(const ProjectDataset& dataset) {
        json object{{"train", referenceAsJson(dataset.train)},
                    {"test", referenceAsJson(dataset.test)}};
        datasetFields(dataset, fieldsInto(object));
        describe(dataset.id, "dataset", object);
        if (dataset.graph) {
            write(dataset.id, dataset.graph);
        }
    }

    void write(const ProjectRun& run) {
        json object;
        runFields(run, fieldsInto(object));
        describe(run.id, "run", object);
        const RunRecord& record = *run.record;
        visit_({run.id, "record"}, run.record, [&] {
            json fields{{"options", specAsJson(record.spec)},
                        {"status", statusName(record.status)},
                        {"facts", record.facts},
                        {"checkpoints", record.checkpoints.size()}};
            recordFields(record, fieldsInto(fields));
            return toCbor(fields);
        });
        for (std::size_t index = 0; index < record.checkpoints.size(); ++index) {
            const Checkpoint& checkpoint = record.checkpoints[index];
            visit_({run.id, fmt::format("figures/{}", index)}, run.record, [&] {
                json fields{{"figures", checkpoint.figures}};
                checkpointFields(checkpoint, fieldsInto(fields));
                return toCbor(fields);
            });
            if (checkpoint.weights) {
                visit_({run.id, fmt::format("weights/{}", index)}, checkpoint.weights,
                       [&] { return encodeNumbers(*checkpoint.weights); });
            }
        }
        for (const auto& [prefix, blobs] :
             {std::pair("state/", &record.blobs), std::pair("result/", &run.results)}) {
            for (const auto& blob : *blobs) {
                if (blob.second) {
                    visit_({run.id, prefix + blob.first}, blob.second,
                           [&] { return *blob.second; });
                }
            }
        }
    }

    void write(const ProjectExperiment& experiment) {
        json sweeps = json::array();
        for (const SweptOption& sweep : experiment.spec.sweeps) {
            sweeps.push_back({{"option", sweep.name}, {"values", sweep.values}});
        }
        json object{{"options", specAsJson(experiment.spec.base)}, {"sweeps", sweeps}};
        experimentFields(experiment, fieldsInto(object));
        describe(experiment.id, "experiment", object);
    }

    const std::filesystem::path& folder_;
    const PartVisitor& visit_;
};

} // namespace

void forEachPart(const Project& project, const std::filesystem::path& folder,
                 const PartVisitor& visit) {
    PartWriter writer(folder, visit);
    writer.describe(0, "project",
                    {{"last_id", project.lastId},
                     {"models", writer.writeAll(project.models)},
                     {"datasets", writer.writeAll(project.datasets)},
                     {"experiments", writer.writeAll(project.experiments)},
                     {"runs", writer.writeAll(project.runs)}});
}

} // namespace tightrope

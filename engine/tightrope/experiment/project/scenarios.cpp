#include <tightrope/experiment/project/scenarios.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/model/editing/graph_edits.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tightrope {
namespace {

auto ruledOutOf(const StatesRuledOut& ruledOut, int variable) {
    return std::ranges::subrange(ruledOut.lower_bound({variable, 0}),
                                 ruledOut.lower_bound({variable + 1, 0}));
}

void ruleOutOnly(FactorGraph& graph, const StatesRuledOut& ruledOut) {
    clearAllEvidence(graph);
    for (const auto& [variable, state] : ruledOut) {
        graph.setAllowed(variable, state, false);
    }
}

void takeTriedGraph(ProjectModel& model, FactorGraph graph, StatesRuledOut evidence) {
    model.evidenceUnderTrial =
        evidence == graph.ruledOut() ? std::nullopt : std::optional(std::move(evidence));
    model.graph = std::make_shared<const FactorGraph>(std::move(graph));
}

std::string quotedNames(const auto& items) {
    std::string names;
    for (const auto& item : items) {
        names += (names.empty() ? "" : ", ") + inQuotes(item.name);
    }
    return names;
}

} // namespace

std::optional<int> Observation::stateIn(const FactorGraph& graph) const {
    if (ruledOut.empty() || std::ssize(ruledOut) != graph.states(variable) - 1) {
        return std::nullopt;
    }
    int state = 0;
    while (state < std::ssize(ruledOut) && ruledOut[state] == state) {
        ++state;
    }
    return state;
}

std::vector<Observation> observationsIn(const StatesRuledOut& ruledOut) {
    std::vector<Observation> observations;
    for (const auto& [variable, state] : ruledOut) {
        if (observations.empty() || observations.back().variable != variable) {
            observations.push_back({variable, {}});
        }
        observations.back().ruledOut.push_back(state);
    }
    return observations;
}

std::string inWords(const Observation& observation, const FactorGraph& graph) {
    const std::string name = graph.variableName(observation.variable);
    if (const auto state = observation.stateIn(graph)) {
        return name + " = " + graph.stateName(observation.variable, *state);
    }
    std::vector<std::string> states;
    states.reserve(observation.ruledOut.size());
    for (const int state : observation.ruledOut) {
        states.push_back(graph.stateName(observation.variable, state));
    }
    return states.empty() ? name + " is free"
                          : fmt::format("{} ≠ {}", name, fmt::join(states, ", "));
}

const StatesRuledOut& evidenceOf(const ProjectModel& model) {
    return model.evidenceUnderTrial ? *model.evidenceUnderTrial : model.graph->ruledOut();
}

std::vector<int> variablesOnTrial(const ProjectModel& model) {
    if (!model.evidenceUnderTrial) {
        return {};
    }
    StatesRuledOut differing;
    std::ranges::set_symmetric_difference(*model.evidenceUnderTrial, model.graph->ruledOut(),
                                          std::inserter(differing, differing.end()));
    std::vector<int> variables;
    for (const Observation& observation : observationsIn(differing)) {
        variables.push_back(observation.variable);
    }
    return variables;
}

void tryOut(ProjectModel& model, const std::function<void(FactorGraph&)>& change) {
    FactorGraph graph = *model.graph;
    change(graph);
    for (const int variable : variablesOnTrial(model)) {
        if (model.graph->clampedState(variable) && ruledOutOf(graph.ruledOut(), variable).empty()) {
            for (const auto& each : ruledOutOf(evidenceOf(model), variable)) {
                graph.setAllowed(variable, each.second, false);
            }
        }
    }
    takeTriedGraph(model, std::move(graph), evidenceOf(model));
}

void setEvidence(ProjectModel& model, const StatesRuledOut& evidence) {
    if (evidence != model.graph->ruledOut()) {
        FactorGraph graph = *model.graph;
        ruleOutOnly(graph, evidence);
        model.graph = std::make_shared<const FactorGraph>(std::move(graph));
    }
    model.evidenceUnderTrial.reset();
}

void observe(ProjectModel& model, std::span<const int> variables, int state) {
    FactorGraph graph = *model.graph;
    StatesRuledOut evidence = evidenceOf(model);
    for (const int variable : variables) {
        if (state < graph.states(variable)) {
            graph.clearEvidence(variable);
            graph.clamp(variable, state);
            const auto before = ruledOutOf(evidence, variable);
            evidence.erase(before.begin(), before.end());
            const auto now = ruledOutOf(graph.ruledOut(), variable);
            evidence.insert(now.begin(), now.end());
        }
    }
    takeTriedGraph(model, std::move(graph), std::move(evidence));
}

void removeEvidence(ProjectModel& model, std::span<const int> variables) {
    FactorGraph graph = *model.graph;
    StatesRuledOut evidence = evidenceOf(model);
    for (const int variable : variables) {
        graph.clearEvidence(variable);
        const auto own = ruledOutOf(evidence, variable);
        evidence.erase(own.begin(), own.end());
    }
    takeTriedGraph(model, std::move(graph), std::move(evidence));
}

Scenario scenarioOf(const ProjectModel& model, std::string name) {
    return {std::move(name), model.graph->ruledOut(), model.graph->switchedOff(), model.clusters};
}

ProjectModel withScenario(ProjectModel model, const Scenario& scenario) {
    const FactorGraph& before = *model.graph;
    if (scenario.ruledOut != before.ruledOut() || scenario.switchedOff != before.switchedOff()) {
        FactorGraph graph = before;
        ruleOutOnly(graph, scenario.ruledOut);
        for (const int factor : before.switchedOff()) {
            graph.setSwitchedOff(factor, false);
        }
        for (const int factor : scenario.switchedOff) {
            graph.setSwitchedOff(factor, true);
        }
        model.graph = std::make_shared<const FactorGraph>(std::move(graph));
    }
    model.evidenceUnderTrial.reset();
    model.clusters = clustersStillJoined(*model.graph, scenario.clusters);
    return model;
}

bool isInForce(const Scenario& scenario, const ProjectModel& model) {
    const FactorGraph& graph = *model.graph;
    return scenario.ruledOut == graph.ruledOut() && scenario.switchedOff == graph.switchedOff() &&
           (scenario.clusters == model.clusters ||
            clustersStillJoined(graph, scenario.clusters) == model.clusters);
}

void checkScenarioName(const ProjectModel& model, const std::string& name, int place) {
    if (name.empty()) {
        throw Error("a scenario needs a name");
    }
    const auto same = std::ranges::find(model.scenarios, name, &Scenario::name);
    if (same != model.scenarios.end() && same - model.scenarios.begin() != place) {
        throw Error("another scenario is already called " + inQuotes(name));
    }
}

ProjectModel chosenModel(const Project& project, const std::string& file, const std::string& name,
                         const std::string& scenario) {
    const auto isNamed = [&name](const ProjectModel& model) {
        return name.empty() || model.name == name;
    };
    const auto matches = std::ranges::count_if(project.models, isNamed);
    if (matches != 1) {
        throw Error(file, 0,
                    project.models.empty() ? "this project holds no model"
                    : matches > 1 && !name.empty()
                        ? "several of its models are called " + inQuotes(name) +
                              "; rename one in the window"
                        : "choose one of its models with --model: " + quotedNames(project.models));
    }
    const ProjectModel& model = *std::ranges::find_if(project.models, isNamed);
    if (scenario.empty()) {
        return model;
    }
    const auto found = std::ranges::find(model.scenarios, scenario, &Scenario::name);
    if (found == model.scenarios.end()) {
        throw Error(file, 0,
                    fmt::format("the model {} has no scenario {}; it has {}", inQuotes(model.name),
                                inQuotes(scenario),
                                model.scenarios.empty() ? "none" : quotedNames(model.scenarios)));
    }
    return withScenario(model, *found);
}

} // namespace tightrope

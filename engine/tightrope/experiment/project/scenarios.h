#pragma once

#include <tightrope/experiment/project/project.h>

#include <functional>

/// A model's evidence, the clamps that are only on trial, and its named scenarios.
namespace tightrope {

/// What is known of one variable.
struct Observation {
    int variable = 0;
    std::vector<int> ruledOut; ///< In rising order.

    /// The one state that is left, if just one of several is.
    std::optional<int> stateIn(const FactorGraph& graph) const;
};

/// One for each variable that has a state ruled out, in order.
std::vector<Observation> observationsIn(const StatesRuledOut& ruledOut);
/// "Smoker = yes", "Day ≠ Mon, Tue", or "Day is free".
std::string inWords(const Observation& observation, const FactorGraph& graph);

/// What the model rules out, apart from its trials.
const StatesRuledOut& evidenceOf(const ProjectModel& model);
/// The variables whose allowed states are not those that the evidence leaves, in rising order.
std::vector<int> variablesOnTrial(const ProjectModel& model);
/// Changes what the graph allows, and leaves the evidence to go back to. A trial that this lifts
/// gives way to the variable's evidence.
void tryOut(ProjectModel& model, const std::function<void(FactorGraph&)>& change);
/// Replaces the evidence, and ends every trial.
void setEvidence(ProjectModel& model, const StatesRuledOut& evidence);
/// Makes it evidence that each of the variables has this state, whatever was known or tried of it
/// before. Those without such a state are left alone.
void observe(ProjectModel& model, std::span<const int> variables, int state);
/// Takes both the evidence and the trial from each of the variables.
void removeEvidence(ProjectModel& model, std::span<const int> variables);

/// The model as it stands. In a scenario, its trials count as evidence.
Scenario scenarioOf(const ProjectModel& model, std::string name);
/// The model under the scenario, without the cycles of the tightening that have lost an edge.
ProjectModel withScenario(ProjectModel model, const Scenario& scenario);
/// Whether the model stands as the scenario has it.
bool isInForce(const Scenario& scenario, const ProjectModel& model);
/// Throws Error if the name is empty, or a scenario other than the one at `place` has it.
void checkScenarioName(const ProjectModel& model, const std::string& name, int place = -1);

/// The model with this name, under the scenario with that one. An empty name means the project's
/// only model, or the model as it was saved. Throws Error, saying what there is to choose from.
ProjectModel chosenModel(const Project& project, const std::string& file, const std::string& name,
                         const std::string& scenario = {});

} // namespace tightrope

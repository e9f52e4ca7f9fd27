#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/project/project.h>
#include <tightrope/experiment/run/run_options.h>

/// Planning an experiment. Its runs are ordinary runs of the project.
namespace tightrope {

struct Dataset;
struct ImportedData;

/// One run of an experiment.
struct PlannedRun {
    RunSpec spec;
    std::vector<std::string> values; ///< One for each swept option.
    bool control = false;            ///< Whether it is the shuffled-label twin of another.
    int stage = 0;                   ///< How many extensions it took to add it.
};

/// The options that can be swept: all but those that the experiment sets itself.
std::vector<const RunOption*> sweepableOptions();
/// Splits "0.01, 0.1, 1" at commas or spaces.
std::vector<std::string> splitValues(std::string_view values);
/// Throws Error for a value that the option cannot take, or that comes twice.
void checkValues(const SweptOption& swept);
/// Both of those, for values as a user types them.
SweptOption parseSweep(std::string_view name, std::string_view values);

/// Seeds change slowest, so that an experiment cut short has seen every setting, and the runs of an
/// extension come last. Projects store a run's place in this order, so it must never change.
/// Throws Error for a value that an option cannot take, or more than 10,000 runs.
std::vector<PlannedRun> planRuns(const ExperimentSpec& spec);
/// Throws Error now for a run that would fail on this data hours later. Returns the number of runs.
int checkPlan(const ExperimentSpec& spec, const Dataset& data, const RunControl& control = {});

/// Adds the experiment and its runs, not yet started. An empty name is made from the sweeps.
/// Every run starts with the blobs of `history`, which withHistory() gives for the first of them.
ItemId addExperiment(Project& project, ItemId dataset, const ExperimentSpec& spec,
                     std::string name = {}, const RunRecord& history = {});

/// Adds the run at one place of the experiment's plan.
void addPlannedRun(Project& project, ItemId experiment, const std::vector<PlannedRun>& planned,
                   std::size_t place, const RunRecord& history);
/// Throws Error if the project has no such experiment.
const ProjectExperiment& requireExperiment(const Project& project, ItemId experiment);

/// As addExperiment() with its data, unless the project has that very experiment already.
ItemId findOrAddExperiment(Project& project, const ImportedData& imported,
                           const ExperimentSpec& spec, const RunControl& control = {});

/// Those of one experiment, or with 0 of the whole project.
std::vector<ItemId> unfinishedRuns(const Project& project, ItemId experiment = 0);

/// A shell command that makes and runs the same experiment in a new project.
std::string repeatCommand(const Project& project, ItemId experiment);
/// One that trains the same run again, with every default that it took spelt out.
std::string repeatRunCommand(const Project& project, ItemId run);

} // namespace tightrope

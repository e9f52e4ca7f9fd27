#pragma once

#include <tightrope/experiment/sweep/experiment.h>

/// Building on an experiment: adding runs to those that it has, or starting from a copy.
namespace tightrope {

struct Extension {
    ExperimentSpec spec;
    std::vector<RunRecord> added; ///< For the places after those planned so far.
};

/// The spec with the values of `more` that it lacks, and these many seeds and repeats. An option
/// that was not swept keeps its old value as its first. Throws Error if that would take a run away.
ExperimentSpec extended(ExperimentSpec spec, const std::vector<SweptOption>& more, int seeds,
                        int repeats);

/// `spec` comes from extended(). It reads the data, because the new runs are chosen with the
/// results of the old ones in view: held-out examples that those have used are not fresh for them.
/// Throws Error if a new run does not suit the data, or it is stopped.
Extension planExtension(Project project, ItemId experiment, const ExperimentSpec& spec,
                        const RunControl& control = {});

/// Adds the runs, not yet started. From then on the old ones share delta with them.
void extendExperiment(Project& project, ItemId experiment, Extension extension);

/// What addExperiment() takes.
struct ExperimentCopy {
    ExperimentSpec spec;
    std::string name;
    RunRecord history;
};

/// For a new experiment of `spec` on the same data. Throws as planExtension() does.
ExperimentCopy planCopy(const Project& project, ItemId experiment, ExperimentSpec spec,
                        const RunControl& control = {});

} // namespace tightrope

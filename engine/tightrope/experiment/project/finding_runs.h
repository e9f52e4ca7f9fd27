#pragma once

#include <tightrope/experiment/project/project.h>

/// Which of a project's runs a request means.
namespace tightrope {

/// Those that have weights to predict with, finished or not, oldest first.
std::vector<const ProjectRun*> trainedRuns(const Project& project);

/// The latest trained run with this name or id, or with none given the latest of all.
/// Throws Error without a place, listing the choices, if there is none.
const ProjectRun& findTrainedRun(const Project& project,
                                 const std::optional<std::string>& nameOrId);

/// The same for an experiment.
const ProjectExperiment& findExperiment(const Project& project,
                                        const std::optional<std::string>& nameOrId);

/// The latest run on `dataset` with just these options; or failing that, one that agrees on those
/// named in `given`; or 0.
ItemId findRunToResume(const Project& project, ItemId dataset, const RunSpec& resolved,
                       const std::vector<std::string>& given);

} // namespace tightrope

#pragma once

#include <tightrope/experiment/project/project.h>

/// Splitting a project's runs among machines, and joining their results.
namespace tightrope {

/// Reads "I/N" and returns the unfinished runs of that shard. Shard 0 is shard N, so job arrays may
/// count from 0 or from 1. A run's shard does not depend on what has finished.
std::vector<ItemId> runsOfShard(const Project& project, std::string_view shard);

/// Takes each run that has got further in `part`, a copy of the project, and returns how many.
/// Throws Error, with the project unchanged, if `part` is a copy of something else.
int mergeRuns(Project& project, const Project& part);

} // namespace tightrope

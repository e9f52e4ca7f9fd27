#pragma once

#include <tightrope/experiment/project/project.h>

/// Splitting a project's runs among machines, and joining their results.
namespace tightrope {

/// Reads "I/N" and returns the unfinished runs of that shard. A run's shard does not depend on what
/// has finished.
std::vector<ItemId> runsOfShard(const Project& project, std::string_view shard);

/// Takes each run that has got further in `part`, a copy of the project, and returns how many.
/// Throws Error naming `file`, with the project unchanged, if `part` is a copy of something else.
int mergeRuns(Project& project, const Project& part, const std::string& file = {});

/// The same before a shard writes over its `earlier` output, so it refuses one that holds more.
void resumeShard(Project& project, const Project& earlier, const std::string& file);

} // namespace tightrope

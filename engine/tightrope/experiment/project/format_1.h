#pragma once

#include <tightrope/experiment/project/parts.h>

namespace tightrope {

/// Turns the parts of a format 1 project into those of today's format. Nothing else knows of
/// format 1. Throws Error without a place.
void migrateFormat1(std::map<PartKey, std::string>& parts);
/// Then gives its runs what their bounds need, which takes the whole project.
void migrateFormat1Runs(Project& project);

} // namespace tightrope

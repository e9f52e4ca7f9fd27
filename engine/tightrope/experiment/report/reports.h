#pragma once

#include <tightrope/experiment/project/project.h>

/// Self-contained HTML pages, which need no data.
namespace tightrope {

/// The run must be whole, not an outline. Throws Error if the project has no such run.
std::string runReport(const Project& project, ItemId run);
/// `figure` decides the best setting, as in compareSettings().
std::string experimentReport(const Project& project, ItemId experiment,
                             std::string_view figure = "auto");

} // namespace tightrope

#pragma once

#include <filesystem>

namespace tightrope {

/// "TGRP", the `application_id` in the SQLite header of every project.
inline constexpr int projectApplicationId = 0x54475250;

/// Throws Error if a project is at `path`, whatever its name.
void refuseToReplaceProject(const std::filesystem::path& path);

} // namespace tightrope

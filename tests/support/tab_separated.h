#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tightrope::test {

using TabRow = std::map<std::string, std::string>;

/// Each row of a table of expected results, by its columns' headings.
std::vector<TabRow> readTabRows(const std::filesystem::path& path);

} // namespace tightrope::test

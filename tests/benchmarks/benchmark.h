#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace tightrope::bench {

struct Settings {
    std::filesystem::path models;   ///< A folder of models to measure, or empty.
    std::filesystem::path datasets; ///< The same for datasets.
};

/// Adds a suite to `tightrope-bench`; call it to initialise a static in the suite's own file.
bool registerSuite(const std::string& name, void (*run)(const Settings&));

/// Processor seconds of this process for one call: the least over up to `repeats` calls, fewer if
/// they are slow. Other load on the machine disturbs it less than the clock.
double cpuSeconds(const std::function<void()>& work, int repeats = 1);

struct CommandCost {
    std::string output;
    double seconds = 0; ///< Of processor time.
    double peakMebibytes = 0;
};

/// Runs `tightrope` with these arguments, in a process of its own. Throws Error if it fails.
CommandCost measureCommand(std::vector<std::string> arguments);

/// Prints rows as a Markdown table; the first is the heading.
void printTable(const std::vector<std::vector<std::string>>& rows);

} // namespace tightrope::bench

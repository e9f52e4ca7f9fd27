#pragma once

#include <tightrope/model/problem.h>

#include <filesystem>

/// Other programs, timed in processor seconds. Each gives nothing if it is not installed.
namespace tightrope::bench {

struct Timing {
    double seconds = 0;
    bool finished = false;       ///< False if it ran into its time limit.
    std::optional<double> value; ///< The optimum, or else the best score that it found.
    double clockSeconds = 0;     ///< Of our own search alone.
};

struct ModelFiles {
    std::filesystem::path model;
    std::filesystem::path evidence; ///< May be empty.
};

/// The solve alone, without starting Python or building the matrix. No table may be shared.
std::optional<Timing> timeHighs(const Problem& problem, const std::filesystem::path& scratch,
                                double limit);
/// The whole process, with the better of its default setting and -A.
std::optional<Timing> timeToulbar2(const ModelFiles& files, double limit);
/// The whole process of `tightrope solve --only exact`.
Timing timeOwnProcess(const ModelFiles& files, double limit, int threads = 1);
/// The most memory that any of the programs started so far has used.
double peakChildMebibytes();
std::string toulbar2Version();

} // namespace tightrope::bench

#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>

namespace tightrope {

struct Progress {
    std::string_view stage;           ///< A few plain words, such as "branch and bound".
    std::optional<double> share;      ///< How much of the stage is done, in [0, 1], if known.
    std::optional<double> value;      ///< The best score found so far.
    std::optional<double> upperBound; ///< No score is higher.
};

/// Passed to every long loop. It decides when work stops, never what the work finds.
struct RunControl {
    using Clock = std::chrono::steady_clock;

    std::stop_token stop;
    std::optional<Clock::time_point> deadline;
    int threads = 0; ///< 0 means one per core.
    /// Called on the working thread, perhaps often.
    std::function<void(const Progress&)> onProgress;

    bool shouldStop() const {
        return stop.stop_requested() || (deadline && Clock::now() >= *deadline);
    }
    void report(const Progress& progress) const {
        if (onProgress) {
            onProgress(progress);
        }
    }
    int threadCount() const;
    /// The same control, stopping after `seconds` at the latest.
    RunControl within(double seconds) const;
    /// For a step whose own progress would mislead the caller.
    RunControl quiet() const { return {stop, deadline, threads, {}}; }
    /// For one of many small jobs in a parallel loop: one thread, and no progress reports.
    RunControl nested() const { return {stop, deadline, 1, {}}; }
};

} // namespace tightrope

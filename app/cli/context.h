#pragma once

#include "app/cli/output.h"

#include <tightrope/core/run_control.h>

#include <cstdint>
#include <thread>

namespace tightrope::cli {

/// The control for a step that writes nothing and has no partial result, such as reading the input.
/// While it exists, a stop that the step does not heed within a moment ends the program.
class ReadingControl : public RunControl {
public:
    explicit ReadingControl(const RunControl& control);

private:
    std::jthread watchdog_;
};

/// What the options common to all commands come to, and the way back to the user.
class Context {
public:
    bool json = false;
    std::optional<std::uint64_t> seed; ///< Present only if given.
    RunControl control;                ///< Carries Ctrl-C, --time-limit, --threads and progress.
    RunControl::Clock::time_point started = RunControl::Clock::now();

    /// For a step without a partial result. It gets a second whatever the time limit, so that with
    /// a limit of 0 a small file is still read, and gets its quickest answer.
    RunControl allOrNothing() const;
    ReadingControl reading() const { return ReadingControl(allOrNothing()); }

    /// Warnings go to standard error at once, and into the JSON object at the end.
    void warn(const std::string& message);
    void warn(const std::vector<std::string>& messages);
    const std::vector<std::string>& warnings() const { return warnings_; }
    /// Infinities and NaN come out as null.
    void printJson(Json object) const;

private:
    std::vector<std::string> warnings_;
};

} // namespace tightrope::cli

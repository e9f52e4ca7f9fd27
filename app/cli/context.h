#pragma once

#include "app/cli/output.h"

#include <tightrope/core/run_control.h>

#include <cstdint>

namespace tightrope::cli {

/// What the options common to all commands come to, and the way back to the user.
class Context {
public:
    bool json = false;
    std::optional<std::uint64_t> seed; ///< Present only if given.
    RunControl control;                ///< Carries Ctrl-C, --time-limit, --threads and progress.

    /// Without the time limit, because there is no answer to give before the input is read.
    RunControl reading() const { return {control.stop, {}, control.threads, control.onProgress}; }

    /// Warnings go to standard error at once, and into the JSON object at the end.
    void warn(const std::string& message);
    void warn(const std::vector<std::string>& messages);
    /// Infinities and NaN come out as null.
    void printJson(Json object) const;

private:
    std::vector<std::string> warnings_;
};

} // namespace tightrope::cli

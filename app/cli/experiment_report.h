#pragma once

#include "app/cli/command.h"

#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project.h>

namespace tightrope::cli {

/// What `run` and `merge` print and export: where the runs stand, and each experiment's summary.
class ExperimentReport {
public:
    void declare(Arguments& arguments);
    /// A guard that knows of the files that print() will write.
    OutputGuard guardOutputs() const;
    /// The exports are of `chosen`, or with 0 of the project's last experiment.
    void print(const Project& project, ItemId chosen, const Context& context) const;

private:
    void write(const Project& project, ItemId chosen) const;

    std::string figure_ = "auto";
    std::optional<std::string> tableFile_;
    std::optional<std::string> runsFile_;
    std::optional<std::string> summaryFile_;
};

} // namespace tightrope::cli

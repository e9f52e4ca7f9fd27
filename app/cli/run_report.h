#pragma once

#include "app/cli/output.h"

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/answers/bound_json.h>

/// Runs and bounds, as JSON and as tables.
namespace tightrope::cli {

/// From the last checkpoint. `id` is the run's in a project, or 0.
Json runJson(const RunRecord& record, ItemId run);
void printRun(const RunRecord& record);

/// With its terms, inputs and conditions.
/// A row for each, with the reasons under them.
void printBounds(std::span<const BoundReport> reports);
void printBound(const BoundReport& report, std::optional<double> target = {});

/// Null if the split was not measured.
Json splitJson(const Figures& figures, Split split);

} // namespace tightrope::cli

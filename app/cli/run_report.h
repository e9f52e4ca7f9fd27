#pragma once

#include "app/cli/output.h"

#include <tightrope/experiment/run/run_record.h>

/// Runs and bounds, as JSON and as tables.
namespace tightrope::cli {

/// From the last checkpoint.
Json runJson(const RunRecord& record);
void printRun(const RunRecord& record);

/// `examples_needed` is what would bring the bound under `target`.
Json boundJson(const BoundReport& report, double target = 1);
/// With its terms, inputs and conditions.
void printBound(const BoundReport& report, double target = 1);

} // namespace tightrope::cli

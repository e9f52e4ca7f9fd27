#pragma once

#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

/// Runs saved in format 1 did not record all that their bounds need.
namespace tightrope {

/// Adds what follows from the record itself, and from the size of its experiment (1 if it has
/// none).
void upgradeReleasedRun(RunRecord& record, int runsCompared);

/// Whether the run has started but has no hashes of its held-out inputs.
bool needsRecount(const RunRecord& record);
/// Adds those hashes, and counts the copies among them. It changes nothing if this is not the
/// run's data.
void recountHeldOut(RunRecord& record, const RunData& data);

} // namespace tightrope

#pragma once

#include <tightrope/experiment/guarantees/certify.h>
#include <tightrope/experiment/project/project.h>

/// What a project's other runs have done to the freshness of data.
namespace tightrope {

/// A record that has not started, with those of its examples marked on which the project's
/// experiments have compared runs: its options may have been chosen on them. One that has started
/// comes back as it is. Throws Error if it is stopped.
RunRecord withHistory(const Project& project, RunRecord record, const RunData& data,
                      const RunControl& control = {});

/// As certify() on the run's record. Examples that the project's other runs held out are not fresh
/// either, since this run may have been preferred on them.
Certificate certify(const Project& project, ItemId run, const Dataset& data, double delta = 0.05,
                    const RunControl& control = {}, CertifyOptions options = {});

/// Counts the copies in the held-out data of runs saved in format 1, where that data can be read.
/// Until then their held-out bounds are diagnostics. Returns whether any record was replaced.
bool recountReleasedRuns(Project& project, const RunControl& control = {});

} // namespace tightrope

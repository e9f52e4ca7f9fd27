#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// Undoes resolve(): puts back to "auto" whatever the data would choose anyway, so that changing
/// one option lets the others follow.
RunSpec withoutDefaults(const RunSpec& resolved, const Dataset& data);

struct Baseline {
    std::string name; ///< Such as "without edges".
    RunSpec spec;
};

/// The runs worth setting beside a resolved spec: each changes one thing, keeps the split and the
/// seed, and suits the data.
std::vector<Baseline> baselinesFor(const RunSpec& resolved, const Dataset& data);

struct PreparedRun;

/// The split on which the baselines' figures are measured.
Split baselineSplit(const RunRecord& record);
/// The figures of Reference::Majority; none if the outputs are not labellings.
Figures majorityBaseline(const PreparedRun& run);
/// Whether the run has finished, joins labels, and has no figures of Reference::Independent yet.
bool lacksIndependentBaseline(const RunRecord& record);
/// Trains that baseline, and adds its figures to the run's facts unless it is stopped first.
void addIndependentBaseline(RunRecord& record, const RunData& data, const RunControl& control = {});

} // namespace tightrope

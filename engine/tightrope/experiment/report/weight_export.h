#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

#include <filesystem>

namespace tightrope {

/// Throws Error unless the name ends in .npz or .csv. The latter may be compressed.
void checkWeightsName(const std::filesystem::path& file);

/// Writes the run's latest weights by name, with the scaling of the features; docs/reports.md gives
/// the layout. The names come from the training data. Returns any warnings.
std::vector<std::string> exportWeights(const RunRecord& record, const RunData& data,
                                       const std::filesystem::path& file,
                                       const RunControl& control = {});

} // namespace tightrope

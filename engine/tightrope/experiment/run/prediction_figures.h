#pragma once

#include <tightrope/experiment/run/applied_model.h>
#include <tightrope/experiment/run/predict.h>

namespace tightrope {

/// Sets the answers against the data's labels. It adds nothing if those name nothing that the model
/// knows, as placeholders do.
void addPredictionFigures(const RunRecord& record, const AppliedModel& model,
                          ScoredPredictions& predictions);

} // namespace tightrope

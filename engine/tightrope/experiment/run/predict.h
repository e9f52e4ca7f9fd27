#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// Labels data with a run's last weights; it needs none of the training data. If it is stopped,
/// the remaining examples get a quick answer, marked as not finished, with distance bounds of 0
/// and 1. Throws Error if the run has no weights yet, the data is of another kind, or it is stopped
/// while it is still making the features of a large dataset.
Predictions predict(const RunRecord& record, const Dataset& data, const RunControl& control = {});

/// The same from answers that predict() gave earlier. Throws Error if they do not fit the data.
Predictions withAnswers(const RunRecord& record, const Dataset& data,
                        std::vector<Prediction> answers, const RunControl& control = {});

} // namespace tightrope

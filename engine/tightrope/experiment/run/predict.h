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

struct Certificate {
    BoundReport bound; ///< "held-out"
    int examples = 0;
    int unsolved = 0; ///< Cut short by a stop; each counts with a distance of up to 1.
    double integralShare = 0;
    /// The mean integrality distance on these examples lies between these.
    double distanceLower = 0;
    double distanceUpper = 1;
};

/// Bounds the expected integrality distance of a run's last weights, from data that needs no
/// labels. An example that is not fresh counts with a distance of 1, and more than a tenth of them
/// make the bound a diagnostic. Training examples are not fresh, nor is the rest of the data of a
/// run that is unfinished or one of an experiment, nor are the examples that `chosenOn` marks.
Certificate certify(const RunRecord& record, const Dataset& data, double delta = 0.05,
                    const RunControl& control = {}, std::vector<bool> chosenOn = {});

} // namespace tightrope

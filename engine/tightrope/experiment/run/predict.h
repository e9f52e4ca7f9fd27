#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// Labels data with a run's last weights; it needs none of the training data. If it is stopped,
/// the remaining examples get a quick answer and distance bounds of 0 and 1.
/// Throws Error if the run has no weights yet or the data is of another kind.
Predictions predict(const RunRecord& record, const Dataset& data, const RunControl& control = {});

struct Certificate {
    BoundReport bound; ///< "held-out"
    int examples = 0;
    int unsolved = 0; ///< Cut short by a stop; each counts with a distance of up to 1.
    double integralShare = 0;
    double distanceLower = 0; ///< The mean of F.
    double distanceUpper = 1; ///< The mean of U.
};

/// Bounds the expected integrality distance of a run's last weights, from data that needs no
/// labels. An example that training saw counts with a distance of 1, and more than a tenth of them
/// make the bound a diagnostic.
Certificate certify(const RunRecord& record, const Dataset& data, double delta = 0.05,
                    const RunControl& control = {});

} // namespace tightrope

#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// The bound "anytime" as the examples were read.
struct AnytimeCurve {
    std::vector<double> examples;
    std::vector<double> bounds;
    bool diagnostic = false; ///< Whether the latest bound misses one of its conditions.
};

struct Certificate {
    /// "held-out"; or "anytime" if there was a target or a stop; or "held-out-error" if the run
    /// uses no relaxation.
    BoundReport bound;
    std::vector<BoundReport> others; ///< Those of the three that the data allows besides.
    AnytimeCurve curve;
    int examples = 0;
    int unsolved = 0; ///< Of those, cut short by a stop. Each counts at its worst.
    int unread = 0;   ///< Further ones, which were not needed to reach the target.
    double integralShare = 0;
    /// The mean integrality distance on these examples lies between these.
    double distanceLower = 0;
    double distanceUpper = 1;

    /// False if the run uses no relaxation, and the three figures above say nothing.
    bool hasDistances() const { return bound.name != "held-out-error"; }
    /// `bound`, and then the others.
    std::vector<BoundReport> bounds() const;
};

struct CertifyOptions {
    /// Stop reading once "anytime" is at most this.
    std::optional<double> target;
    /// Called on the calling thread as the curve grows, unless the model is tight by its structure.
    std::function<void(const AnytimeCurve&)> onCurve;
    /// Marks the examples on which the run may have been chosen.
    std::vector<bool> chosenOn;
};

/// Bounds the expected integrality distance of a run's last weights, from data that needs no
/// labels, and their expected error if it has some. An example that is not fresh counts at its
/// worst, and more than a tenth of them make the bounds diagnostics. Training examples are not
/// fresh, nor is the rest of the data of a run that is unfinished or one of an experiment.
/// Throws Error if the run uses no relaxation and the data has no labels.
Certificate certify(const RunRecord& record, const Dataset& data, double delta = 0.05,
                    const RunControl& control = {}, CertifyOptions options = {});

} // namespace tightrope

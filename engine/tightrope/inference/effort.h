#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/core/stage_times.h>

#include <algorithm>

namespace tightrope {

/// What a search has cost so far, as an estimate of its table operations. The search steers by this
/// estimate and not by the clock, so that it takes the same steps on every machine.
struct Effort {
    const RunControl& control;
    StageTimes& stages; ///< Only for the report.
    double limit = 0;   ///< 0 means none.
    double spent = 0;
    double spentAside = 0; ///< By the methods that `onWork` runs.
    /// Called as `spent` grows, so that other methods get their turns even within a long step.
    std::function<void()> onWork;

    /// False if the work should not be done after all.
    bool spend(double work) {
        spent += work;
        if (onWork) {
            onWork();
        }
        return !isExhausted();
    }
    bool isExhausted() const {
        return (limit > 0 && spent + spentAside > limit) || control.shouldStop();
    }
    /// As much of `wanted` as the limit leaves.
    double afford(double wanted) const {
        return limit > 0 ? std::min(wanted, limit - spent - spentAside) : wanted;
    }
};

} // namespace tightrope

#pragma once

#include <tightrope/core/run_control.h>

namespace tightrope {

/// A control that ends when this share of the time left has passed, so that later parts get some.
inline RunControl shareOfTimeLeft(const RunControl& control, double share) {
    if (!control.deadline) {
        return control;
    }
    return control.within(
        share *
        std::chrono::duration<double>(*control.deadline - RunControl::Clock::now()).count());
}

} // namespace tightrope

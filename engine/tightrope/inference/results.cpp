#include <tightrope/inference/results.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

const char* toString(Status status) {
    switch (status) {
    case Status::Optimal:
        return "optimal";
    case Status::Infeasible:
        return "infeasible";
    case Status::Stopped:
        break;
    }
    return "stopped";
}

const char* toString(StopReason reason) {
    switch (reason) {
    case StopReason::TimeLimit:
        return "time-limit";
    case StopReason::Interrupted:
        return "interrupted";
    case StopReason::WorkLimit:
        return "work-limit";
    case StopReason::Numerical:
        break;
    }
    return "numerical";
}

std::optional<StopReason> stopReasonFor(Status status, const RunControl& control, double workLimit,
                                        std::optional<StopReason> known) {
    if (status != Status::Stopped) {
        return std::nullopt;
    }
    if (control.shouldStop()) {
        return control.stop.stop_requested() ? StopReason::Interrupted : StopReason::TimeLimit;
    }
    return known.value_or(workLimit > 0 ? StopReason::WorkLimit : StopReason::Numerical);
}

bool boundsMeet(double value, double upperBound, double tolerance, double scale) {
    return value != forbidden &&
           upperBound - value <=
               std::max(tolerance * scale, std::min(tolerance, exactTolerance) * std::abs(value));
}

bool boundsMeet(double value, double upperBound, double tolerance, const Problem& problem) {
    if (boundsMeet(value, upperBound, tolerance, 0)) {
        return true;
    }
    // Where no table has a range, solvers work in units of 1, and round in them.
    const double scale = problem.scale();
    return boundsMeet(value, upperBound, tolerance, scale > 0 ? scale : 1);
}

Status settle(double value, double& upperBound, double tolerance, const Problem& problem) {
    if (value == forbidden) {
        return upperBound == forbidden ? Status::Infeasible : Status::Stopped;
    }
    if (upperBound < value) {
        if (!boundsMeet(upperBound, value, relaxedTolerance, problem)) {
            return Status::Stopped;
        }
        upperBound = value;
    }
    return boundsMeet(value, upperBound, tolerance, problem) ? Status::Optimal : Status::Stopped;
}

} // namespace tightrope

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

bool boundsMeet(double value, double upperBound, double tolerance, double scale) {
    return value != forbidden &&
           upperBound - value <=
               std::max(tolerance * scale, std::min(tolerance, exactTolerance) * std::abs(value));
}

bool boundsMeet(double value, double upperBound, double tolerance, const Problem& problem) {
    return boundsMeet(value, upperBound, tolerance, 0) ||
           boundsMeet(value, upperBound, tolerance, problem.scale());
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

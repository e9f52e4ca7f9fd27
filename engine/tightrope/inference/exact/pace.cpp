#include <tightrope/inference/exact/pace.h>

#include <tightrope/inference/exact/search_tuning.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

void Pace::note(double work, double bound) {
    if (std::isfinite(bound)) {
        points_.emplace_back(work, bound);
    }
}

std::optional<double> Pace::workLeft(double target) const {
    if (points_.size() < 2) {
        return std::nullopt;
    }
    const auto [work, bound] = points_.back();
    const auto later = std::ranges::upper_bound(points_, work / 2, {}, &Point::first);
    const auto [earlierWork, earlierBound] = later == points_.begin() ? *later : *std::prev(later);
    // A bound that has not moved may still be about to.
    const double fall = std::max(earlierBound - bound, searchTuning.leastPace * (bound - target));
    return fall > 0 ? std::max(0.0, (work - earlierWork) * (bound - target) / fall) : 0;
}

} // namespace tightrope

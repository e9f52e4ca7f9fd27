#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tightrope {

/// ln C(count, chosen). std::lgamma writes a global, so threads could not share it.
inline double logChoose(double count, double chosen) {
    const double fewer = std::min(chosen, count - chosen);
    double sum = 0;
    for (std::int64_t factor = 1; factor <= static_cast<std::int64_t>(fewer); ++factor) {
        sum += std::log((count - fewer + factor) / factor);
    }
    return sum;
}

} // namespace tightrope

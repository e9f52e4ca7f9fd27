#include <tightrope/model/score_range.h>

#include <tightrope/core/error.h>

#include <fmt/format.h>

#include <cmath>

namespace tightrope {

void checkScores(std::span<const double> scores) {
    constexpr double largest = 1e290;
    for (const double score : scores) {
        if (score != forbidden && !(std::abs(score) <= largest)) {
            throw Error(fmt::format(
                "a score must be minus infinity or a number between -{0} and {0}, not {1}", largest,
                score));
        }
    }
}

} // namespace tightrope

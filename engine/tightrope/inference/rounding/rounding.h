#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/marginals.h>
#include <tightrope/model/problem.h>

namespace tightrope {

inline constexpr int mostDraws = 100'000'000;
/// Later draws compete for the best, but are not listed.
inline constexpr int mostDrawsListed = 100'000;

struct RoundingOptions {
    /// "largest", "sequential", "independent" or "kleinberg-tardos".
    std::string scheme = "largest";
    bool polish = false; ///< Improve each result by local search.
    int draws = 200;     ///< For randomised schemes.
    std::uint64_t seed = 0;
};

struct RoundingDraw {
    double value = forbidden;
    std::optional<double> distanceToReference;
};

struct RoundingResult {
    std::string scheme;
    Assignment assignment;           ///< Of a randomised scheme: the best draw.
    std::vector<int> order;          ///< The variables, as they were decided.
    double value = forbidden;        ///< `forbidden` if the assignment is not allowed.
    std::vector<RoundingDraw> draws; ///< Empty unless the scheme is randomised.
    int drawCount = 0;               ///< Fewer than were asked for if it was stopped.

    bool feasible() const { return value != forbidden; }
};

/// Throws Error for an unknown scheme, or too few or too many draws.
void checkRounding(const RoundingOptions& options);

/// Draws are measured against `reference`, usually the exact answer, if one is given.
RoundingResult roundMarginals(const Problem& problem, std::span<const double> marginals,
                              const RoundingOptions& options = {}, const RunControl& control = {},
                              std::span<const int> reference = {});

} // namespace tightrope

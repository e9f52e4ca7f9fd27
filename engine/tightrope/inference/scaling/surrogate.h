#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/scaling/score_profile.h>

namespace tightrope {

/// A problem with ordinary scores, to be solved in place of one whose scores are not. Offsets are
/// taken out and penalties only made milder, so its bounds hold for the original.
struct Surrogate {
    Problem problem;
    PreciseSum ceiling; ///< What a score of 0 stands for.
    double unit = 1;    ///< What a difference of 1 stands for.
    /// An entry with this score stands for a penalty of any greater size.
    double floor = forbidden;
    bool overstates = false; ///< Whether some point scores more than it does in the original.
    /// For each band that was scaled down, a problem of its penalties and the larger ones alone.
    /// Above the floor, the original is the surrogate plus positive multiples of these.
    std::vector<Problem> penalties;

    /// A score or bound of `problem`, in the original's terms.
    double original(double score) const { return (ceiling + PreciseSum(unit * score)).rounded(); }
    /// The same control, for solving `problem`: it reports progress in the original's terms.
    RunControl reporting(const RunControl& control) const;
};

/// How many times the losses below it a band of penalties is scaled to, at first.
inline constexpr double firstSeparation = 256;

/// Bands up to `lastBand` keep their order and proportions, and those far above the band below are
/// scaled down to `separation` times it. Larger penalties are all cut off at the floor.
Surrogate soften(const ScoreProfile& profile, int lastBand, double separation = firstSeparation);

/// Every penalty is forbidden instead. An assignment that pays one scores no more than the floor,
/// so a bound holds for the original once it is raised to that.
Surrogate forbidPenalties(const ScoreProfile& profile);

} // namespace tightrope

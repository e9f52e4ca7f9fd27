#pragma once

#include <tightrope/inference/distance_bounds.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/rounding/rounding.h>

namespace tightrope {

struct AnalysisOptions {
    bool relax = true; ///< Solve the relaxation, and round it.
    bool solveExactly = true;
    bool boundDistance = true; ///< Needs `relax`.
    bool tighten = false;      ///< Add clusters to those in `relaxed` until none is violated.
    int best = 0;              ///< How many of the best assignments to list.
    RelaxedOptions relaxed;
    ExactOptions exact; ///< Its `relaxed` is not read: the analysis passes on its own.
    RoundingOptions rounding;
};

inline constexpr std::string_view relaxationStage = "relaxation";
inline constexpr std::string_view exactStage = "exact search";

/// The relaxed, rounded and exact answers for one model, side by side. A part is missing if it was
/// not asked for or cannot exist.
struct Analysis {
    std::shared_ptr<const Coordinates> coordinates;
    std::optional<RelaxedResult> relaxed;
    std::vector<Cluster> clusters;          ///< The tightening that `relaxed` is under.
    std::optional<double> untightenedValue; ///< The plain relaxation's optimum, if tightened.
    std::optional<RoundingResult> rounded;
    std::optional<ExactResult> exact;
    std::optional<BestAssignments> best;
    std::optional<DistanceBounds> distanceBounds;

    /// These are present only when proven.
    std::optional<bool> tight;
    std::optional<double> integralityGap;
    std::optional<double> integralityDistance;
    std::optional<double> fullIntegralityDistance; ///< Unnormalised, over all marginals.
    std::optional<double> roundingDistance;        ///< From the rounded to the exact assignment.
    /// Lemma 2 bounds the largest-marginal rounding's distance by 2 ID, and as published by k ID.
    std::optional<double> roundingBound;
    std::optional<double> publishedRoundingBound;

    StageTimes stages; ///< The relaxed and the exact result each divide theirs further.
};

struct AnalysisHooks {
    SolveHooks relaxed; ///< Not used while tightening.
    /// Called on the working thread with the answers so far, before each slow part.
    std::function<void(const Analysis&)> onPartial;
    /// Asked before the default exact search. It may give the proven answer in its place.
    std::function<std::optional<ExactResult>(const Analysis&)> shortcut;
};

Analysis analyse(const Problem& problem, const AnalysisOptions& options = {},
                 const RunControl& control = {}, const AnalysisHooks& hooks = {});

} // namespace tightrope

#pragma once

#include <tightrope/inference/results.h>
#include <tightrope/inference/scaling/surrogate.h>

namespace tightrope {

/// Solves a problem whose scores are not ordinary by solving surrogates, until one's answer is
/// proven best for the original too. It serves both the relaxation and exact search, whose
/// assignments travel as indicators.
///
/// The original is the surrogate plus the penalties that were taken off it. So an answer that is
/// best for the surrogate, takes no entry at the floor, and pays as little of those penalties as
/// any answer can, is best for the original. If it takes such an entry, the next surrogate keeps
/// another band. If it pays more than it must, the next keeps its bands further apart.
RelaxedResult refine(const ScoreProfile& profile, int firstBand,
                     const std::function<RelaxedResult(const Surrogate&)>& solveSurrogate,
                     const std::function<RelaxedResult(const Problem&)>& solvePenalties);

/// How much more an optimal relaxed answer scores than an allowed assignment. It has the precision
/// of the scores' differences, however large the two scores are.
struct Lead {
    double amount = 0;
    /// Whether the amount is 0, within the relaxation's tolerance.
    bool isNegligible = false;
};

Lead leadOver(const Problem& problem, const RelaxedResult& relaxed,
              std::span<const int> assignment);

} // namespace tightrope

#pragma once

#include <tightrope/experiment/sweep/results.h>
#include <tightrope/experiment/tuning/criteria.h>

/// Which setting of an experiment did best, and whether the others are really worse.
namespace tightrope {

struct MeanEstimate {
    double mean = 0;
    /// Half the width of the 95% interval. It needs two repetitions.
    std::optional<double> margin;
    /// The two-sided chance of a mean this far from 0 if the true one is 0. Nothing if the
    /// repetitions all gave one value other than 0, which leaves nothing to judge it by.
    std::optional<double> p;
};

/// Student's t. For values from overlapping training sets, `overlap` is the ratio of held-out to
/// training examples, and widens the interval as Nadeau and Bengio (2003) propose.
MeanEstimate estimateFrom(std::span<const double> values, double overlap = 0);

/// Nothing if no run of the group has that figure. The seeds of one fold count as one repetition.
std::optional<MeanEstimate> estimateOf(const ExperimentResults& results, int group, int column);

struct Comparison {
    const Criterion* criterion = nullptr;
    std::optional<int> column; ///< Nothing if no run has that figure on held-out data.
    std::optional<int> best;   ///< A group; never a shuffled control, unless there are no others.

    struct Contrast {
        MeanEstimate difference; ///< From the best, over the repetitions that both have.
        /// Bonferroni's, over all pairs of settings, since any might have come out best.
        std::optional<double> adjustedP;
    };
    std::vector<std::optional<Contrast>> contrasts; ///< One for each group.
};

/// By a name in criteria(), or "auto". Throws Error for any other.
Comparison compareSettings(const ExperimentResults& results, std::string_view figure = "auto");

} // namespace tightrope

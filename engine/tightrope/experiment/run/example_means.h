#pragma once

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/run_bounds.h>
#include <tightrope/learning/example_figures.h>

#include <cmath>
#include <functional>

namespace tightrope {

/// How much each of some examples counts in a mean.
struct ExampleCounts {
    std::vector<double> weighted; ///< Its instance weight.
    std::vector<double> distinct; ///< 1 over the number of copies of its input among them.
};

ExampleCounts countsOf(const MappedData& data, std::span<const int> examples);
ExampleCounts countsOf(const MappedData& data);

/// The weighted mean of what `get` gives, if every item gives it, or with `partial` if any does.
template <class Items, class Get>
std::optional<double> weightedMean(const Items& items, std::span<const double> counts, Get get,
                                   bool partial = false) {
    double sum = 0;
    double total = 0;
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (const std::optional<double> value = std::invoke(get, items[at])) {
            sum += counts[at] * *value;
            total += counts[at];
        } else if (!partial) {
            return std::nullopt;
        }
    }
    return total > 0 && std::isfinite(sum) ? std::optional(sum / total) : std::nullopt;
}

/// Adds that mean. If a bound is made from it, the mean over distinct inputs is added too.
template <class Items, class Get>
void addMean(Figures& figures, FigureKey key, const Items& items, const ExampleCounts& counts,
             Get get, bool partial = false) {
    if (const auto mean = weightedMean(items, counts.weighted, get, partial)) {
        figures[key] = *mean;
    }
    if (const auto mean = weightedMean(items, counts.distinct, get, partial);
        mean && isBoundTerm(key)) {
        figures[key.distinct()] = *mean;
    }
}

/// Adds how many examples were measured, their total weight, and how many are distinct.
void addExampleCounts(const ExampleCounts& counts, Split split, Figures& figures);
/// Adds the means over examples. A mean that some example leaves unproven is left out.
void addExampleMeans(std::span<const ExampleFigures> examples, const ExampleCounts& counts,
                     Split split, Figures& figures);
/// Adds the share of held-out examples that are not fresh.
void addSeenShare(const std::vector<bool>& seen, const ExampleCounts& counts, Figures& figures);

} // namespace tightrope

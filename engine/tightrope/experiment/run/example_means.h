#pragma once

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/example_figures.h>

#include <cmath>
#include <functional>

namespace tightrope {

/// Before a figure's name: the same mean with all copies of one input counted as one example.
inline const std::string distinctPrefix = "distinct.";

/// How much each of some examples counts in a mean.
struct ExampleCounts {
    std::vector<double> weighted; ///< Its instance weight.
    std::vector<double> distinct; ///< 1 over the number of copies of its input among them.
};

ExampleCounts countsOf(const EncodedData& data, std::span<const int> examples);
ExampleCounts countsOf(const EncodedData& data);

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

/// Whether some bound reads the figure of this name.
bool isBoundTerm(std::string_view name);

/// Adds that mean under `name`. If a bound is made from it, the distinct mean is added too.
template <class Items, class Get>
void addMean(Figures& figures, const std::string& name, const Items& items,
             const ExampleCounts& counts, Get get, bool partial = false) {
    if (const auto mean = weightedMean(items, counts.weighted, get, partial)) {
        figures[name] = *mean;
    }
    if (const auto mean = weightedMean(items, counts.distinct, get, partial);
        mean && isBoundTerm(name)) {
        figures[distinctPrefix + name] = *mean;
    }
}

/// Adds "measured" and "weight" after `prefix`, and how many of the examples are distinct.
void addExampleCounts(const ExampleCounts& counts, const std::string& prefix, Figures& figures);
/// The means over examples, by their names in figureCatalogue() after `prefix`. A mean that some
/// example leaves unproven is left out.
void addExampleMeans(std::span<const ExampleFigures> examples, const ExampleCounts& counts,
                     const std::string& prefix, Figures& figures);
/// Adds "test.seen_share".
void addSeenShare(const std::vector<bool>& seen, const ExampleCounts& counts, Figures& figures);

} // namespace tightrope

#include <tightrope/experiment/sweep/comparison.h>

#include <tightrope/core/statistics.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// A partition and a fold, or else a seed.
using Repetition = std::pair<std::uint64_t, int>;

std::map<Repetition, double> byRepetition(const ExperimentResults& results, int group, int column) {
    std::map<Repetition, std::pair<double, int>> sums;
    for (const int index : results.groups[group].rows) {
        const ResultRow& row = results.rows[index];
        const RunSpec& spec = row.plan.spec;
        if (const std::optional<double> value = row.values[column]) {
            auto& [sum, count] =
                sums[results.variation == Variation::Folds ? Repetition(spec.partition, spec.fold)
                                                           : Repetition(spec.seed, 0)];
            sum += *value;
            ++count;
        }
    }
    std::map<Repetition, double> means;
    for (const auto& [repetition, sum] : sums) {
        means[repetition] = sum.first / sum.second;
    }
    return means;
}

double overlapOf(const ExperimentResults& results, int group) {
    const RunSpec& spec = results.rows[results.groups[group].rows.front()].plan.spec;
    return results.variation == Variation::Folds    ? 1.0 / (spec.folds - 1)
           : results.variation == Variation::Splits ? spec.holdout / (1 - spec.holdout)
                                                    : 0;
}

std::optional<int> bestGroup(const ExperimentResults& results, const Criterion& criterion,
                             int column) {
    const bool hasReal = std::ranges::count(results.groups, false, &ResultGroup::control) > 0;
    std::optional<int> best;
    double leading = 0;
    for (int group = 0; group < std::ssize(results.groups); ++group) {
        const auto estimate = estimateOf(results, group, column);
        if (estimate && !(hasReal && results.groups[group].control) &&
            (!best || criterion.prefers(estimate->mean, leading))) {
            best = group;
            leading = estimate->mean;
        }
    }
    return best;
}

} // namespace

MeanEstimate estimateFrom(std::span<const double> values, double overlap) {
    constexpr double roundingError = 1e-12;
    const auto count = static_cast<int>(values.size());
    MeanEstimate estimate{.mean = std::accumulate(values.begin(), values.end(), 0.0) / count};
    if (count < 2) {
        return estimate;
    }
    double squares = 0;
    for (const double value : values) {
        squares += std::pow(value - estimate.mean, 2);
    }
    const double error = std::sqrt((1.0 / count + overlap) * squares / (count - 1));
    estimate.margin = studentQuantile(count - 1, 0.975) * error;
    if (error > roundingError) {
        estimate.p = 2 * studentTail(count - 1, std::abs(estimate.mean) / error);
    } else if (std::abs(estimate.mean) <= roundingError) {
        estimate.p = 1;
    }
    return estimate;
}

std::optional<MeanEstimate> estimateOf(const ExperimentResults& results, int group, int column) {
    std::vector<double> values;
    for (const auto& [repetition, value] : byRepetition(results, group, column)) {
        values.push_back(value);
    }
    return values.empty() ? std::nullopt
                          : std::optional(estimateFrom(values, overlapOf(results, group)));
}

Comparison compareSettings(const ExperimentResults& results, std::string_view figure) {
    const auto isMeasured = [&](const std::string& name) {
        return results.column(name).has_value();
    };
    Comparison comparison{figure == "auto" ? &defaultCriterion(isMeasured)
                                           : &findCriterion(figure)};
    comparison.contrasts.resize(results.groups.size());
    comparison.column = results.column(comparison.criterion->heldOutName());
    if (comparison.column) {
        comparison.best = bestGroup(results, *comparison.criterion, *comparison.column);
    }
    if (!comparison.best) {
        return comparison;
    }
    const int best = *comparison.best;
    const auto leader = byRepetition(results, best, *comparison.column);
    // Deleting the runs of a setting must not make the rest look more certain.
    const double pairs = results.settings * (results.settings - 1.0) / 2;
    for (int group = 0; group < std::ssize(results.groups); ++group) {
        std::vector<double> differences;
        for (const auto& [repetition, value] : byRepetition(results, group, *comparison.column)) {
            if (group != best && leader.contains(repetition)) {
                differences.push_back(value - leader.at(repetition));
            }
        }
        if (!differences.empty()) {
            const MeanEstimate difference = estimateFrom(
                differences, std::max(overlapOf(results, group), overlapOf(results, best)));
            comparison.contrasts[group] = {
                difference,
                difference.p ? std::optional(std::min(1.0, pairs * *difference.p)) : std::nullopt};
        }
    }
    return comparison;
}

} // namespace tightrope

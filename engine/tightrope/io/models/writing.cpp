#include <tightrope/io/models/writing.h>

#include <tightrope/model/score_range.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace tightrope {

std::vector<int> sortedScope(const FactorGraph& graph, int factor) {
    std::vector<int> scope(graph.scope(factor).begin(), graph.scope(factor).end());
    std::ranges::sort(scope);
    return scope;
}

std::vector<double> scoresForSortedScope(const FactorGraph& graph, int factor, WritingPace& pace) {
    const auto scope = graph.scope(factor);
    if (graph.isWide(factor)) {
        throw Error(
            fmt::format("{} is a rule, which this format cannot hold", graph.factorName(factor)));
    }
    const auto scores = graph.scores(factor);
    if (std::ranges::is_sorted(scope)) {
        return {scores.begin(), scores.end()};
    }
    std::map<int, std::size_t> strides; // In the table as it is, by variable.
    std::size_t stride = scores.size();
    for (const int variable : scope) {
        strides[variable] = stride /= graph.states(variable);
    }
    std::vector<double> sorted(scores.size());
    for (std::size_t entry = 0; entry < sorted.size(); ++entry) {
        pace.step();
        std::size_t left = entry;
        std::size_t original = 0;
        for (const auto& [variable, stride] : std::views::reverse(strides)) {
            original += left % graph.states(variable) * stride;
            left /= graph.states(variable);
        }
        sorted[entry] = scores[original];
    }
    return sorted;
}

double scoreScale(const FactorGraph& graph, WritingPace& pace) {
    std::map<int, std::int64_t> gapsByExponent;
    std::int64_t gaps = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const double best = allowedRange(graph.scores(factor)).second;
        for (const double score : graph.scores(factor)) {
            pace.step();
            // A gap in the last digits is left by arithmetic, and was not meant.
            if (const double gap = best - score; gap < 1 && gap > 1e-14 * std::abs(best)) {
                ++gapsByExponent[std::ilogb(gap)];
                ++gaps;
            }
        }
    }
    std::int64_t passed = 0;
    for (const auto& [exponent, count] : gapsByExponent) {
        passed += count;
        if (2 * passed > gaps) {
            return std::ldexp(2.0, exponent);
        }
    }
    return 1;
}

void warnOfLostBound(const FactorGraph& graph, Written& written) {
    if (const auto bound = graph.scoreToBeat()) {
        written.warnings.push_back(fmt::format("this format has no place for the bound (mustbe), "
                                               "so it is lost: assignments that score {} "
                                               "or less may now be allowed; a .cfn file keeps it",
                                               *bound));
    }
}

} // namespace tightrope

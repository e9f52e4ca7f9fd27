#include <tightrope/inference/proving/join_graph.h>

#include <algorithm>
#include <utility>

namespace tightrope::proof {
namespace {

/// Comparing all pairs of the regions round a variable would be quadratic beyond this many.
constexpr std::size_t mostComparedRegions = 100;

/// The distinct sets of variables in which two regions meet, the largest first.
std::vector<std::vector<int>> overlapsOf(const std::vector<std::vector<int>>& scopes,
                                         const std::vector<std::vector<int>>& holders) {
    std::vector<std::vector<int>> overlaps;
    std::vector<int> seenBy(scopes.size(), -1);
    std::vector<int> shared;
    for (int region = 0; region < std::ssize(scopes); ++region) {
        for (const int variable : scopes[region].size() > 2 ? Numbers(scopes[region]) : Numbers()) {
            for (const int other : holders[variable].size() <= mostComparedRegions
                                       ? Numbers(holders[variable])
                                       : Numbers()) {
                if (other == region || (other < region && scopes[other].size() > 2) ||
                    std::exchange(seenBy[other], region) == region) {
                    continue;
                }
                shared.clear();
                std::ranges::set_intersection(scopes[region], scopes[other],
                                              std::back_inserter(shared));
                if (shared.size() > 1) {
                    overlaps.push_back(shared);
                }
            }
        }
    }
    std::ranges::sort(overlaps, [](const auto& first, const auto& second) {
        return first.size() != second.size() ? first.size() > second.size() : first < second;
    });
    overlaps.erase(std::unique(overlaps.begin(), overlaps.end()), overlaps.end());
    for (int variable = 0; variable < std::ssize(holders); ++variable) {
        if (holders[variable].size() > 1) {
            overlaps.push_back({variable});
        }
    }
    return overlaps;
}

} // namespace

std::vector<Separator> joinGraph(ProofWriter& writer, std::span<const double> ranks) {
    const auto holders = holdersOfVariables(writer.state());
    std::vector<std::vector<int>> scopes(writer.state().regionCount());
    for (int region = 0; region < std::ssize(scopes); ++region) {
        scopes[region] = writer.region(region).variables;
        std::ranges::sort(scopes[region]);
    }
    std::vector<Separator> separators;
    std::vector<std::vector<int>> widerSeparatorsOf(scopes.size());
    std::vector<int> reachedAt(scopes.size(), -1);
    std::vector<int> reached;
    int turn = 0;
    for (std::vector<int>& variables : overlapsOf(scopes, holders)) {
        ++turn;
        Separator separator{std::move(variables), {}};
        const int rarest = std::ranges::min(separator.variables, {},
                                            [&](int variable) { return holders[variable].size(); });
        for (const int start : holders[rarest]) {
            if (reachedAt[start] == turn ||
                !std::ranges::includes(scopes[start], separator.variables)) {
                continue;
            }
            // Of the regions that agree on these variables already, the smallest speaks for all.
            reached.assign(1, start);
            reachedAt[start] = turn;
            for (std::size_t next = 0; next < reached.size(); ++next) {
                for (const int wider : widerSeparatorsOf[reached[next]]) {
                    if (std::ranges::includes(separators[wider].variables, separator.variables)) {
                        std::ranges::copy_if(separators[wider].regions, std::back_inserter(reached),
                                             [&](int region) {
                                                 return std::exchange(reachedAt[region], turn) !=
                                                        turn;
                                             });
                    }
                }
            }
            separator.regions.push_back(std::ranges::min(
                reached, {}, [&](int region) { return writer.region(region).rows.size(); }));
        }
        constexpr double workPerHolder = 150;
        writer.spend(workPerHolder * static_cast<double>(holders[rarest].size()));
        if (separator.regions.size() > 1) {
            for (const int region :
                 separator.variables.size() > 1 ? Numbers(separator.regions) : Numbers()) {
                widerSeparatorsOf[region].push_back(static_cast<int>(separators.size()));
            }
            separators.push_back(std::move(separator));
        }
    }
    std::ranges::stable_sort(separators, {}, [&](const Separator& separator) {
        double sum = 0;
        for (const int variable : separator.variables) {
            sum += ranks[variable];
        }
        return sum / static_cast<double>(separator.variables.size());
    });
    return separators;
}

} // namespace tightrope::proof

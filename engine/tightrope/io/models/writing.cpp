#include <tightrope/io/models/writing.h>

#include <tightrope/core/words.h>
#include <tightrope/model/score_range.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_set>

namespace tightrope {
namespace {

/// Following the diagrams is far quicker than asking the rule, which may list many entries.
std::vector<double> expandedRule(const WideFactor& wide, std::int64_t size, WritingPace& pace) {
    std::vector<double> scores(size);
    std::vector<int> states(wide.order.size());
    for (double& score : scores) {
        for (const ScoredDiagram& diagram : wide.diagrams) {
            pace.step();
            score += diagram.constant;
            for (int layer = 0, node = 0;
                 layer < std::ssize(diagram.variables) && score != forbidden; ++layer) {
                const Diagram& shape = *diagram.shape;
                const int arc =
                    shape.follow(node, shape.labels(layer)[states[diagram.variables[layer]]]);
                score = arc < 0 ? forbidden : score + diagram.scores[arc];
                node = arc < 0 ? 0 : shape.arcs[arc].to;
            }
        }
        for (const int position : std::views::reverse(wide.order)) {
            if (++states[position] < wide.stateCounts[position]) {
                break;
            }
            states[position] = 0;
        }
    }
    return scores;
}

} // namespace

std::vector<int> sortedScope(const FactorGraph& graph, int factor) {
    std::vector<int> scope(graph.scope(factor).begin(), graph.scope(factor).end());
    std::ranges::sort(scope);
    return scope;
}

std::vector<double> scoresForSortedScope(const FactorGraph& graph, int factor, WritingPace& pace) {
    const auto scope = graph.scope(factor);
    if (graph.isWide(factor)) {
        return expandedRule(graph.wideFactor(factor), graph.tableSize(scope), pace);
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

SparseTable sparseForm(const FactorGraph& graph, std::span<const int> scope,
                       std::span<const double> scores, double otherwise) {
    SparseTable table{.otherwise = otherwise};
    std::vector<int> states(scope.size());
    for (const double score : scores) {
        if (score != otherwise) {
            table.states.insert(table.states.end(), states.begin(), states.end());
            table.scores.push_back(score);
        }
        for (auto at = std::ssize(states) - 1; at >= 0 && ++states[at] == graph.states(scope[at]);
             --at) {
            states[at] = 0;
        }
    }
    return table;
}

void checkRulesExpand(const FactorGraph& graph) {
    constexpr std::int64_t mostForOne = 1 << 20;
    constexpr std::int64_t mostForAll = 100'000'000;
    double total = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        double entries = graph.isWide(factor) ? 1 : 0;
        for (const int variable : graph.scope(factor)) {
            entries *= graph.states(variable);
        }
        total += entries;
        if (entries > mostForOne || total > mostForAll) {
            throw Error(fmt::format(
                "this format holds only full tables, and that of {} would pass the "
                "limit of {} entries for one rule or {} for all; write a .cfn or .wcsp file",
                inQuotes(graph.factorName(factor)), mostForOne, mostForAll));
        }
    }
}

double scoreScale(const FactorGraph& graph, WritingPace& pace) {
    std::map<int, std::int64_t> gapsByExponent;
    std::int64_t gaps = 0;
    const auto measure = [&](std::span<const double> scores) {
        const double best = allowedRange(scores).second;
        for (const double score : scores) {
            pace.step();
            // A gap in the last digits is left by arithmetic, and was not meant.
            if (const double gap = best - score; gap < 1 && gap > 1e-14 * std::abs(best)) {
                ++gapsByExponent[std::ilogb(gap)];
                ++gaps;
            }
        }
    };
    std::unordered_set<const double*> shared;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.isWide(factor)) {
            for (const ScoredDiagram& diagram : graph.wideFactor(factor).diagrams) {
                measure(diagram.scores);
            }
        } else if (!graph.sharesTable(factor) ||
                   shared.insert(graph.scores(factor).data()).second) {
            measure(graph.scores(factor));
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

void warnOfLostNames(const FactorGraph& graph, Written& written) {
    bool named = false;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        named = named || graph.hasVariableName(variable) || graph.hasStateNames(variable);
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        named = named || graph.hasFactorName(factor);
    }
    if (named) {
        written.warnings.emplace_back("this format has no names, so variables and states go by "
                                      "number; a .cfn file keeps names");
    }
}

} // namespace tightrope

#include <tightrope/inference/questions/rule_outcomes.h>

#include <tightrope/model/layout/network.h>

#include <algorithm>

namespace tightrope {
namespace {

bool hasTwoScores(std::span<const double> scores) {
    const auto other = std::ranges::find_if(scores, [&](double each) { return each != scores[0]; });
    return other != scores.end() && std::all_of(other, scores.end(), [&](double each) {
               return each == scores[0] || each == *other;
           });
}

} // namespace

std::vector<int> brokenRules(const FactorGraph& graph, std::span<const FactorLoss> losses) {
    std::vector<int> rules;
    std::vector<int> tables;
    std::map<const double*, bool> sharedVerdicts;
    const auto isRuleInAllButName = [&](int factor) {
        const auto scores = graph.scores(factor);
        if (!graph.sharesTable(factor)) {
            return hasTwoScores(scores);
        }
        const auto [known, isNew] = sharedVerdicts.try_emplace(scores.data());
        if (isNew) {
            known->second = hasTwoScores(scores);
        }
        return known->second;
    };
    for (const auto [factor, loses] : losses) {
        if (loses == hardCost || graph.isWide(factor) || graph.rules().contains(factor)) {
            rules.push_back(factor);
        } else if (graph.scope(factor).size() > 1 && isRuleInAllButName(factor)) {
            tables.push_back(factor);
        }
    }
    if (!tables.empty() && !isBayesianNetwork(graph)) {
        rules.insert(rules.end(), tables.begin(), tables.end());
    }
    std::ranges::sort(rules);
    return rules;
}

std::vector<FactorLoss> lossesBetween(const FactorGraph& graph, std::span<const int> from,
                                      std::span<const int> to) {
    const auto hasMoved = [&](int variable) { return from[variable] != to[variable]; };
    std::vector<FactorLoss> losses;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.isSwitchedOff(factor) || std::ranges::none_of(graph.scope(factor), hasMoved)) {
            continue;
        }
        if (const double loses = graph.factorScore(factor, from) - graph.factorScore(factor, to);
            loses != 0) {
            losses.push_back({factor, loses});
        }
    }
    std::ranges::stable_sort(losses, std::greater(), &FactorLoss::loses);
    return losses;
}

} // namespace tightrope

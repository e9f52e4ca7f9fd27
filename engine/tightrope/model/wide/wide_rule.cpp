// What each kind of rule means, written straight from its definition. The solvers work on diagrams
// instead, and the tests hold those to this.
#include <tightrope/model/wide/wide_rule.h>

#include <tightrope/core/error.h>
#include <tightrope/model/score_range.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

using States = std::span<const int>;

void require(bool holds, const char* complaint) {
    if (!holds) {
        throw Error(complaint);
    }
}

void checkNumbers(const StateNumbers& numbers, States stateCounts) {
    require(std::ranges::equal(numbers, stateCounts, {},
                               [](const auto& row) { return std::ssize(row); }),
            "a rule needs one number for each state of each of its variables");
}

void checkCost(double cost) {
    // It may be paid for the square of the largest sum.
    constexpr double largest = 1e250;
    if (cost != hardCost && !(cost >= 0 && cost <= largest)) {
        throw Error(fmt::format("a rule's cost must be between 0 and {}, not {}", largest, cost));
    }
}

void check(const SparseTable& table, States stateCounts) {
    require(table.states.size() == table.scores.size() * stateCounts.size(),
            "each listed entry needs one state for each variable");
    checkScores(std::span(&table.otherwise, 1));
    checkScores(table.scores);
    for (std::size_t at = 0; at < table.states.size(); ++at) {
        require(table.states[at] >= 0 && table.states[at] < stateCounts[at % stateCounts.size()],
                "a listed entry names a state that its variable lacks");
    }
    std::vector<States> entries;
    entries.reserve(table.scores.size());
    for (std::size_t entry = 0; entry < table.scores.size(); ++entry) {
        entries.push_back(
            std::span(table.states).subspan(entry * stateCounts.size(), stateCounts.size()));
    }
    std::ranges::sort(entries, std::ranges::lexicographical_compare);
    require(std::ranges::adjacent_find(entries, std::ranges::equal) == entries.end(),
            "an entry is listed twice");
}

void check(const SumRule& rule, States stateCounts) {
    checkNumbers(rule.weights, stateCounts);
    checkCost(rule.cost);
    require(rule.least <= rule.most, "a rule's lower bound is above its upper bound");
    require(!rule.isNegated || rule.growth == SumRule::Growth::Fixed,
            "the cost of a sum that must avoid a range cannot grow");
    double reach = 0;
    for (const auto& weights : rule.weights) {
        const auto [least, most] = std::ranges::minmax(weights);
        reach += std::max(-static_cast<double>(least), static_cast<double>(most));
    }
    require(reach < SumRule::unbounded && rule.least >= -SumRule::unbounded &&
                rule.most <= SumRule::unbounded,
            "a sum and its bounds must stay within 2^60 of 0");
}

void check(const ParityRule& rule, States stateCounts) {
    checkNumbers(rule.weights, stateCounts);
    checkCost(rule.cost);
}

void check(const AllDifferentRule& rule, States stateCounts) {
    checkNumbers(rule.values, stateCounts);
    checkCost(rule.cost);
}

void check(const CardinalityRule& rule, States stateCounts) {
    checkNumbers(rule.values, stateCounts);
    checkCost(rule.cost);
    std::set<std::int64_t> seen;
    for (const auto& [value, least, most] : rule.quotas) {
        require(least >= 0 && least <= most, "a quota must run from 0 or more up to no less");
        require(seen.insert(value).second, "a value has two quotas");
    }
}

void check(const Automaton& automaton, States /*stateCounts*/) {
    require(automaton.starts.size() == automaton.ends.size(),
            "an automaton needs a starting and an ending score for each node");
    checkScores(automaton.starts);
    checkScores(automaton.ends);
    for (const auto& [from, state, to, score] : automaton.transitions) {
        require(std::min({from, state, to}) >= 0 &&
                    std::max(from, to) < std::ssize(automaton.starts),
                "a transition names a node or a state that does not exist");
        checkScores(std::span(&score, 1));
    }
}

std::map<std::int64_t, int> countValues(const StateNumbers& values, States states) {
    std::map<std::int64_t, int> counts;
    for (std::size_t position = 0; position < states.size(); ++position) {
        ++counts[values[position][states[position]]];
    }
    return counts;
}

double score(const SparseTable& table, States states) {
    for (std::size_t entry = 0; entry < table.scores.size(); ++entry) {
        if (std::ranges::equal(
                states, std::span(table.states).subspan(entry * states.size(), states.size()))) {
            return table.scores[entry];
        }
    }
    return table.otherwise;
}

double score(const SumRule& rule, States states) {
    std::int64_t sum = 0;
    for (std::size_t position = 0; position < states.size(); ++position) {
        sum += rule.weights[position][states[position]];
    }
    const auto apart = static_cast<double>(std::abs(sum - std::clamp(sum, rule.least, rule.most)));
    if (rule.growth == SumRule::Growth::Fixed) {
        return charge(rule.cost, (apart > 0) != rule.isNegated ? 1 : 0);
    }
    return charge(rule.cost, rule.growth == SumRule::Growth::Linear ? apart : apart * apart);
}

double score(const ParityRule& rule, States states) {
    std::int64_t isBroken = rule.isOdd ? 1 : 0;
    for (std::size_t position = 0; position < states.size(); ++position) {
        isBroken ^= rule.weights[position][states[position]] & 1;
    }
    return charge(rule.cost, static_cast<double>(isBroken));
}

double score(const AllDifferentRule& rule, States states) {
    double clashes = 0;
    for (const auto& [value, count] : countValues(rule.values, states)) {
        clashes += value < 0 ? 0 : (count - 1) * (rule.chargesPairs ? count / 2.0 : 1);
    }
    return charge(rule.cost, clashes);
}

double score(const CardinalityRule& rule, States states) {
    auto counts = countValues(rule.values, states);
    double shortage = 0;
    double excess = 0;
    for (const auto& [value, least, most] : rule.quotas) {
        shortage += std::max(0, least - counts[value]);
        excess += std::max(0, counts[value] - most);
    }
    return charge(rule.cost, rule.chargesLarger ? std::max(shortage, excess) : shortage + excess);
}

double score(const Automaton& automaton, States states) {
    std::vector<double> best = automaton.starts;
    for (const int read : states) {
        std::vector<double> next(best.size(), forbidden);
        for (const auto& [from, state, to, gain] : automaton.transitions) {
            next[to] = state == read ? std::max(next[to], best[from] + gain) : next[to];
        }
        best = std::move(next);
    }
    return std::inner_product(
        best.begin(), best.end(), automaton.ends.begin(), forbidden,
        [](double first, double second) { return std::max(first, second); }, std::plus());
}

} // namespace

void checkRule(const WideRule& rule, std::span<const int> stateCounts) {
    std::visit([&](const auto& kind) { check(kind, stateCounts); }, rule);
}

double scoreOf(const WideRule& rule, std::span<const int> states) {
    return std::visit([&](const auto& kind) { return score(kind, states); }, rule);
}

StateNumbers stateIndices(std::span<const int> stateCounts) {
    StateNumbers indices;
    for (const int states : stateCounts) {
        auto& row = indices.emplace_back(states);
        std::iota(row.begin(), row.end(), 0);
    }
    return indices;
}

} // namespace tightrope

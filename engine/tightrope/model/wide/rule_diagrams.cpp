#include <tightrope/model/wide/rule_diagrams.h>

#include <tightrope/core/limits.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

namespace tightrope {
namespace {

using Move = DiagramRecipe::Move;
using Symbols = std::vector<std::int64_t>;

/// Remembers the sum so far. As soon as the remaining weights cannot change whether the rule is
/// kept, or a linear cost is certain, it pays and forgets, which keeps the diagram narrow.
class SumMachine {
public:
    SumMachine(const SumRule& rule, const std::function<Symbols(int)>& weightsAt, int steps)
        : rule_(rule), leastLeft_(steps + 1), mostLeft_(steps + 1) {
        for (int step = steps - 1; step >= 0; --step) {
            const auto [least, most] = std::ranges::minmax(weightsAt(step));
            leastLeft_[step] = leastLeft_[step + 1] + least;
            mostLeft_[step] = mostLeft_[step + 1] + most;
        }
    }

    Move move(int step, std::int64_t sum, std::int64_t weight) const {
        return sum == settled ? Move{settled, 0} : judge(step + 1, sum + weight);
    }

    double finish(std::int64_t sum) const {
        if (sum == settled) {
            return 0;
        }
        const auto apart =
            static_cast<double>(std::abs(sum - std::clamp(sum, rule_.least, rule_.most)));
        return rule_.growth == SumRule::Growth::Quadratic
                   ? charge(rule_.cost, apart * apart)
                   : judge(static_cast<int>(leastLeft_.size()) - 1, sum).score;
    }

private:
    static constexpr std::int64_t settled = std::numeric_limits<std::int64_t>::min();

    Move judge(int done, std::int64_t sum) const {
        const std::int64_t over = sum + leastLeft_[done] - rule_.most;
        const std::int64_t under = rule_.least - sum - mostLeft_[done];
        if (sum + leastLeft_[done] >= rule_.least && sum + mostLeft_[done] <= rule_.most) {
            return {settled, charge(rule_.cost, rule_.isNegated ? 1 : 0)};
        }
        if (over <= 0 && under <= 0) {
            return {sum, 0};
        }
        if (rule_.growth == SumRule::Growth::Fixed || rule_.cost == hardCost) {
            return {settled, charge(rule_.cost, rule_.isNegated ? 0 : 1)};
        }
        if (rule_.growth == SumRule::Growth::Quadratic) {
            return {sum, 0};
        }
        return {over > 0 ? sum - over : sum + under,
                charge(rule_.cost, static_cast<double>(std::max(over, under)))};
    }

    const SumRule& rule_;
    Symbols leastLeft_; ///< By step: the least that it and the later ones can add.
    Symbols mostLeft_;
};

/// Makes an automaton deterministic by the weighted subset construction (Mohri, 1997). It remembers
/// the nodes that can be reached, each with how far it trails the best of them.
class SubsetMachine {
public:
    explicit SubsetMachine(const Automaton& automaton) : automaton_(automaton) {
        for (const Automaton::Transition& transition : automaton.transitions) {
            leaving_.emplace(std::pair(transition.from, transition.state), transition);
        }
        Subset starts;
        for (int node = 0; node < std::ssize(automaton.starts); ++node) {
            if (automaton.starts[node] != forbidden) {
                starts.emplace(node, automaton.starts[node]);
            }
        }
        number(std::move(starts));
    }

    Move move(std::int64_t subset, std::int64_t state) {
        const auto [known, isNew] = moves_.try_emplace({subset, state});
        if (!isNew) {
            return known->second;
        }
        Subset next;
        double best = forbidden;
        for (const auto& [node, lag] : *subsets_[subset]) {
            const auto [first, last] = leaving_.equal_range({node, state});
            for (const auto& [key, transition] : std::ranges::subrange(first, last)) {
                if (transition.score != forbidden) {
                    double& score = next.try_emplace(transition.to, forbidden).first->second;
                    score = std::max(score, lag + transition.score);
                    best = std::max(best, score);
                }
            }
        }
        for (auto& [node, score] : next) {
            score -= best;
        }
        known->second = {number(std::move(next)), best};
        return known->second;
    }

    double finish(std::int64_t subset) const {
        double best = forbidden;
        for (const auto& [node, lag] : *subsets_[subset]) {
            best = std::max(best, lag + automaton_.ends[node]);
        }
        return best;
    }

private:
    using Subset = std::map<int, double>;

    std::int64_t number(Subset subset) {
        // A member of a subset takes about as long to make as this many arcs.
        constexpr std::int64_t arcsPerMember = 10;
        const auto [known, isNew] = numbers_.try_emplace(std::move(subset), subsets_.size());
        if (isNew) {
            subsets_.push_back(&known->first);
            members_ += std::ssize(known->first);
        }
        if (members_ * arcsPerMember > limits::diagramArcs) {
            refuseDiagram();
        }
        return known->second;
    }

    const Automaton& automaton_;
    std::multimap<std::pair<int, std::int64_t>, Automaton::Transition> leaving_;
    std::map<Subset, std::int64_t> numbers_;
    std::vector<const Subset*> subsets_;
    std::map<std::pair<std::int64_t, std::int64_t>, Move> moves_;
    std::int64_t members_ = 0;
};

class RuleCompiler {
public:
    explicit RuleCompiler(WideFactor& factor)
        : factor_(factor), order_(factor.order), steps_(static_cast<int>(order_.size())) {}

    /// A trie of the listed entries. It remembers the first of those that still match.
    void operator()(const SparseTable& table) {
        constexpr int unlisted = -1;
        const auto stateAt = [&](int entry, int step) {
            return table.states[static_cast<std::size_t>(entry) * steps_ + order_[step]];
        };
        // How many steps each entry shares with another.
        const auto sharedSteps = [&](int first, int second) {
            int step = 0;
            while (step < steps_ && stateAt(first, step) == stateAt(second, step)) {
                ++step;
            }
            return step;
        };
        std::vector<int> entries(table.scores.size());
        std::iota(entries.begin(), entries.end(), 0);
        std::ranges::sort(entries, [&](int first, int second) {
            const int step = sharedSteps(first, second);
            return step < steps_ && stateAt(first, step) < stateAt(second, step);
        });
        // By step: the places in `entries` at which a new prefix of that length begins.
        std::vector<std::vector<int>> prefixes(steps_ + 1, {0});
        for (int place = 1; place <= std::ssize(entries); ++place) {
            const int shared =
                place < std::ssize(entries) ? sharedSteps(entries[place - 1], entries[place]) : -1;
            for (int step = shared + 1; step <= steps_; ++step) {
                prefixes[step].push_back(place);
            }
        }
        add({.variables = order_,
             .symbols =
                 [&](int step) {
                     Symbols symbols(factor_.stateCounts[order_[step]], unlisted);
                     for (const int entry : entries) {
                         symbols[stateAt(entry, step)] = stateAt(entry, step);
                     }
                     return symbols;
                 },
             .move = [&](int step, std::int64_t place, std::int64_t state) -> Move {
                 if (place != unlisted) {
                     const auto last =
                         entries.begin() + *std::ranges::upper_bound(prefixes[step], place);
                     const auto found =
                         std::ranges::lower_bound(entries.begin() + place, last, state, {},
                                                  [&](int entry) { return stateAt(entry, step); });
                     if (found != last && stateAt(*found, step) == state) {
                         return {found - entries.begin(), 0};
                     }
                 }
                 return {unlisted, table.otherwise == forbidden ? forbidden : 0};
             },
             .finish =
                 [&](std::int64_t place) {
                     return place == unlisted ? table.otherwise : table.scores[entries[place]];
                 },
             .start = entries.empty() ? unlisted : 0});
    }

    void operator()(const SumRule& rule) {
        addSum(rule, [&](int step) { return rule.weights[order_[step]]; });
    }

    void operator()(const ParityRule& rule) {
        add({.variables = order_,
             .symbols = symbolsOf(rule.weights, [](std::int64_t weight) { return weight & 1; }),
             .move = [](int, std::int64_t isOff, std::int64_t bit) { return Move{isOff ^ bit, 0}; },
             .finish =
                 [&](std::int64_t isOff) { return charge(rule.cost, static_cast<double>(isOff)); },
             .start = rule.isOdd ? 1 : 0});
    }

    void operator()(const AllDifferentRule& rule) {
        std::map<std::int64_t, int> takers;
        for (const auto& values : rule.values) {
            for (const std::int64_t value : values) {
                ++takers[value];
            }
        }
        // If the variables need every value, saying so lets search rule more out.
        const bool needsAll = rule.cost == hardCost && std::ssize(takers) == steps_ &&
                              !takers.empty() && takers.begin()->first >= 0;
        for (const auto& [value, count] : takers) {
            if (value < 0 || (count < 2 && !needsAll)) {
                continue;
            }
            if (!rule.chargesPairs || rule.cost == hardCost) {
                addQuota(rule.values, {value, needsAll ? 1 : 0, 1}, rule.cost);
                continue;
            }
            add({.variables = order_,
                 .symbols = takes(rule.values, value),
                 .move = [&](int, std::int64_t earlier, std::int64_t isTaken) {
                     return Move{earlier + isTaken,
                                 charge(rule.cost, static_cast<double>(earlier * isTaken))};
                 }});
        }
    }

    void operator()(const CardinalityRule& rule) {
        const auto quotas = separateQuotas(rule);
        if (!quotas) {
            addJointCounts(rule);
            return;
        }
        for (const CardinalityRule::Quota& quota : *quotas) {
            addQuota(rule.values, quota, rule.cost);
        }
    }

    void operator()(const Automaton& automaton) {
        SubsetMachine machine(automaton);
        std::vector<int> written(steps_);
        std::iota(written.begin(), written.end(), 0);
        const StateNumbers states = stateIndices(factor_.stateCounts);
        add({.variables = written,
             .symbols = [&](int step) { return states[step]; },
             .move = [&](int, std::int64_t subset,
                         std::int64_t state) { return machine.move(subset, state); },
             .finish = [&](std::int64_t subset) { return machine.finish(subset); }});
    }

private:
    void add(const DiagramRecipe& recipe) {
        factor_.diagrams.push_back(buildDiagram(recipe, arcsLeft_));
    }

    std::function<Symbols(int)> symbolsOf(const StateNumbers& numbers, auto toSymbol) const {
        return [this, &numbers, toSymbol](int step) {
            Symbols symbols = numbers[order_[step]];
            std::ranges::transform(symbols, symbols.begin(), toSymbol);
            return symbols;
        };
    }

    std::function<Symbols(int)> takes(const StateNumbers& values, std::int64_t value) const {
        return symbolsOf(values, [value](std::int64_t own) { return own == value ? 1 : 0; });
    }

    void addSum(const SumRule& rule, const std::function<Symbols(int)>& weightsAt) {
        const SumMachine machine(rule, weightsAt, steps_);
        add({.variables = order_,
             .symbols = weightsAt,
             .move = [&](int step, std::int64_t sum,
                         std::int64_t weight) { return machine.move(step, sum, weight); },
             .finish = [&](std::int64_t sum) { return machine.finish(sum); }});
    }

    void addQuota(const StateNumbers& values, const CardinalityRule::Quota& quota, double cost) {
        addSum({{}, quota.least, quota.most, cost, SumRule::Growth::Linear},
               takes(values, quota.value));
    }

    /// Quotas whose costs add up to the rule's, if there are such. For the larger of shortage and
    /// excess there are if one of the two is never the smaller.
    std::optional<std::vector<CardinalityRule::Quota>>
    separateQuotas(const CardinalityRule& rule) const {
        using Quota = CardinalityRule::Quota;
        std::vector<Quota> quotas = rule.quotas;
        if (!rule.chargesLarger || rule.cost == hardCost ||
            std::ranges::all_of(quotas, [](const Quota& quota) { return quota.least == 0; }) ||
            std::ranges::all_of(quotas, [&](const Quota& quota) { return quota.most >= steps_; })) {
            return quotas;
        }
        std::int64_t leastTotal = 0;
        std::int64_t mostTotal = 0;
        for (const Quota& quota : quotas) {
            leastTotal += quota.least;
            mostTotal += quota.most;
        }
        const auto hasQuota = [&](std::int64_t value) {
            return std::ranges::count(quotas, value, &Quota::value) > 0;
        };
        const bool isShort = leastTotal >= steps_;
        if (!isShort && (mostTotal > steps_ ||
                         !std::ranges::all_of(rule.values | std::views::join, hasQuota))) {
            return std::nullopt;
        }
        for (Quota& quota : quotas) {
            quota = isShort ? Quota{quota.value, quota.least, std::max(quota.least, steps_)}
                            : Quota{quota.value, 0, quota.most};
        }
        return quotas;
    }

    /// Remembers every count, as the digits of one number.
    void addJointCounts(const CardinalityRule& rule) {
        std::map<std::int64_t, std::int64_t> units;
        std::int64_t unit = 1;
        for (const CardinalityRule::Quota& quota : rule.quotas) {
            if (unit > SumRule::unbounded / (steps_ + 1)) {
                refuseDiagram();
            }
            units[quota.value] = unit;
            unit *= steps_ + 1;
        }
        add({.variables = order_,
             .symbols = symbolsOf(
                 rule.values,
                 [&](std::int64_t value) { return units.contains(value) ? units.at(value) : 0; }),
             .move = [](int, std::int64_t counts,
                        std::int64_t added) { return Move{counts + added, 0}; },
             .finish =
                 [&](std::int64_t counts) {
                     double shortage = 0;
                     double excess = 0;
                     for (const auto& [value, least, most] : rule.quotas) {
                         const auto count = static_cast<int>(counts % (steps_ + 1));
                         shortage += std::max(0, least - count);
                         excess += std::max(0, count - most);
                         counts /= steps_ + 1;
                     }
                     return charge(rule.cost, std::max(shortage, excess));
                 }});
    }

    WideFactor& factor_;
    const std::vector<int>& order_;
    int steps_;
    std::int64_t arcsLeft_ = limits::diagramArcs;
};

} // namespace

std::int64_t WideFactor::arcCount() const {
    std::int64_t arcs = 0;
    for (const ScoredDiagram& diagram : diagrams) {
        arcs += std::ssize(diagram.scores);
    }
    return arcs;
}

WideFactor makeWideFactor(WideRule rule, std::vector<int> stateCounts, std::vector<int> order) {
    checkRule(rule, stateCounts);
    WideFactor factor{std::move(rule), std::move(stateCounts), std::move(order), {}};
    std::visit(RuleCompiler(factor), std::as_const(factor.rule));
    return factor;
}

} // namespace tightrope

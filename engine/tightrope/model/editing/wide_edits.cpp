#include <tightrope/model/editing/wide_edits.h>

#include <tightrope/core/error.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

namespace {

template <class Rule>
auto* costWithin(Rule& rule) {
    using Cost = std::conditional_t<std::is_const_v<Rule>, const double, double>;
    return std::visit(
        [](auto& kind) -> Cost* {
            if constexpr (requires { kind.cost; }) {
                return &kind.cost;
            }
            return nullptr;
        },
        rule);
}

/// The state that a former one has become, or -1.
int successorOf(const FormerPlace& place, int former) {
    const auto found = std::ranges::find(place.states, former);
    return found == place.states.end() ? -1 : static_cast<int>(found - place.states.begin());
}

struct RuleCarrier {
    const FactorGraph& from;
    int factor;
    const FactorGraph& to;
    std::span<const int> scope;
    std::span<const FormerPlace> places;

    void operator()(SumRule& rule) const { carryWeights(rule.weights); }
    void operator()(ParityRule& rule) const { carryWeights(rule.weights); }
    void operator()(AllDifferentRule& rule) const { carryValues(rule.values, 0); }

    void operator()(CardinalityRule& rule) const {
        std::int64_t unused = 0;
        for (const auto& quota : rule.quotas) {
            unused = std::max(unused, quota.value + 1);
        }
        carryValues(rule.values, unused);
    }

    void operator()(SparseTable& table) const {
        requireSameVariables();
        SparseTable kept{table.otherwise};
        std::vector<int> entry(places.size());
        for (std::size_t listed = 0; listed < table.scores.size(); ++listed) {
            std::ranges::transform(places, entry.begin(), [&](const FormerPlace& place) {
                return successorOf(place, table.states[listed * places.size() + place.position]);
            });
            if (std::ranges::count(entry, -1) == 0) {
                kept.states.insert(kept.states.end(), entry.begin(), entry.end());
                kept.scores.push_back(table.scores[listed]);
            }
        }
        table = std::move(kept);
    }

    void operator()(Automaton& automaton) const {
        requireSameVariables();
        std::vector<Automaton::Transition> kept;
        for (Automaton::Transition transition : automaton.transitions) {
            // Every variable is read by the same transitions, so a state must move alike in all.
            int moved = -1;
            for (const FormerPlace& place : places) {
                moved = std::max(moved, successorOf(place, transition.state));
            }
            for (const FormerPlace& place : places) {
                const int own = successorOf(place, transition.state);
                if (moved >= 0 && own != moved && (own >= 0 || moved < std::ssize(place.states))) {
                    throw Error("an automaton reads all its variables alike, so their states must "
                                "change together");
                }
            }
            if (moved >= 0) {
                transition.state = moved;
                kept.push_back(transition);
            }
        }
        automaton.transitions = std::move(kept);
    }

    void requireSameVariables() const {
        if (places.size() != from.scope(factor).size() ||
            std::ranges::count(places, -1, &FormerPlace::position) > 0) {
            throw Error("this rule lists its entries, so it can only take as many variables, with "
                        "as many states");
        }
    }

    void carry(StateNumbers& numbers, const auto& ofNewState) const {
        StateNumbers carried(places.size());
        for (std::size_t at = 0; at < places.size(); ++at) {
            for (int state = 0; const int former : places[at].states) {
                carried[at].push_back(former >= 0 ? numbers[places[at].position][former]
                                                  : ofNewState(at, state));
                ++state;
            }
        }
        numbers = std::move(carried);
    }

    void carryWeights(StateNumbers& weights) const {
        carry(weights, [](std::size_t, int) { return std::int64_t{0}; });
    }

    void carryValues(StateNumbers& values, std::int64_t unused) const {
        std::map<std::string, std::int64_t> byName;
        for (std::size_t at = 0; at < values.size(); ++at) {
            for (int state = 0; const std::int64_t value : values[at]) {
                byName.try_emplace(from.stateName(from.scope(factor)[at], state++), value);
                unused = std::max(unused, value + 1);
            }
        }
        carry(values, [&](std::size_t at, int state) {
            return byName.try_emplace(to.stateName(scope[at], state), unused++).first->second;
        });
    }
};

struct RuleFolder {
    std::span<const int> held;
    std::vector<std::vector<double>>& scores;

    void operator()(SumRule& rule) const {
        for (const std::int64_t weight : takeHeld(rule.weights)) {
            for (std::int64_t* bound : {&rule.least, &rule.most}) {
                *bound = std::abs(*bound) == SumRule::unbounded ? *bound : *bound - weight;
            }
        }
    }

    void operator()(ParityRule& rule) const {
        for (const std::int64_t weight : takeHeld(rule.weights)) {
            rule.isOdd = rule.isOdd != (weight % 2 != 0);
        }
    }

    void operator()(AllDifferentRule& rule) const {
        const std::multiset<std::int64_t> taken = takeHeld(rule.values);
        for (auto& row : rule.values) {
            scores.emplace_back();
            for (std::int64_t& value : row) {
                const auto clashes = static_cast<double>(value < 0 ? 0 : taken.count(value));
                scores.back().push_back(
                    charge(rule.cost, rule.chargesPairs ? clashes : std::min(clashes, 1.0)));
                value = clashes > 0 && !rule.chargesPairs ? -1 : value;
            }
        }
    }

    void operator()(CardinalityRule& rule) const {
        const std::multiset<std::int64_t> taken = takeHeld(rule.values);
        for (auto& [value, least, most] : rule.quotas) {
            least = std::max(0, least - static_cast<int>(taken.count(value)));
            most = std::max(0, most - static_cast<int>(taken.count(value)));
        }
    }

    void operator()(SparseTable& table) const {
        SparseTable kept{table.otherwise};
        for (std::size_t listed = 0; listed < table.scores.size(); ++listed) {
            const auto entry = std::span(table.states).subspan(listed * held.size(), held.size());
            if (std::ranges::equal(entry, held,
                                   [](int own, int state) { return state < 0 || own == state; })) {
                for (std::size_t at = 0; at < held.size(); ++at) {
                    kept.states.insert(kept.states.end(), held[at] < 0 ? 1 : 0, entry[at]);
                }
                kept.scores.push_back(table.scores[listed]);
            }
        }
        table = std::move(kept);
    }

    void operator()(const Automaton& /*automaton*/) const {
        throw Error("an automaton cannot be folded");
    }

    /// Removes the held variables' rows, and gives the numbers of their states.
    std::multiset<std::int64_t> takeHeld(StateNumbers& numbers) const {
        std::multiset<std::int64_t> taken;
        StateNumbers kept;
        for (std::size_t at = 0; at < held.size(); ++at) {
            if (held[at] >= 0) {
                taken.insert(numbers[at][held[at]]);
            } else {
                kept.push_back(std::move(numbers[at]));
            }
        }
        numbers = std::move(kept);
        return taken;
    }
};

} // namespace

double* costOf(WideRule& rule) {
    return costWithin(rule);
}

const double* costOf(const WideRule& rule) {
    return costWithin(rule);
}

WideRule scaledRule(WideRule rule, double scale) {
    const auto times = [scale](double& score) {
        score = std::isinf(score) ? score : score * scale + 0.0;
    };
    if (double* cost = costOf(rule)) {
        times(*cost);
    } else if (auto* table = std::get_if<SparseTable>(&rule)) {
        times(table->otherwise);
        std::ranges::for_each(table->scores, times);
    } else {
        auto& automaton = std::get<Automaton>(rule);
        std::ranges::for_each(automaton.starts, times);
        std::ranges::for_each(automaton.ends, times);
        std::ranges::for_each(automaton.transitions, times, &Automaton::Transition::score);
    }
    return rule;
}

WideRule carriedRule(const FactorGraph& from, int factor, const FactorGraph& to,
                     std::span<const int> scope, std::span<const FormerPlace> places) {
    WideRule rule = from.wideRule(factor);
    std::visit(RuleCarrier{from, factor, to, scope, places}, rule);
    return rule;
}

bool canFold(const WideRule& rule) {
    const auto* quotas = std::get_if<CardinalityRule>(&rule);
    return !std::holds_alternative<Automaton>(rule) &&
           (quotas == nullptr || !quotas->chargesLarger || quotas->cost == hardCost);
}

FoldedRule foldedRule(const WideRule& rule, std::span<const int> held) {
    FoldedRule folded{rule};
    std::visit(RuleFolder{held, folded.scores}, folded.rule);
    return folded;
}

} // namespace tightrope

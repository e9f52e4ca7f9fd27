// Reads wide factors from their rules, as model/wide/wide_rule.h defines them. It does not use the
// diagrams that the solvers work on.
#include <tightrope/proof/first_regions.h>

#include <tightrope/core/error.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace tightrope::proof {
namespace {

using Memory = std::int64_t;

struct Move {
    Memory memory;
    Score score; ///< `nothing` if it is not allowed.
};
using Moves = std::vector<Move>;

class RegionMaker {
public:
    RegionMaker(const FactorGraph& graph, int precision, const RunControl& control)
        : graph_(graph), precision_(precision), control_(control) {
        made_.variables.states.assign(graph.stateCounts().begin(), graph.stateCounts().end());
    }

    FirstRegions make() {
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            addTable({variable},
                     [&](int state) { return graph_.isAllowed(variable, state) ? 0 : forbidden; });
        }
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            if (graph_.isSwitchedOff(factor) || graph_.isWide(factor)) {
                addTable({}, [](int) { return 0.0; });
            } else {
                addTable({graph_.scope(factor).begin(), graph_.scope(factor).end()},
                         [scores = graph_.scores(factor)](int entry) { return scores[entry]; });
            }
        }
        for (factor_ = 0; factor_ < graph_.factorCount(); ++factor_) {
            if (graph_.isWide(factor_) && !graph_.isSwitchedOff(factor_)) {
                scope_ = graph_.scope(factor_);
                order_.resize(scope_.size());
                std::iota(order_.begin(), order_.end(), 0);
                if (!std::holds_alternative<Automaton>(graph_.wideRule(factor_))) {
                    std::ranges::sort(order_, {}, [&](int position) { return scope_[position]; });
                }
                std::visit([this](const auto& rule) { unroll(rule); }, graph_.wideRule(factor_));
            }
        }
        return std::move(made_);
    }

private:
    Score up(double score) const {
        return score == forbidden ? nothing : roundedUp(score, precision_);
    }

    /// Minus the cost, this many times.
    Score pay(double cost, Score times) const {
        const Score once = times > 0 ? up(-cost) : 0;
        if (once == 0 || once == nothing) {
            return once;
        }
        return times > largestScore / -once ? -largestScore : once * times;
    }

    void countRows(std::size_t rows) {
        rows_ += static_cast<std::int64_t>(rows);
        require(rows_ <= mostRowsInAll, "the model passes the limit of 2^26 rows");
    }

    void addTable(std::vector<int> variables, const auto& scoreAt) {
        stopIfAsked(control_);
        const std::vector<Key> keys = everyKey(made_.variables, variables);
        countRows(keys.size());
        Region& region = made_.regions.emplace_back(Region{std::move(variables), {}});
        region.rows.reserve(keys.size());
        for (int entry = 0; entry < std::ssize(keys); ++entry) {
            if (const Score score = up(scoreAt(entry)); score != nothing) {
                region.rows.push_back({keys[entry], score});
            }
        }
    }

    /// Adds a hidden variable with a state for each memory reached, in increasing order, and the
    /// region that leads to it. `keys` are over `variables`, one for each move.
    std::vector<Memory> addLayer(std::vector<int> variables, std::span<const Key> keys,
                                 const Moves& moves) {
        std::vector<Memory> memories(moves.size());
        std::ranges::transform(moves, memories.begin(), &Move::memory);
        std::ranges::sort(memories);
        memories.erase(std::unique(memories.begin(), memories.end()), memories.end());
        const int offset = made_.variables.bits(variables);
        variables.push_back(static_cast<int>(made_.variables.states.size()));
        made_.variables.states.push_back(static_cast<int>(memories.size()));
        Maxima rows(made_.variables.bits(variables), moves.size());
        for (std::size_t move = 0; move < moves.size(); ++move) {
            const Key state =
                std::ranges::lower_bound(memories, moves[move].memory) - memories.begin();
            rows.add(keys[move] | state << offset, moves[move].score);
        }
        made_.regions.push_back({std::move(variables), std::move(rows.rows)});
        return memories;
    }

    /// A machine that reads the variables in order. `step` appends the moves that it may make.
    void addChain(Moves moves, const auto& step, const auto& finish) {
        const int first = static_cast<int>(made_.regions.size());
        std::vector<Key> keys(moves.size(), 0);
        std::vector<Memory> memories = addLayer({}, keys, moves);
        Moves offered;
        for (int place = 0; place < std::ssize(order_); ++place) {
            stopIfAsked(control_);
            const int hidden = static_cast<int>(made_.variables.states.size()) - 1;
            const int variable = scope_[order_[place]];
            keys.clear();
            moves.clear();
            for (Key from = 0; from < memories.size(); ++from) {
                for (int state = 0; state < graph_.states(variable); ++state) {
                    offered.clear();
                    step(place, memories[from], state, offered);
                    std::erase_if(offered, [](const Move& move) { return move.score == nothing; });
                    countRows(offered.size());
                    moves.insert(moves.end(), offered.begin(), offered.end());
                    keys.resize(moves.size(), from | static_cast<Key>(state)
                                                         << made_.variables.bits(hidden));
                }
            }
            memories = addLayer({hidden, variable}, keys, moves);
        }
        Region last{{static_cast<int>(made_.variables.states.size()) - 1}, {}};
        for (Key state = 0; state < memories.size(); ++state) {
            if (const Score score = finish(memories[state]); score != nothing) {
                last.rows.push_back({state, score});
            }
        }
        made_.chains.push_back({factor_, first, static_cast<int>(made_.regions.size())});
        made_.regions.push_back(std::move(last));
    }

    /// Remembers the first listed entry that still matches, or -1.
    void unroll(const SparseTable& table) {
        std::map<std::tuple<int, Memory, int>, Memory> trie;
        for (Memory entry = 0; entry < std::ssize(table.scores); ++entry) {
            Memory node = 0;
            for (int place = 0; place < std::ssize(order_); ++place) {
                const int state = table.states[entry * order_.size() + order_[place]];
                node = trie.try_emplace({place, node, state}, entry).first->second;
            }
        }
        addChain(
            {{table.scores.empty() ? -1 : 0, 0}},
            [&](int place, Memory node, int state, Moves& moves) {
                const auto found = trie.find({place, node, state});
                moves.push_back({found == trie.end() ? -1 : found->second, 0});
            },
            [&](Memory entry) { return up(entry < 0 ? table.otherwise : table.scores[entry]); });
    }

    /// Remembers the sum so far, or a stand-in for all the sums that must end alike.
    void unroll(const SumRule& rule) {
        std::vector<Memory> leastAfter(order_.size(), 0);
        std::vector<Memory> mostAfter(order_.size(), 0);
        for (int place = static_cast<int>(order_.size()) - 1; place > 0; --place) {
            leastAfter[place - 1] =
                leastAfter[place] + std::ranges::min(rule.weights[order_[place]]);
            mostAfter[place - 1] = mostAfter[place] + std::ranges::max(rule.weights[order_[place]]);
        }
        const auto step = [&](int place, Memory before, int state, Moves& moves) {
            const Memory sum = before + rule.weights[order_[place]][state];
            const Memory over = std::max<Memory>(0, sum + leastAfter[place] - rule.most);
            const Memory under = std::max<Memory>(0, rule.least - sum - mostAfter[place]);
            if (sum + leastAfter[place] >= rule.least && sum + mostAfter[place] <= rule.most) {
                moves.push_back({rule.least - leastAfter[place], 0});
            } else if (rule.growth == SumRule::Growth::Linear ||
                       (rule.cost == hardCost && !rule.isNegated)) {
                moves.push_back({sum - over + under, pay(rule.cost, over + under)});
            } else if (rule.growth == SumRule::Growth::Fixed && over + under > 0) {
                moves.push_back({rule.most - leastAfter[place] + 1, 0});
            } else {
                moves.push_back({sum, 0});
            }
        };
        addChain({{0, 0}}, step, [&](Memory sum) {
            const Score apart = std::max<Memory>({0, sum - rule.most, rule.least - sum});
            if (rule.growth == SumRule::Growth::Fixed) {
                return pay(rule.cost, (apart > 0) != rule.isNegated ? 1 : 0);
            }
            return pay(rule.cost, rule.growth == SumRule::Growth::Linear ? apart : apart * apart);
        });
    }

    void unroll(const ParityRule& rule) {
        addChain(
            {{rule.isOdd ? 1 : 0, 0}},
            [&](int place, Memory isBroken, int state, Moves& moves) {
                moves.push_back({isBroken ^ (rule.weights[order_[place]][state] & 1), 0});
            },
            [&](Memory isBroken) { return pay(rule.cost, isBroken); });
    }

    /// The cost is paid for each variable by which those that take the value miss the quota.
    void addQuota(StateNumbers values, const CardinalityRule::Quota& quota, double cost) {
        for (auto& ofVariable : values) {
            for (std::int64_t& value : ofVariable) {
                value = value == quota.value ? 1 : 0;
            }
        }
        unroll(SumRule{std::move(values), quota.least, quota.most, cost, SumRule::Growth::Linear});
    }

    void unroll(const AllDifferentRule& rule) {
        std::map<std::int64_t, int> takers;
        for (const auto& ofVariable : rule.values) {
            for (const std::int64_t value : ofVariable) {
                ++takers[value];
            }
        }
        // With no more values than variables, and no clash allowed, every value must be taken.
        const bool needsAll = rule.cost == hardCost && takers.size() == order_.size() &&
                              !takers.empty() && takers.begin()->first >= 0;
        for (const auto& taken : takers) {
            if (taken.first < 0 || (taken.second < 2 && !needsAll)) {
                continue;
            }
            if (!rule.chargesPairs || rule.cost == hardCost) {
                addQuota(rule.values, {taken.first, needsAll ? 1 : 0, 1}, rule.cost);
                continue;
            }
            addChain(
                {{0, 0}},
                [&](int place, Memory earlier, int state, Moves& moves) {
                    const int takes = rule.values[order_[place]][state] == taken.first ? 1 : 0;
                    moves.push_back({earlier + takes, pay(rule.cost, earlier * takes)});
                },
                [](Memory) { return Score{0}; });
        }
    }

    /// Where the larger of shortage and excess is paid, paying only one of them is always sound.
    /// The conditions only pick the one that is never the smaller.
    void unroll(const CardinalityRule& rule) {
        const int count = static_cast<int>(order_.size());
        std::map<std::int64_t, Memory> units; // Each count is one digit of the memory.
        Score unit = 1;
        std::int64_t least = 0;
        std::int64_t most = 0;
        bool canExceed = false;
        for (const CardinalityRule::Quota& quota : rule.quotas) {
            units[quota.value] = static_cast<Memory>(unit);
            unit = std::min(unit * (count + 1), Score{1} << 62);
            least += quota.least;
            most += quota.most;
            canExceed = canExceed || quota.most < count;
        }
        const bool allHaveQuotas = std::ranges::all_of(rule.values, [&](const auto& values) {
            return std::ranges::all_of(values, [&](auto value) { return units.contains(value); });
        });
        const bool paysBoth = !rule.chargesLarger || rule.cost == hardCost;
        const bool paysShortage = paysBoth || (least > 0 && (!canExceed || least >= count));
        const bool paysExcess =
            paysBoth || (!paysShortage && (least == 0 || (most <= count && allHaveQuotas)));
        if (paysShortage || paysExcess) {
            for (const auto& [value, atLeast, atMost] : rule.quotas) {
                addQuota(rule.values,
                         {value, paysShortage ? atLeast : 0,
                          paysExcess ? atMost : std::max(atLeast, count)},
                         rule.cost);
            }
            return;
        }
        require(unit < Score{1} << 62, "a factor's counts pass the limit of 62 bits");
        addChain(
            {{0, 0}},
            [&](int place, Memory counts, int state, Moves& moves) {
                const auto found = units.find(rule.values[order_[place]][state]);
                moves.push_back({counts + (found == units.end() ? 0 : found->second), 0});
            },
            [&](Memory counts) {
                Memory shortage = 0;
                Memory excess = 0;
                for (const auto& [value, atLeast, atMost] : rule.quotas) {
                    const Memory taken = counts / units.at(value) % (count + 1);
                    shortage += std::max<Memory>(0, atLeast - taken);
                    excess += std::max<Memory>(0, taken - atMost);
                }
                return pay(rule.cost, std::max(shortage, excess));
            });
    }

    void unroll(const Automaton& automaton) {
        Moves starts;
        for (Memory node = 0; node < std::ssize(automaton.starts); ++node) {
            if (automaton.starts[node] != forbidden) {
                starts.push_back({node, up(automaton.starts[node])});
            }
        }
        std::map<std::pair<Memory, int>, Moves> leaving;
        for (const auto& [from, state, to, score] : automaton.transitions) {
            leaving[{from, state}].push_back({to, up(score)});
        }
        addChain(
            starts,
            [&](int, Memory node, int state, Moves& moves) { moves = leaving[{node, state}]; },
            [&](Memory node) { return up(automaton.ends[node]); });
    }

    const FactorGraph& graph_;
    int precision_;
    const RunControl& control_;
    FirstRegions made_;
    std::int64_t rows_ = 0;
    int factor_ = 0; ///< The wide factor that is being unrolled.
    Numbers scope_;
    std::vector<int> order_; ///< Its scope's positions, in the order that they are read.
};

} // namespace

FirstRegions firstRegions(const FactorGraph& graph, int precision, const RunControl& control) {
    return RegionMaker(graph, precision, control).make();
}

void stopIfAsked(const RunControl& control) {
    if (control.shouldStop()) {
        throw Error("stopped before the proof was checked", Error::Kind::Failure);
    }
}

} // namespace tightrope::proof

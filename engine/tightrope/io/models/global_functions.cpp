// The meanings are those of toulbar2's manual. Where that is vague, they are what toulbar2 does.
#include <tightrope/io/models/global_functions.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace tightrope {
namespace {

using Growth = SumRule::Growth;
using Quota = CardinalityRule::Quota;
using AddRule = GlobalFunction::AddRule;
using Words = FunctionParameters::Words;

/// A number for each state of each variable, from its position and the state.
template <class Number>
StateNumbers numbered(std::span<const int> stateCounts, const Number& number) {
    StateNumbers numbers = stateIndices(stateCounts);
    for (int position = 0; position < std::ssize(numbers); ++position) {
        for (std::int64_t& state : numbers[position]) {
            state = number(position, state);
        }
    }
    return numbers;
}

double hardened(double cost, double hardLoss) {
    return cost >= hardLoss && cost > 0 ? hardCost : cost;
}

GlobalFunction asFunction(std::vector<SumRule> rules) {
    return {.makeRules = [rules = std::move(rules)](double hardLoss, const AddRule& add) {
        for (SumRule rule : rules) {
            rule.cost = hardened(rule.cost, hardLoss);
            rule.growth = rule.cost == hardCost ? Growth::Fixed : rule.growth;
            add(std::move(rule));
        }
    }};
}

GlobalFunction asFunction(Automaton automaton, std::size_t length) {
    const auto bestOf = [](const auto& items, auto score) {
        double best = forbidden;
        for (const auto& item : items) {
            best = std::max<double>(best, std::invoke(score, item));
        }
        return best == forbidden ? 0 : best;
    };
    const double start = bestOf(automaton.starts, std::identity());
    const double end = bestOf(automaton.ends, std::identity());
    const double step = bestOf(automaton.transitions, &Automaton::Transition::score);
    return {
        .best = start + end + step * static_cast<double>(length),
        .makeRules = [=, automaton = std::move(automaton)](double hardLoss, const AddRule& add) {
            Automaton rule = automaton;
            const auto below = [&](double best) {
                return [=](double score) { return hardened(best - score, hardLoss) == hardCost; };
            };
            std::ranges::replace_if(rule.starts, below(start), forbidden);
            std::ranges::replace_if(rule.ends, below(end), forbidden);
            const auto cut = std::ranges::remove_if(rule.transitions, below(step),
                                                    &Automaton::Transition::score);
            rule.transitions.erase(cut.begin(), cut.end());
            add(std::move(rule));
        }};
}

/// The number of variables from `first` up to `last` that take a value must keep to its quota.
SumRule countOf(std::span<const int> stateCounts, const Quota& quota, double cost, Growth growth,
                int first = 0, int last = std::numeric_limits<int>::max()) {
    const auto counts = [&](int position, std::int64_t state) {
        return state == quota.value && position >= first && position < last;
    };
    return {numbered(stateCounts, counts), quota.least, quota.most, cost,
            cost == hardCost ? Growth::Fixed : growth};
}

class FunctionReader {
public:
    FunctionReader(const Source& source, const FunctionHeading& heading,
                   FunctionParameters& parameters)
        : source_(source), type_(heading.type), scope_(heading.scope), states_(heading.stateCounts),
          arity_(static_cast<int>(scope_.size())), parameters_(parameters) {}

    GlobalFunction global() {
        static const std::map<std::string_view, GlobalFunction (FunctionReader::*)()> readers{
            {"clique", &FunctionReader::clique},
            {"knapsack", &FunctionReader::knapsack},
            {"knapsackc", &FunctionReader::knapsack},
            {"knapsackp", &FunctionReader::knapsack},
            {"knapsackv", &FunctionReader::knapsack},
            {"max", &FunctionReader::largestCost},
            {"salldiff", &FunctionReader::allDifferent},
            {"salldiffdp", &FunctionReader::allDifferent},
            {"salldiffkp", &FunctionReader::allDifferent},
            {"samong", &FunctionReader::among},
            {"samongdp", &FunctionReader::among},
            {"sgcc", &FunctionReader::cardinality},
            {"sgccdp", &FunctionReader::cardinality},
            {"smaxdp", &FunctionReader::largestCost},
            {"sregular", &FunctionReader::softRegular},
            {"sregulardp", &FunctionReader::softRegular},
            {"ssame", &FunctionReader::softSame},
            {"walldiff", &FunctionReader::allDifferent},
            {"walldifferent", &FunctionReader::allDifferent},
            {"wamong", &FunctionReader::among},
            {"wdiverse", &FunctionReader::diverse},
            {"wgcc", &FunctionReader::cardinality},
            {"whdiverse", &FunctionReader::diverse},
            {"wregular", &FunctionReader::weightedRegular},
            {"wsame", &FunctionReader::weightedSame},
            {"wsamegcc", &FunctionReader::weightedSame},
            {"wsum", &FunctionReader::sum},
            {"wtdiverse", &FunctionReader::diverse},
            {"wvaramong", &FunctionReader::amongAsVariable},
            {"wvarsum", &FunctionReader::sum},
        };
        const auto reader = readers.find(type_);
        if (reader == readers.end()) {
            source_.fail(type_, fmt::format("the global cost function {} cannot be read; give its "
                                            "costs as tables",
                                            inQuotes(type_)));
        }
        if (arity_ == 0) {
            source_.fail(type_, inQuotes(type_) + " needs at least one variable");
        }
        return (this->*reader->second)();
    }

    ArithmeticFunction arithmetic() {
        if (arity_ != 2) {
            source_.fail(type_, fmt::format("{} needs two variables", inQuotes(type_)));
        }
        if (parameters_.scoreOfCost("1") > 0) {
            source_.fail(type_, inQuotes(type_) + " gives costs, so the problem must be minimised");
        }
        const std::int64_t first = integer("constant");
        const std::int64_t second = integer("second parameter");
        const std::string key =
            fmt::format("{} {} {} {} {}", type_, states_[0], states_[1], first, second);
        const auto areApart = [=](std::int64_t x, std::int64_t y) {
            return x >= y + second || y >= x + first;
        };
        if (type_ == "disj") {
            const double penalty = cost("penalty");
            return {[=](std::int64_t x, std::int64_t y) {
                        return charge(penalty, areApart(x, y) ? 0 : 1);
                    },
                    fmt::format("{} {}", key, penalty)};
        }
        if (type_ == "sdisj") {
            const std::int64_t xLast = integer("first limit");
            const std::int64_t yLast = integer("second limit");
            const double xCost = cost("first cost");
            const double yCost = cost("second cost");
            return {[=](std::int64_t x, std::int64_t y) {
                        return x > xLast || y > yLast || (x < xLast && y < yLast && !areApart(x, y))
                                   ? forbidden
                                   : charge(xCost, x == xLast ? 1 : 0) +
                                         charge(yCost, y == yLast ? 1 : 0);
                    },
                    fmt::format("{} {} {} {} {}", key, xLast, yLast, xCost, yCost)};
        }
        const SumRule range = compared(type_ == "=" ? "==" : type_, first);
        return {[least = range.least, most = range.most, second](std::int64_t x, std::int64_t y) {
                    const std::int64_t gap = std::abs(x - y - std::clamp(x - y, least, most));
                    return gap > second ? forbidden : static_cast<double>(-gap);
                },
                key};
    }

private:
    std::int64_t integerOf(std::string_view word, std::int64_t least = -SumRule::unbounded / 2,
                           std::int64_t most = SumRule::unbounded / 2) const {
        const auto number = parseInteger(word);
        if (!number || *number < least || *number > most) {
            source_.fail(word,
                         fmt::format("{} needs a whole number{} here, not {}", inQuotes(type_),
                                     number ? fmt::format(" from {} to {}", least, most) : "",
                                     inQuotes(word)));
        }
        return *number;
    }
    std::int64_t integer(std::string_view tag) { return integerOf(parameters_.word(tag)); }
    int indexOf(std::string_view word, int count = std::numeric_limits<int>::max()) const {
        return static_cast<int>(integerOf(word, 0, count - 1));
    }

    double costOf(std::string_view word) const {
        const double score = parameters_.scoreOfCost(word);
        if (score > 0) {
            source_.fail(word, fmt::format("breaking {} must be a penalty, and {} is a reward",
                                           inQuotes(type_), inQuotes(word)));
        }
        return 0 - score;
    }
    double cost(std::string_view tag = "cost") { return costOf(parameters_.word(tag)); }

    int positionOf(std::string_view word) {
        for (auto position = static_cast<int>(positions_.size()); position < arity_; ++position) {
            positions_.emplace(scope_[position], position);
        }
        const auto found = positions_.find(parameters_.variableNamed(word));
        if (found == positions_.end()) {
            source_.fail(word, fmt::format("the variable {} is not in the scope of this {}",
                                           inQuotes(word), inQuotes(type_)));
        }
        return found->second;
    }

    std::string_view metric(std::initializer_list<std::string_view> known) {
        const std::string_view word = parameters_.word("metric");
        if (std::ranges::count(known, word) == 0) {
            source_.fail(word,
                         fmt::format("{} can be read with the metric {}, but not {}",
                                     inQuotes(type_), fmt::join(known, " or "), inQuotes(word)));
        }
        return word;
    }

    /// "hard" means only that the cost does not grow.
    Growth growth() {
        const std::string_view word = metric({"hard", "lin", "var", "quad"});
        return word == "hard" ? Growth::Fixed : word == "quad" ? Growth::Quadratic : Growth::Linear;
    }

    /// Names that begin with w take hard, lin or quad. Each of the others has its own metrics.
    bool isDecomposed() const { return type_.starts_with('w'); }

    SumRule compared(std::string_view comparator, std::int64_t to) const {
        if (comparator == "==" || comparator == "!=") {
            return {.least = to, .most = to, .isNegated = comparator == "!="};
        }
        if (comparator == "<" || comparator == "<=") {
            return {.most = comparator == "<" ? to - 1 : to};
        }
        if (comparator != ">" && comparator != ">=") {
            source_.fail(comparator,
                         "expected one of ==, !=, <, <=, > and >=, found " + inQuotes(comparator));
        }
        return {.least = comparator == ">" ? to + 1 : to};
    }

    std::set<std::int64_t> valuesOf(const Words& words) const {
        std::set<std::int64_t> values;
        for (const std::string_view word : words) {
            values.insert(integerOf(word));
        }
        return values;
    }

    std::vector<Quota> quotasOf(const Words& words, int width) const {
        std::vector<Quota> quotas;
        std::set<std::int64_t> seen;
        for (std::size_t at = 0; at < words.size(); at += width) {
            const Quota& quota = quotas.emplace_back(
                Quota{integerOf(words[at]), indexOf(words[at + 1]), indexOf(words[at + 2])});
            if (quota.least > quota.most || !seen.insert(quota.value).second) {
                source_.fail(words[at], fmt::format("the value {} needs one pair of bounds, with "
                                                    "the lower one first",
                                                    quota.value));
            }
        }
        return quotas;
    }

    GlobalFunction allDifferent() {
        const std::string_view kind = isDecomposed() ? "" : metric({"var", "dec", "decbi", "hard"});
        const Growth grows = isDecomposed() ? growth() : Growth::Linear;
        const double soft = cost();
        return {.makeRules = [=, states = states_,
                              isHard = type_ == "salldiffkp"](double hardLoss, const AddRule& add) {
            const double paid = isHard ? hardCost : hardened(soft, hardLoss);
            if (paid == hardCost || grows == Growth::Linear) {
                add(AllDifferentRule{stateIndices(states), paid,
                                     paid != hardCost && kind.starts_with("dec")});
                return;
            }
            for (int value = 0; value < std::ranges::max(states); ++value) {
                add(countOf(states, {value, 0, 1}, paid, grows));
            }
        }};
    }

    GlobalFunction cardinality() {
        const std::string_view kind = isDecomposed() ? "" : metric({"var", "dec", "wdec"});
        const Growth grows = isDecomposed() ? growth() : Growth::Linear;
        const double soft = cost();
        const int width = kind == "wdec" ? 5 : 3;
        const Words words = parameters_.list("bounds", width);
        const std::vector<Quota> quotas = quotasOf(words, width);
        std::vector<std::pair<double, double>> weights; // Of each quota's shortage and excess.
        for (std::size_t at = 0; at < words.size() && kind == "wdec"; at += width) {
            weights.emplace_back(costOf(words[at + 3]), costOf(words[at + 4]));
        }
        // sgccdp says "var" too, but it adds up one among for each value.
        return {.makeRules = [=, states = states_, isLarger = type_ == "sgcc" && kind == "var"](
                                 double hardLoss, const AddRule& add) {
            const double paid = hardened(soft, hardLoss);
            if (weights.empty() && (paid == hardCost || grows == Growth::Linear)) {
                add(CardinalityRule{stateIndices(states), quotas, paid,
                                    isLarger && paid != hardCost});
                return;
            }
            for (std::size_t index = 0; index < quotas.size(); ++index) {
                const auto [value, least, most] = quotas[index];
                const auto [under, over] = weights.empty() ? std::pair(soft, soft) : weights[index];
                add(countOf(states, {value, under == over ? least : 0, most},
                            hardened(over, hardLoss), grows));
                if (under != over && least > 0) {
                    add(countOf(states, {value, least, std::numeric_limits<int>::max()},
                                hardened(under, hardLoss), grows));
                }
            }
        }};
    }

    GlobalFunction among() {
        SumRule rule{.growth = isDecomposed() ? growth() : (metric({"var"}), Growth::Linear)};
        rule.cost = cost();
        const auto readValues = [&] {
            const auto values = valuesOf(parameters_.list("values", 1));
            rule.weights =
                numbered(states_, [&](int, std::int64_t state) { return values.contains(state); });
        };
        if (isDecomposed()) {
            readValues();
        }
        rule.least = integer("min");
        rule.most = integerOf(parameters_.word("max"), rule.least);
        if (!isDecomposed()) {
            readValues();
        }
        return asFunction({std::move(rule)});
    }

    /// Its cost never grows, whatever the metric says.
    GlobalFunction amongAsVariable() {
        growth();
        SumRule rule{.least = 0, .most = 0, .cost = cost()};
        const auto values = valuesOf(parameters_.list("values", 1));
        rule.weights = numbered(states_, [&](int position, std::int64_t state) {
            return position == arity_ - 1 ? -state : values.contains(state) ? 1 : 0;
        });
        return asFunction({std::move(rule)});
    }

    GlobalFunction sum() {
        const Growth grows = growth();
        const double paid = cost();
        const std::string_view comparator = parameters_.word("comparator");
        const bool toVariable = type_ == "wvarsum";
        SumRule rule = compared(comparator, toVariable ? 0 : integer("to"));
        rule.cost = paid;
        rule.growth = rule.isNegated ? Growth::Fixed : grows;
        rule.weights = numbered(states_, [&](int position, std::int64_t state) {
            return toVariable && position == arity_ - 1 ? -state : state;
        });
        return asFunction({std::move(rule)});
    }

    StateNumbers zeros() const {
        return numbered(states_, [](int, std::int64_t) { return 0; });
    }

    std::int64_t& weightAt(StateNumbers& weights, int position, std::string_view state) const {
        return weights[position][indexOf(state, states_[position])];
    }

    GlobalFunction knapsack() {
        std::vector<SumRule> rules{{.weights = zeros(), .least = integer("capacity")}};
        StateNumbers& weights = rules[0].weights;
        if (type_ == "knapsackv") {
            const Words words = parameters_.list("weightedvalues", 3);
            for (std::size_t at = 0; at < words.size(); at += 3) {
                std::int64_t& weight = weightAt(weights, positionOf(words[at]), words[at + 1]);
                weight = std::clamp(weight + integerOf(words[at + 2]), -SumRule::unbounded,
                                    SumRule::unbounded);
            }
        } else if (type_ == "knapsackp") {
            for (int position = 0; const Words& words : parameters_.lists("weights", 2, arity_)) {
                for (std::size_t at = 0; at < words.size(); at += 2) {
                    weightAt(weights, position, words[at]) = integerOf(words[at + 1]);
                }
                ++position;
            }
        } else if (std::ranges::max(states_) > 2) {
            source_.fail(type_, inQuotes(type_) + " needs variables with two states; knapsackv "
                                                  "takes any");
        } else {
            for (int position = 0; const auto word : parameters_.list("weights", 1, arity_)) {
                const std::int64_t weight = integerOf(word);
                std::fill(weights[position].begin() + 1, weights[position].end(), weight);
                ++position;
            }
        }
        if (type_ == "knapsackc") {
            const int groups = indexOf(parameters_.word("number of groups"), arity_ + 1);
            source_.checkEntries(type_, std::int64_t{2} * groups * arity_, "this knapsack");
            for (const Words& words : parameters_.lists("groups", 2, groups)) {
                SumRule& group = rules.emplace_back(SumRule{.weights = zeros(), .most = 1});
                for (std::size_t at = 0; at < words.size(); at += 2) {
                    weightAt(group.weights, positionOf(words[at]), words[at + 1]) = 1;
                }
            }
        }
        return asFunction(std::move(rules));
    }

    GlobalFunction clique() {
        SumRule rule{.weights = zeros(), .most = integer("rhs")};
        for (int position = 0; const Words& words : parameters_.lists("values", 1, arity_)) {
            for (const std::string_view word : words) {
                weightAt(rule.weights, position, word) = 1;
            }
            ++position;
        }
        return asFunction({std::move(rule)});
    }

    GlobalFunction diverse() {
        SumRule rule{.least = integer("distance")};
        rule.weights = numbered(states_, [](int, std::int64_t) { return 1; });
        for (int position = 0; const auto word : parameters_.list("values", 1, arity_)) {
            weightAt(rule.weights, position++, word) = 0;
        }
        return asFunction({std::move(rule)});
    }

    /// Each step up between two of the costs is paid if any variable's cost reaches it.
    GlobalFunction largestCost() {
        const double usual = cost("defaultcost");
        std::vector<std::vector<double>> costs;
        costs.reserve(arity_);
        for (const int states : states_) {
            costs.emplace_back(states, usual);
        }
        std::set<double> levels{usual};
        const Words words = parameters_.list("tuples", 3);
        for (std::size_t at = 0; at < words.size(); at += 3) {
            std::vector<double>& own = costs[positionOf(words[at])];
            levels.insert(own[indexOf(words[at + 1], static_cast<int>(own.size()))] =
                              costOf(words[at + 2]));
        }
        levels.erase(0);
        return {.makeRules = [=, states = states_](double hardLoss, const AddRule& add) {
            double below = 0;
            for (const double level : levels) {
                const auto reaches = [&](int position, std::int64_t state) {
                    return costs[position][state] >= level;
                };
                const bool isHard = hardened(level, hardLoss) == hardCost;
                add(SumRule{numbered(states, reaches), 0, 0, isHard ? hardCost : level - below});
                below = level;
                if (isHard) {
                    break;
                }
            }
        }};
    }

    /// For each value, the variables on the side of +1 must take it as often as those of -1.
    GlobalFunction same(std::vector<int> sides, SumRule shape, std::vector<Quota> quotas = {}) {
        return {.makeRules = [sides = std::move(sides), shape = std::move(shape),
                              quotas = std::move(quotas), states = states_,
                              half = arity_ / 2](double hardLoss, const AddRule& add) {
            SumRule rule = shape;
            rule.cost = hardened(rule.cost, hardLoss);
            for (int value = 0; value < std::ranges::max(states); ++value) {
                rule.weights = numbered(states, [&](int position, std::int64_t state) {
                    return state == value ? sides[position] : 0;
                });
                add(rule);
            }
            for (const Quota& quota : quotas) {
                add(countOf(states, quota, rule.cost, rule.growth, 0, half));
                add(countOf(states, quota, rule.cost, rule.growth, half));
            }
        }};
    }

    GlobalFunction softSame() {
        const double paid = cost();
        const auto firstCount = parameters_.earlyCount();
        const auto secondCount = parameters_.earlyCount();
        const Words first = parameters_.list("vars1", 1, firstCount);
        const Words second = parameters_.list("vars2", 1, secondCount);
        if (first.size() != second.size()) {
            source_.fail(type_, "'ssame' needs two lists of the same length");
        }
        std::vector<int> sides(arity_);
        for (std::size_t at = 0; at < first.size(); ++at) {
            ++sides[positionOf(first[at])];
            --sides[positionOf(second[at])];
        }
        return same(std::move(sides), {.most = 0, .cost = paid, .growth = Growth::Linear});
    }

    GlobalFunction weightedSame() {
        if (arity_ % 2 != 0) {
            source_.fail(type_, inQuotes(type_) + " needs an even number of variables");
        }
        SumRule shape{.least = 0, .most = 0, .growth = growth()};
        shape.cost = cost();
        std::vector<int> sides(arity_ / 2, 1);
        sides.resize(arity_, -1);
        return same(std::move(sides), std::move(shape),
                    quotasOf(type_ == "wsamegcc" ? parameters_.list("bounds", 3) : Words(), 3));
    }

    /// With `isWeighted`, a cost ends each start, end and transition.
    Automaton automaton(bool isWeighted) {
        const std::string_view count = parameters_.word("nb_states");
        const int nodes = indexOf(count);
        source_.checkEntries(count, std::int64_t{2} * nodes, "this automaton");
        const int extra = isWeighted ? 1 : 0;
        const auto scoreAt = [&](const Words& words, std::size_t at) {
            return isWeighted ? parameters_.scoreOfCost(words[at]) : 0;
        };
        const auto scoresByNode = [&](std::string_view tag) {
            std::vector<double> scores(nodes, forbidden);
            const Words words = parameters_.list(tag, 1 + extra);
            for (std::size_t at = 0; at < words.size(); at += 1 + extra) {
                scores[indexOf(words[at], nodes)] = scoreAt(words, at + 1);
            }
            return scores;
        };
        Automaton automaton{scoresByNode("starts"), scoresByNode("ends")};
        const Words words = parameters_.list("transitions", 3 + extra);
        for (std::size_t at = 0; at < words.size(); at += 3 + extra) {
            automaton.transitions.push_back({indexOf(words[at], nodes), indexOf(words[at + 1]),
                                             indexOf(words[at + 2], nodes),
                                             scoreAt(words, at + 3)});
        }
        return automaton;
    }

    GlobalFunction weightedRegular() { return asFunction(automaton(true), arity_); }

    /// Each transition may also read any other state, at the cost.
    GlobalFunction softRegular() {
        metric({"var"});
        const double paid = cost();
        Automaton rule = automaton(false);
        std::set<std::pair<int, int>> links;
        for (const Automaton::Transition& transition : rule.transitions) {
            links.emplace(transition.from, transition.to);
        }
        const int states = std::ranges::max(states_);
        source_.checkEntries(type_, 3 * std::ssize(links) * states, "this automaton");
        for (const auto& [from, to] : links) {
            for (int state = 0; state < states; ++state) {
                rule.transitions.push_back({from, state, to, 0 - paid});
            }
        }
        return asFunction(std::move(rule), arity_);
    }

    const Source& source_;
    std::string_view type_;
    std::span<const int> scope_;
    const std::vector<int>& states_;
    int arity_;
    FunctionParameters& parameters_;
    std::map<int, int> positions_; ///< By variable, once one has been asked for.
};

} // namespace

bool isArithmetic(std::string_view type) {
    return type == ">=" || type == ">" || type == "<=" || type == "<" || type == "=" ||
           type == "disj" || type == "sdisj";
}

ArithmeticFunction readArithmeticFunction(const Source& source, const FunctionHeading& heading,
                                          FunctionParameters& parameters) {
    return FunctionReader(source, heading, parameters).arithmetic();
}

GlobalFunction readGlobalFunction(const Source& source, const FunctionHeading& heading,
                                  FunctionParameters& parameters) {
    return FunctionReader(source, heading, parameters).global();
}

} // namespace tightrope

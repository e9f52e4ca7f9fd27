// Where there is a choice of function, this takes one that toulbar2 1.1 has and gets right.
#include <tightrope/io/models/cost_functions.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

namespace tightrope {
namespace {

using Parameter = NamedFunction::Parameter;
using namespace std::string_view_literals;

Parameter single(std::string_view tag, ParameterValue value) {
    return {tag, {value}};
}

bool areIndices(const StateNumbers& numbers) {
    return std::ranges::all_of(numbers, [](const auto& row) {
        return std::ranges::equal(row, std::views::iota(std::int64_t{0}, std::ssize(row)));
    });
}

/// The states that have weight 1, if they are the same for all variables and the rest have 0.
std::optional<std::vector<ParameterValue>> countedStates(const StateNumbers& weights) {
    const auto& longest = *std::ranges::max_element(weights, {}, &std::vector<std::int64_t>::size);
    if (!std::ranges::all_of(longest, [](std::int64_t own) { return own == 0 || own == 1; }) ||
        !std::ranges::all_of(weights, [&](const auto& row) {
            return std::equal(row.begin(), row.end(), longest.begin());
        })) {
        return std::nullopt;
    }
    std::vector<ParameterValue> states;
    for (std::int64_t state = 0; state < std::ssize(longest); ++state) {
        if (longest[state] == 1) {
            states.emplace_back(state);
        }
    }
    return states;
}

/// The one assignment that breaks the rule, if it is a clause.
std::optional<std::vector<int>> onlyBreach(const SumRule& rule) {
    std::vector<int> states;
    std::int64_t least = 0;
    std::int64_t most = 0;
    for (const auto& row : rule.weights) {
        const auto [lightest, heaviest] = std::ranges::minmax_element(row);
        if (std::ranges::count(row, *lightest) > 1) {
            return std::nullopt;
        }
        states.push_back(static_cast<int>(lightest - row.begin()));
        least += *lightest;
        most += *heaviest;
    }
    return !rule.isNegated && rule.least == least + 1 && rule.most >= most ? std::optional(states)
                                                                           : std::nullopt;
}

NamedFunction regularFunction(const Automaton& automaton, std::size_t length) {
    const auto nodesOf = [](std::string_view tag, std::span<const double> scores) {
        Parameter nodes{tag, {}, 2};
        for (std::int64_t node = 0; node < std::ssize(scores); ++node) {
            if (scores[node] != forbidden) {
                nodes.values.insert(nodes.values.end(), {node, scores[node]});
            }
        }
        return nodes;
    };
    // Of two transitions that differ only in score, toulbar2 would keep the last.
    std::map<std::array<std::int64_t, 3>, double> best;
    for (const auto& [from, state, to, score] : automaton.transitions) {
        if (score != forbidden) {
            double& known = best.try_emplace({from, state, to}, score).first->second;
            known = std::max(known, score);
        }
    }
    Parameter transitions{.tag = "transitions", .width = 4, .uses = static_cast<int>(length)};
    for (const auto& [step, score] : best) {
        transitions.values.insert(transitions.values.end(), {step[0], step[1], step[2], score});
    }
    return {"wregular",
            {single("nb_states", std::ssize(automaton.starts)), nodesOf("starts", automaton.starts),
             nodesOf("ends", automaton.ends), std::move(transitions)}};
}

Automaton automatonOf(const ScoredDiagram& diagram) {
    const Diagram& shape = *diagram.shape;
    Automaton automaton{std::vector(shape.nodeCount(), forbidden),
                        std::vector(shape.nodeCount(), forbidden)};
    automaton.starts.front() = diagram.constant;
    automaton.ends.back() = 0;
    for (int layer = 0; layer < shape.layerCount(); ++layer) {
        std::vector<std::vector<int>> statesByLabel(shape.layers[layer].labelCount);
        for (int state = 0; const int label : shape.labels(layer)) {
            statesByLabel[label].push_back(state++);
        }
        for (int arc = shape.firstArcOf(layer); arc < shape.firstArcOf(layer + 1); ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            for (const int state : statesByLabel[label]) {
                automaton.transitions.push_back({from, state, to, diagram.scores[arc]});
            }
            if (std::ssize(automaton.transitions) > limits::diagramArcs) {
                throw Error(fmt::format("as an automaton it would pass the limit of {} transitions",
                                        limits::diagramArcs));
            }
        }
    }
    return automaton;
}

/// Finds the functions for one wide factor. Each overload says whether it found any.
class RuleTranslator {
public:
    RuleTranslator(const FactorGraph& graph, int factor, std::vector<CostFunction>& functions,
                   Written& written)
        : graph_(graph), factor_(factor), scope_(graph.scope(factor)), arity_(std::ssize(scope_)),
          wide_(graph.wideFactor(factor)), functions_(functions), written_(written) {}

    void translate() {
        if (arity_ >= 2 && std::visit(*this, wide_.rule)) {
            return;
        }
        if (arity_ < 2 || isSmall()) {
            add(sortedScope(graph_, factor_), CostFunction::FullTable());
            return;
        }
        if (isHeavy()) {
            warnOnce("toulbar2 has no function for some of the rules, so they are written as "
                     "automata, for which it may need gigabytes");
        }
        for (const ScoredDiagram& diagram : wide_.diagrams) {
            if (!diagram.shape) {
                add({}, SparseTable{diagram.constant});
                continue;
            }
            std::vector<int> scope;
            scope.reserve(diagram.variables.size());
            for (const int position : diagram.variables) {
                scope.push_back(scope_[position]);
            }
            add(scope, regularFunction(automatonOf(diagram), scope.size()));
        }
    }

    bool operator()(const SparseTable& table) {
        SparseTable sorted{table.otherwise, {}, table.scores};
        for (std::size_t entry = 0; entry < table.scores.size(); ++entry) {
            for (const int position : wide_.order) {
                sorted.states.push_back(table.states[entry * arity_ + position]);
            }
        }
        add(sortedScope(graph_, factor_), std::move(sorted));
        return true;
    }

    bool operator()(const SumRule& rule) {
        if (const auto breach = onlyBreach(rule)) {
            return (*this)(SparseTable{0, *breach, {0 - rule.cost}});
        }
        const auto counted = countedStates(rule.weights);
        if (counted && !rule.isNegated && rule.least <= arity_ && rule.most >= 0) {
            return add("wamong", {metricOf(rule),
                                  costOf(rule),
                                  {"values", *counted, 1},
                                  single("min", std::max<std::int64_t>(rule.least, 0)),
                                  single("max", std::min(rule.most, arity_))});
        }
        if (areIndices(rule.weights) && addPlainSum(rule)) {
            return true;
        }
        const bool isBinary = std::ranges::count(wide_.stateCounts, 2) == arity_;
        if (rule.cost != hardCost || rule.isNegated || (!isBinary && (isSmall() || !isHeavy()))) {
            return false;
        }
        if (rule.least != -SumRule::unbounded) {
            addKnapsack(rule.weights, 1, rule.least, isBinary);
        }
        if (rule.most != SumRule::unbounded) {
            addKnapsack(rule.weights, -1, rule.most, isBinary);
        }
        return true;
    }

    bool operator()(const ParityRule& rule) {
        if (!countedStates(rule.weights) || isSmall()) {
            return false;
        }
        Automaton automaton{{0, forbidden}, {0, 0}};
        automaton.ends[rule.isOdd ? 0 : 1] = 0 - rule.cost;
        const auto& bits =
            *std::ranges::max_element(rule.weights, {}, &std::vector<std::int64_t>::size);
        for (int state = 0; state < std::ssize(bits); ++state) {
            const auto bit = static_cast<int>(bits[state]);
            automaton.transitions.insert(automaton.transitions.end(),
                                         {{0, state, bit}, {1, state, 1 - bit}});
        }
        return (*this)(automaton);
    }

    bool operator()(const AllDifferentRule& rule) {
        return areIndices(rule.values) &&
               add("salldiff",
                   {single("metric", rule.chargesPairs ? "dec"sv : "var"sv), costOf(rule)});
    }

    bool operator()(const CardinalityRule& rule) {
        const int states = std::ranges::max(wide_.stateCounts);
        Parameter bounds{"bounds", {}, 3};
        std::int64_t leastTotal = 0;
        std::int64_t mostTotal = (states - std::ssize(rule.quotas)) * arity_;
        for (const auto& [value, least, most] : rule.quotas) {
            if (value < 0 || value >= states || least > arity_) {
                return false;
            }
            bounds.values.insert(bounds.values.end(), {value, std::int64_t{least},
                                                       std::min<std::int64_t>(most, arity_)});
            leastTotal += least;
            mostTotal += most;
        }
        if (!areIndices(rule.values)) {
            return false;
        }
        if (!rule.chargesLarger || rule.cost == hardCost) {
            return add("wgcc", {single("metric", rule.cost == hardCost ? "hard"sv : "lin"sv),
                                costOf(rule), bounds});
        }
        // toulbar2 takes quotas that cannot be met for a contradiction, whatever the cost.
        return leastTotal <= arity_ && mostTotal >= arity_ &&
               add("sgcc", {single("metric", "var"sv), costOf(rule), bounds});
    }

    bool operator()(const Automaton& automaton) {
        // toulbar2 takes an empty list of starts or of ends to allow any.
        if (wide_.diagrams[0].constant == forbidden) {
            return false;
        }
        add({scope_.begin(), scope_.end()}, regularFunction(automaton, arity_));
        return true;
    }

private:
    bool isSmall() const {
        return std::reduce(wide_.stateCounts.begin(), wide_.stateCounts.end(), 1.0,
                           std::multiplies<double>()) <= 1024;
    }

    /// For each variable of an automaton, toulbar2 makes a table of nodes by states by nodes.
    bool isHeavy() const {
        double entries = 0;
        for (const ScoredDiagram& diagram : wide_.diagrams) {
            for (const int position : diagram.variables) {
                entries += std::pow(diagram.shape->nodeCount(), 2) * wide_.stateCounts[position];
            }
        }
        return entries > 5e7;
    }

    static Parameter costOf(const auto& rule) { return single("cost", 0 - rule.cost); }
    static Parameter metricOf(const SumRule& rule) {
        return single("metric", rule.cost == hardCost || rule.growth == SumRule::Growth::Fixed
                                    ? "hard"sv
                                : rule.growth == SumRule::Growth::Linear ? "lin"sv
                                                                         : "quad"sv);
    }

    /// A range takes two functions, of which no assignment breaks both.
    bool addPlainSum(const SumRule& rule) {
        const auto highest =
            std::reduce(wide_.stateCounts.begin(), wide_.stateCounts.end(), -arity_);
        if (rule.least > highest || rule.most < 0 || (rule.isNegated && rule.least != rule.most)) {
            return false;
        }
        const auto compare = [&](std::string_view comparator, std::int64_t to) {
            return add("wsum", {metricOf(rule), costOf(rule), single("comparator", comparator),
                                single("to", to)});
        };
        if (rule.least == rule.most) {
            return compare(rule.isNegated ? "!=" : "==", rule.least);
        }
        if (rule.least > 0) {
            compare(">=", rule.least);
        }
        if (rule.most < highest) {
            compare("<=", rule.most);
        }
        return rule.least > 0 || rule.most < highest;
    }

    /// A knapsack's sum must be at least its capacity, so a `sign` of -1 makes `bound` a maximum.
    void addKnapsack(const StateNumbers& weights, std::int64_t sign, std::int64_t bound,
                     bool isBinary) {
        Parameter list =
            isBinary ? Parameter{"weights", {}, 1, false} : Parameter{"weightedvalues", {}, 3};
        for (int position = 0; position < arity_; ++position) {
            const auto& row = weights[position];
            bound -= row[0];
            for (std::int64_t state = 1; state < std::ssize(row); ++state) {
                if (!isBinary) {
                    list.values.insert(list.values.end(), {std::int64_t{scope_[position]}, state});
                }
                list.values.emplace_back(sign * (row[state] - row[0]));
            }
        }
        if (!isBinary) {
            warnOnce("a sum is written as knapsackv, which toulbar2 1.1 does not know");
        }
        add(isBinary ? "knapsack" : "knapsackv",
            {single("capacity", sign * bound), std::move(list)});
    }

    bool add(std::string_view type, std::vector<Parameter> parameters) {
        add({scope_.begin(), scope_.end()}, NamedFunction{type, std::move(parameters)});
        return true;
    }

    void add(std::vector<int> scope, decltype(CostFunction::form) form) {
        functions_.push_back(
            {factor_, std::move(scope), std::move(form), static_cast<int>(functions_.size())});
    }

    void warnOnce(const std::string& warning) {
        if (std::ranges::count(written_.warnings, warning) == 0) {
            written_.warnings.push_back(warning);
        }
    }

    const FactorGraph& graph_;
    int factor_;
    std::span<const int> scope_;
    std::int64_t arity_;
    const WideFactor& wide_;
    std::vector<CostFunction>& functions_;
    Written& written_;
};

void forEachScore(const FactorGraph& graph, const CostFunction& function, WritingPace& pace,
                  const std::function<void(double)>& use) {
    if (const auto* table = std::get_if<SparseTable>(&function.form)) {
        use(table->otherwise);
        std::ranges::for_each(table->scores, use);
    } else if (const auto* named = std::get_if<NamedFunction>(&function.form)) {
        for (const Parameter& parameter : named->parameters) {
            for (const ParameterValue& value : parameter.values) {
                use(std::holds_alternative<double>(value) ? std::get<double>(value) : 0);
            }
        }
    } else {
        std::ranges::for_each(scoresForSortedScope(graph, function.factor, pace), use);
    }
}

} // namespace

std::vector<CostFunction> costFunctions(const FactorGraph& graph, WritingPace& pace,
                                        Written& written) {
    std::vector<CostFunction> functions;
    // By a table's storage, and then each sorted variable's position in the scope and its states.
    std::map<std::pair<const void*, std::vector<int>>, int> originals;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        pace.step();
        const auto place = static_cast<int>(functions.size());
        if (graph.isWide(factor)) {
            try {
                RuleTranslator(graph, factor, functions, written).translate();
            } catch (const Error& error) {
                throw Error(fmt::format("factor {}: {}", inQuotes(graph.factorName(factor)),
                                        error.cause()));
            }
            if (std::ssize(functions) == place + 1 &&
                std::holds_alternative<SparseTable>(functions.back().form) &&
                functions.back().scope.size() == graph.scope(factor).size()) {
                functions.back().original =
                    originals.try_emplace({&graph.wideFactor(factor), {}}, place).first->second;
            }
            continue;
        }
        functions.push_back({factor, sortedScope(graph, factor), CostFunction::FullTable(), place});
        if (graph.sharesTable(factor)) {
            const auto scope = graph.scope(factor);
            std::vector<int> shape;
            for (const int variable : functions.back().scope) {
                shape.push_back(
                    static_cast<int>(std::ranges::find(scope, variable) - scope.begin()));
                shape.push_back(graph.states(variable));
            }
            functions.back().original =
                originals.try_emplace({graph.scores(factor).data(), shape}, place).first->second;
        }
    }
    return functions;
}

DecimalUnit::DecimalUnit(const FactorGraph& graph, std::span<const CostFunction> functions,
                         double bound, double largest, int digits, double least, WritingPace& pace,
                         Written& written) {
    const double most = std::floor(digits - std::log10(largest));
    decimals_ = static_cast<int>(std::clamp(least, 0.0, std::max(most, 0.0)));
    double worst = 0;
    const auto errorOf = [&](double score) {
        return std::floor(score) == score ? 0
                                          : std::abs(parseNumber(text(score)).value_or(0) - score);
    };
    const auto fit = [&](double score) {
        pace.step();
        double error = errorOf(score);
        for (; decimals_ < most && error > 0; error = errorOf(score)) {
            ++decimals_;
        }
        worst = std::max(worst, error);
    };
    for (int index = 0; index < std::ssize(functions) && most >= 0; ++index) {
        if (functions[index].original == index) {
            forEachScore(graph, functions[index], pace, fit);
        }
    }
    fit(bound);
    const double scale = scoreScale(graph, pace);
    if (most < 0 || worst > 1e-7 * scale) {
        throw Error(fmt::format("this format holds {} digits in fixed point, too few for both the "
                                "largest and the smallest of these scores; write a .LG file",
                                digits));
    }
    isExact_ = worst == 0;
    if (worst > 1e-12 * scale) {
        written.warnings.push_back(fmt::format(
            "scores were rounded to {} decimals; a .LG file keeps every digit", decimals_));
    }
}

std::string DecimalUnit::text(double number) const {
    std::string digits = fmt::format("{:.{}f}", number, decimals_);
    if (decimals_ > 0) {
        digits.erase(digits.find_last_not_of('0') + 1);
        digits.erase(digits.size() - digits.ends_with('.'));
    }
    return digits == "-0" ? "0" : digits;
}

std::int64_t DecimalUnit::units(double number) const {
    return std::llround(number * std::pow(10.0L, decimals_));
}

} // namespace tightrope

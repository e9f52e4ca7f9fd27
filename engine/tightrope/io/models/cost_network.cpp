#include <tightrope/io/models/cost_network.h>

#include <tightrope/core/words.h>
#include <tightrope/io/models/factor_range.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

/// Search is stronger on a full table than on a diagram, so a sparse one is filled in if that takes
/// little memory. Over two variables a diagram would seldom be smaller.
bool isWorthFilling(double entries, std::size_t listed, int arity, const TableBudget& budget) {
    const double small = arity <= 2 ? 1 << 20 : arity == 3 ? 1 << 16 : 1 << 10;
    return arity <= 1 || entries <= 16.0 * static_cast<double>(listed) ||
           (entries <= small && budget.canSpare(entries));
}

/// Keeps the last of equal tuples, and returns whether any were equal.
bool dropRepeatedTuples(SparseTable& table, std::size_t arity) {
    const auto tuple = [&](std::size_t entry) {
        return std::span(table.states).subspan(entry * arity, arity);
    };
    std::vector<std::size_t> order(table.scores.size());
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::stable_sort(order, std::ranges::lexicographical_compare, tuple);
    const auto repeats = std::ranges::unique(order, std::ranges::equal, tuple);
    if (repeats.empty()) {
        return false;
    }
    SparseTable distinct{.otherwise = table.otherwise};
    for (const std::size_t entry : std::ranges::subrange(order.begin(), repeats.begin())) {
        distinct.states.insert(distinct.states.end(), tuple(entry).begin(), tuple(entry).end());
        distinct.scores.push_back(table.scores[entry]);
    }
    table = std::move(distinct);
    return true;
}

} // namespace

int CostNetwork::addVariable(std::int64_t states, std::string_view place) {
    return budget_.addVariable(graph_, states < 0 ? -std::max(states, -SumRule::unbounded) : states,
                               place);
}

int CostNetwork::addFunction(std::span<const int> scope, std::string_view place, std::string name) {
    source_.at(place, [&] { return graph_.stateCountsOf(scope); });
    functions_.push_back(
        {place, std::move(name), std::ssize(scopes_), static_cast<int>(scope.size())});
    scopes_.insert(scopes_.end(), scope.begin(), scope.end());
    return static_cast<int>(functions_.size()) - 1;
}

std::span<const int> CostNetwork::scopeOf(const Function& function) const {
    return std::span(scopes_).subspan(function.scopeStart, function.arity);
}

void CostNetwork::setCosts(int function, Costs costs) {
    costs.best = costs.best == forbidden ? 0 : costs.best;
    functions_[function].costs = static_cast<int>(costs_.size());
    costs_.push_back(std::move(costs));
}

void CostNetwork::setTable(int function, std::vector<double> scores) {
    const Function& own = functions_[function];
    const std::int64_t size = budget_.add(graph_, scopeOf(own), own.place);
    if (std::ssize(scores) != size) {
        source_.fail(own.place, fmt::format("the table has {} entries, but its scope needs {}",
                                            scores.size(), size));
    }
    const double best = std::ranges::max(scores);
    setCosts(function, {std::move(scores), best});
}

bool CostNetwork::setSparseTable(int function, SparseTable table) {
    const Function& own = functions_[function];
    const bool hasRepeats = dropRepeatedTuples(table, own.arity);
    double entries = 1;
    for (const int variable : scopeOf(own)) {
        entries *= graph_.states(variable);
    }
    double best = static_cast<double>(table.scores.size()) < entries ? table.otherwise : forbidden;
    for (const double score : table.scores) {
        best = std::max(best, score);
    }
    if (own.arity > longestScope ||
        !isWorthFilling(entries, table.scores.size(), own.arity, budget_)) {
        setCosts(function, {std::move(table), best});
        return hasRepeats;
    }
    std::vector<double> scores(budget_.add(graph_, scopeOf(own), own.place), table.otherwise);
    auto state = table.states.begin();
    for (const double score : table.scores) {
        std::size_t entry = 0;
        for (const int variable : scopeOf(own)) {
            entry = entry * graph_.states(variable) + *state++;
        }
        scores[entry] = score;
    }
    setCosts(function, {std::move(scores), best});
    return hasRepeats;
}

void CostNetwork::setNamedFunction(int function, std::string_view type,
                                   FunctionParameters& parameters) {
    Function& own = functions_[function];
    const FunctionHeading heading{type, scopeOf(own), graph_.stateCountsOf(scopeOf(own))};
    own.place = type;
    if (!isArithmetic(type)) {
        budget_.addRule(heading.stateCounts, type);
        GlobalFunction global = readGlobalFunction(source_, heading, parameters);
        const double best = global.best;
        setCosts(function, {std::move(global), best});
        return;
    }
    const ArithmeticFunction arithmetic = readArithmeticFunction(source_, heading, parameters);
    const auto [known, isNew] = arithmetic_.try_emplace(arithmetic.key, costs_.size());
    own.costs = known->second;
    if (isNew) {
        std::vector<double> scores(budget_.add(graph_, heading.scope, type));
        for (std::int64_t entry = 0; entry < std::ssize(scores); ++entry) {
            scores[entry] =
                arithmetic.score(entry / heading.stateCounts[1], entry % heading.stateCounts[1]);
        }
        const double best = std::ranges::max(scores);
        setCosts(function, {std::move(scores), best});
    }
}

bool CostNetwork::shareTable(int function, int owner) {
    const auto states = [&](int variable) { return graph_.states(variable); };
    functions_[function].costs = functions_[owner].costs;
    return std::ranges::equal(scopeOf(functions_[function]), scopeOf(functions_[owner]), {}, states,
                              states);
}

FactorGraph CostNetwork::finish(double bound) {
    double best = 0;
    for (const Function& function : functions_) {
        best += costs_[function.costs].best;
    }
    double worst = 0;
    for (; !functions_.empty(); functions_.pop_front()) {
        Function& function = functions_.front();
        source_.reached(function.place);
        worst += source_.at(function.place, [&] {
            return addFactors(function, best - costs_[function.costs].best, bound);
        });
    }
    // The bound itself is kept only if it can rule out more than the entries do.
    if (std::isfinite(bound) && worst <= bound + 1e-12 * std::abs(bound)) {
        graph_.setScoreToBeat(bound);
    }
    return std::move(graph_);
}

double CostNetwork::addFactors(Function& function, double bestOfOthers, double bound) {
    Costs& costs = costs_[function.costs];
    if (const auto* global = std::get_if<GlobalFunction>(&costs.form)) {
        return addRules(function, *global, costs.best + bestOfOthers - bound);
    }
    const auto isHopeless = [&](double score) { return score + bestOfOthers <= bound; };
    const int factor = graph_.factorCount();
    if (costs.factor >= 0) {
        budget_.addLike(graph_, scopeOf(function), costs.factor, function.place);
    } else if (auto* table = std::get_if<SparseTable>(&costs.form)) {
        std::ranges::replace_if(table->scores, isHopeless, forbidden);
        table->otherwise = isHopeless(table->otherwise) ? forbidden : table->otherwise;
        addRule(function, std::move(*table));
    } else {
        std::vector<double> scores = std::move(std::get<std::vector<double>>(costs.form));
        std::ranges::replace_if(scores, isHopeless, forbidden);
        graph_.addFactor(scopeOf(function), scores);
    }
    if (costs.factor < 0) {
        costs.factor = factor;
        costs.worst = factorRange(graph_, factor).first;
    }
    if (function.name != graph_.factorName(factor)) {
        graph_.setFactorName(factor, std::move(function.name));
    }
    return costs.worst;
}

double CostNetwork::addRules(const Function& function, const GlobalFunction& global,
                             double hardLoss) {
    const int first = graph_.factorCount();
    double worst = 0;
    global.makeRules(hardLoss, [&](WideRule rule) {
        if (graph_.factorCount() > first) {
            budget_.addRule(graph_.stateCountsOf(scopeOf(function)), function.place);
        }
        worst += factorRange(graph_, addRule(function, std::move(rule))).first;
    });
    const int parts = graph_.factorCount() - first;
    for (int part = 0; part < parts && !function.name.empty(); ++part) {
        if (parts > 1 || function.name != graph_.factorName(first)) {
            graph_.setFactorName(first + part, parts > 1
                                                   ? fmt::format("{}.{}", function.name, part + 1)
                                                   : function.name);
        }
    }
    return worst;
}

int CostNetwork::addRule(const Function& function, WideRule rule) {
    const std::string name =
        function.name.empty() ? graph_.factorName(graph_.factorCount()) : function.name;
    return budget_.addWideFactor(graph_, scopeOf(function), std::move(rule), function.place, name);
}

} // namespace tightrope

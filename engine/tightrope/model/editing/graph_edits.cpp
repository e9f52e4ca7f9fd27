#include <tightrope/model/editing/graph_edits.h>

#include <tightrope/core/error.h>
#include <tightrope/core/unicode.h>
#include <tightrope/core/words.h>
#include <tightrope/model/editing/factor_copier.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/editing/wide_edits.h>
#include <tightrope/model/marginals.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace tightrope {
namespace {

std::vector<bool> marked(int count, std::span<const int> indices) {
    std::vector<bool> marks(count);
    for (const int index : indices) {
        marks[index] = true;
    }
    return marks;
}

std::vector<int> renamedScope(std::span<const int> scope, std::span<const int> renamed) {
    std::vector<int> variables(scope.size());
    std::ranges::transform(scope, variables.begin(),
                           [&](int variable) { return renamed[variable]; });
    return variables;
}

bool isTable(const FactorGraph& graph, int factor) {
    return !graph.isWide(factor) && !graph.isSwitchedOff(factor);
}

/// A variable that the factor had keeps its place in a rule. Where nothing but places matter, as in
/// a plain table, each takes the place that it is given.
int addOverScope(const FactorGraph& from, int factor, FactorGraph& to, std::span<const int> scope,
                 std::span<const int> formerVariables = {}) {
    const auto before = from.scope(factor);
    const std::optional<RuleChoice> rule = ruleOf(from, factor);
    if (!rule || !hasStrength(*rule)) {
        if (from.stateCountsOf(before) != to.stateCountsOf(scope)) {
            throw Error("its scores are listed one by one, so it can only take as many variables, "
                        "with as many states");
        }
        return FactorCopier(from, to).copy(factor, scope);
    }
    const bool isNoted = from.rules().contains(factor);
    if (rule->preset != sumPreset && (isNoted || rule->state)) {
        if (!isNoted || formerVariables.empty()) {
            return addRule(to, scope, *rule);
        }
        // Some of those that remain may have lost the state, or call it something else.
        std::vector<int> counted;
        for (std::size_t at = 0; const int state : from.rules().at(factor).countedStates) {
            if (std::ranges::binary_search(formerVariables, before[at++])) {
                counted.push_back(state);
            }
        }
        return addRule(to, scope, *rule, std::move(counted));
    }
    std::vector<FormerPlace> places;
    for (const int variable : scope) {
        FormerPlace& place =
            places.emplace_back(FormerPlace{-1, std::vector(to.states(variable), -1)});
        if (const auto found = std::ranges::find(
                before, formerVariables.empty() ? variable : formerVariables[variable]);
            found != before.end()) {
            place.position = static_cast<int>(found - before.begin());
            std::iota(place.states.begin(), place.states.end(), 0);
        }
    }
    const int made = to.addWideFactor(scope, carriedRule(from, factor, to, scope, places));
    if (isNoted) {
        to.noteRule(made, from.rules().at(factor));
    }
    return made;
}

/// Whether the factor still means something without some of its variables, as a count does.
bool outlivesVariables(const FactorGraph& graph, int factor, const std::vector<bool>& kept) {
    const std::optional<RuleChoice> rule = ruleOf(graph, factor);
    return rule && hasStrength(*rule) &&
           (rule->preset != "Implication" || kept[graph.scope(factor).back()]);
}

Subgraph keepOnly(const FactorGraph& graph, const std::vector<bool>& variables,
                  const std::vector<bool>& factors) {
    Subgraph part;
    std::vector<int> renamed(graph.variableCount(), -1);
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (variables[variable]) {
            const bool named =
                graph.hasVariableName(variable) || variable != part.graph.variableCount();
            renamed[variable] = part.graph.addVariable(graph.states(variable),
                                                       named ? graph.variableName(variable) : "");
            copyStates(graph, variable, part.graph, renamed[variable]);
            part.variables.push_back(variable);
        }
    }
    FactorCopier copier(graph, part.graph);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        std::vector<int> scope =
            factors[factor] ? renamedScope(graph.scope(factor), renamed) : std::vector{-1};
        if (std::erase(scope, -1) == 0) {
            copier.copy(factor, scope);
        } else if (scope.size() >= 2 && outlivesVariables(graph, factor, variables)) {
            copier.dress(factor, addOverScope(graph, factor, part.graph, scope, part.variables));
        }
        part.factors.resize(part.graph.factorCount(), factor);
    }
    return part;
}

/// Hands out variable names that a graph does not use yet.
class FreshNames {
public:
    explicit FreshNames(const FactorGraph& graph) : next_(graph.variableCount()) {
        for (int variable = 0; variable < graph.variableCount(); ++variable) {
            taken_.insert(graph.variableName(variable));
        }
    }

    std::string numbered() {
        while (!taken_.insert(fmt::format("x{}", next_)).second) {
            ++next_;
        }
        return fmt::format("x{}", next_);
    }

    std::string like(const std::string& wanted) {
        if (wanted.starts_with('x') && wanted.find_first_not_of("0123456789", 1) == wanted.npos) {
            return numbered();
        }
        // A copy of "Algebra 2" is "Algebra 3".
        const std::size_t space = wanted.rfind(' ');
        const auto number =
            space == wanted.npos ? std::nullopt : parseFinite<int>(wanted.substr(space + 1));
        const std::string stem = number > 0 ? wanted.substr(0, space) : wanted;
        std::string name = wanted;
        for (std::int64_t copy = number > 0 ? *number : 2; !taken_.insert(name).second; ++copy) {
            name = fmt::format("{} {}", stem, copy);
        }
        return name;
    }

private:
    std::unordered_set<std::string> taken_;
    int next_;
};

int addVariableCalled(FactorGraph& graph, int states, const std::string& name) {
    const bool isDefault = name == fmt::format("x{}", graph.variableCount());
    return graph.addVariable(states, isDefault ? "" : name);
}

template <class Predicate>
std::vector<int> indicesWhere(int count, Predicate wanted) {
    std::vector<int> indices;
    for (int index = 0; index < count; ++index) {
        if (wanted(index)) {
            indices.push_back(index);
        }
    }
    return indices;
}

} // namespace

Subgraph selectedPart(const FactorGraph& graph, const Selection& selection) {
    const std::vector<bool> chosen = marked(graph.variableCount(), selection.variables);
    std::vector<bool> variables = chosen;
    std::vector<bool> factors = marked(graph.factorCount(), selection.factors);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        if (factors[factor]) {
            std::ranges::for_each(scope, [&](int variable) { variables[variable] = true; });
        } else if (!scope.empty()) {
            factors[factor] = std::ranges::all_of(scope, [&](int each) { return chosen[each]; });
        }
    }
    return keepOnly(graph, variables, factors);
}

Subgraph remainingPart(const FactorGraph& graph, const Selection& selection) {
    std::vector<bool> variables = marked(graph.variableCount(), selection.variables);
    std::vector<bool> factors = marked(graph.factorCount(), selection.factors);
    variables.flip();
    factors.flip();
    Subgraph rest = keepOnly(graph, variables, factors);
    rest.graph.setScoreToBeat(graph.scoreToBeat());
    return rest;
}

std::vector<Cluster> clustersAmong(const Subgraph& part, std::span<const Cluster> clusters) {
    std::vector<Cluster> kept;
    for (Cluster cluster : clusters) {
        bool whole = true;
        for (int& variable : cluster.variables) {
            const auto found = std::ranges::lower_bound(part.variables, variable);
            whole = whole && found != part.variables.end() && *found == variable;
            variable = static_cast<int>(found - part.variables.begin());
        }
        if (whole) {
            kept.push_back(std::move(cluster));
        }
    }
    return kept;
}

std::vector<Cluster> clustersWithin(const Subgraph& part, std::span<const Cluster> clusters) {
    return clustersStillJoined(part.graph, clustersAmong(part, clusters));
}

std::vector<Cluster> clustersStillJoined(const FactorGraph& graph, std::vector<Cluster> clusters) {
    std::set<std::pair<int, int>> joined;
    for (int factor = 0; !clusters.empty() && factor < graph.factorCount(); ++factor) {
        const auto scope = isTable(graph, factor) ? graph.scope(factor) : std::span<const int>();
        for (const int first : scope) {
            for (const int second : scope) {
                joined.emplace(first, second);
            }
        }
    }
    std::erase_if(clusters, [&](const Cluster& cluster) {
        const auto& ring = cluster.variables;
        for (std::size_t at = 0; cluster.kind == Cluster::Kind::Cycle && at < ring.size(); ++at) {
            if (!joined.contains({ring[at], ring[(at + 1) % ring.size()]})) {
                return true;
            }
        }
        return false;
    });
    return clusters;
}

Selection appendGraph(FactorGraph& graph, const FactorGraph& part) {
    FreshNames names(graph);
    Selection added;
    for (int variable = 0; variable < part.variableCount(); ++variable) {
        added.variables.push_back(addVariableCalled(graph, part.states(variable),
                                                    names.like(part.variableName(variable))));
        copyStates(part, variable, graph, added.variables.back());
    }
    FactorCopier copier(part, graph);
    for (int factor = 0; factor < part.factorCount(); ++factor) {
        added.factors.push_back(
            copier.copy(factor, renamedScope(part.scope(factor), added.variables)));
    }
    return added;
}

int addFreshVariable(FactorGraph& graph, int states) {
    return addVariableCalled(graph, states, FreshNames(graph).numbered());
}

void renameVariable(FactorGraph& graph, int variable, const std::string& name) {
    const std::string shown = name.empty() ? fmt::format("x{}", variable) : name;
    for (int other = 0; other < graph.variableCount(); ++other) {
        if (other != variable && graph.variableName(other) == shown) {
            throw Error(fmt::format("another variable is already called {}", shown));
        }
    }
    graph.setVariableName(variable, name);
}

void renameVariables(FactorGraph& graph, std::span<const int> variables, std::string_view text) {
    std::vector<std::string> names;
    while (!text.empty()) {
        for (std::string_view line = takeUntil(text, '\n'); !line.empty();) {
            if (const std::string_view name = trimmed(takeUntil(line, '\t')); !name.empty()) {
                names.emplace_back(name);
            }
        }
    }
    if (names.size() != variables.size()) {
        throw Error(fmt::format("there are {}, but the text has {}",
                                counted(std::ssize(variables), "variable"),
                                counted(std::ssize(names), "name")));
    }
    const std::vector<bool> renamed = marked(graph.variableCount(), variables);
    std::unordered_set<std::string> taken;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (!renamed[variable]) {
            taken.insert(graph.variableName(variable));
        }
    }
    for (const std::string& name : names) {
        if (!taken.insert(name).second) {
            throw Error(fmt::format("two variables would be called {}", name));
        }
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
        graph.setVariableName(variables[at], std::move(names[at]));
    }
}

FactorGraph withScope(const FactorGraph& graph, int factor, std::span<const int> scope) {
    if (scope.empty()) {
        throw Error("a factor needs at least one variable");
    }
    FactorGraph result = withoutFactors(graph);
    FactorCopier copier(graph, result);
    for (int each = 0; each < graph.factorCount(); ++each) {
        each == factor ? copier.dress(each, addOverScope(graph, each, result, scope))
                       : copier.copy(each, graph.scope(each));
    }
    return result;
}

void scaleFactors(FactorGraph& graph, std::span<const int> factors, double scale) {
    const std::vector<bool> scaled = marked(graph.factorCount(), factors);
    FactorGraph result = withoutFactors(graph);
    FactorCopier copier(graph, result);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        const double* cost = graph.isWide(factor) ? costOf(graph.wideRule(factor)) : nullptr;
        if (!scaled[factor] || (cost != nullptr && *cost == hardCost)) {
            copier.copy(factor, scope);
            continue;
        }
        if (graph.isWide(factor)) {
            copier.dress(factor,
                         result.addWideFactor(scope, scaledRule(graph.wideRule(factor), scale)));
        } else {
            copier.copyWithTable(factor, scope, {1}, [&] {
                std::vector<double> table = graph.expandedScores(factor);
                for (double& score : table) {
                    score = score == forbidden ? forbidden : score * scale + 0.0;
                }
                return table;
            });
        }
        if (const auto noted = graph.rules().find(factor); noted != graph.rules().end()) {
            FactorRule rule = noted->second;
            rule.strength *= std::isinf(rule.strength) ? 1 : scale;
            result.noteRule(factor, std::move(rule));
        }
    }
    graph = std::move(result);
}

void clearAllEvidence(FactorGraph& graph) {
    while (!graph.ruledOut().empty()) {
        graph.clearEvidence(graph.ruledOut().begin()->first);
    }
}

std::vector<int> ownFactors(const FactorGraph& graph) {
    std::vector<int> own(graph.variableCount(), -1);
    for (int factor = graph.factorCount() - 1; factor >= 0; --factor) {
        if (graph.scope(factor).size() == 1 && isTable(graph, factor)) {
            own[graph.scope(factor)[0]] = factor;
        }
    }
    return own;
}

void toggleClamp(FactorGraph& graph, int variable, int state) {
    const bool wasClamped = graph.clampedState(variable) == state;
    graph.clearEvidence(variable);
    if (!wasClamped) {
        graph.clamp(variable, state);
    }
}

bool allClampedTo(const FactorGraph& graph, std::span<const int> variables, int state) {
    return std::ranges::all_of(variables, [&](int variable) {
        return state >= graph.states(variable) || graph.clampedState(variable) == state;
    });
}

void toggleClamps(FactorGraph& graph, std::span<const int> variables, int state) {
    const bool freeing = allClampedTo(graph, variables, state);
    for (const int variable : variables) {
        if (state < graph.states(variable) && (freeing || graph.clampedState(variable) != state)) {
            toggleClamp(graph, variable, state);
        }
    }
}

Selection fractionalPart(const Coordinates& coordinates, std::span<const double> marginals) {
    return {indicesWhere(marginals.empty() ? 0 : coordinates.variableCount(),
                         [&](int variable) {
                             return fractionality(coordinates.ofVariable(marginals, variable)) >
                                    integralTolerance;
                         }),
            {}};
}

std::vector<int> unaryFactors(const FactorGraph& graph) {
    return indicesWhere(graph.factorCount(), [&](int f) { return graph.scope(f).size() == 1; });
}

std::vector<int> jointFactors(const FactorGraph& graph) {
    return indicesWhere(graph.factorCount(), [&](int f) { return graph.scope(f).size() > 1; });
}

bool anyScoreIn(const FactorGraph& graph, std::span<const int> factors) {
    return std::ranges::any_of(factors, [&graph](int factor) {
        const auto counts = [](double score) { return score != 0 && !std::isinf(score); };
        return !graph.isSwitchedOff(factor) &&
               (graph.isWide(factor) ? counts(spreadOf(graph, factor))
                                     : std::ranges::any_of(graph.scores(factor), counts));
    });
}

std::vector<int> factorsAround(const FactorGraph& graph, std::span<const int> variables) {
    const std::vector<bool> chosen = marked(graph.variableCount(), variables);
    const auto isChosen = [&chosen](int variable) { return chosen[variable]; };
    std::vector<int> touching = jointFactors(graph);
    std::erase_if(touching, [&](int f) { return std::ranges::none_of(graph.scope(f), isChosen); });
    std::vector<int> among = touching;
    std::erase_if(among, [&](int f) { return !std::ranges::all_of(graph.scope(f), isChosen); });
    return among.empty() ? touching : among;
}

Selection findByName(const FactorGraph& graph, std::string_view text) {
    if (text.empty()) {
        return {};
    }
    const auto search = [&graph](const auto& matches) {
        return Selection{
            indicesWhere(graph.variableCount(),
                         [&](int variable) { return matches(graph.variableName(variable)); }),
            indicesWhere(graph.factorCount(),
                         [&](int factor) { return matches(factorTitle(graph, factor)); })};
    };
    const Selection exact = search([&](const std::string& name) { return name == text; });
    const std::string wanted = foldedSpelling(text);
    return !exact.empty() ? exact : search([&](const std::string& name) {
        return foldedSpelling(name).find(wanted) != std::string::npos;
    });
}

} // namespace tightrope

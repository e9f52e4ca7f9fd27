#include <tightrope/model/editing/graph_edits.h>

#include <tightrope/core/error.h>
#include <tightrope/core/unicode.h>
#include <tightrope/core/words.h>
#include <tightrope/model/editing/presets.h>
#include <tightrope/model/marginals.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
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

/// Copies the names of the states and the evidence, as far as both variables have the states.
void copyStates(const FactorGraph& from, int source, FactorGraph& to, int target) {
    const int shared = std::min(from.states(source), to.states(target));
    if (from.hasStateNames(source)) {
        std::vector<std::string> names(to.states(target));
        for (int state = 0; state < std::ssize(names); ++state) {
            names[state] = state < shared ? from.stateName(source, state) : std::to_string(state);
        }
        to.setStateNames(target, std::move(names));
    }
    for (int state = 0; state < shared; ++state) {
        if (!from.isAllowed(source, state)) {
            to.setAllowed(target, state, false);
        }
    }
}

int copyFactor(const FactorGraph& from, int factor, FactorGraph& to, std::span<const int> renamed) {
    std::vector<int> scope;
    for (const int variable : from.scope(factor)) {
        scope.push_back(renamed[variable]);
    }
    const int copy = to.addFactor(scope, from.scores(factor));
    if (from.hasFactorName(factor)) {
        to.setFactorName(copy, from.factorName(factor));
    }
    if (from.rules().contains(factor)) {
        to.noteRule(copy, from.rules().at(factor));
    }
    return copy;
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
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (factors[factor]) {
            copyFactor(graph, factor, part.graph, renamed);
        }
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

std::vector<double> resizedTable(const FactorGraph& from, int factor, const FactorGraph& to) {
    const auto scope = from.scope(factor);
    std::vector<double> table(to.tableSize(scope), 0.0);
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
        std::size_t rest = entry;
        std::size_t source = 0;
        std::size_t stride = 1;
        bool existed = true;
        for (const int variable : std::views::reverse(scope)) {
            const int state = static_cast<int>(rest % to.states(variable));
            rest /= to.states(variable);
            existed = existed && state < from.states(variable);
            source += state * stride;
            stride *= from.states(variable);
        }
        table[entry] = existed ? from.scores(factor)[source] : 0;
    }
    return table;
}

void addResizedFactor(const FactorGraph& from, int factor, FactorGraph& to) {
    const auto scope = from.scope(factor);
    if (!from.rules().contains(factor)) {
        to.addFactor(scope, resizedTable(from, factor, to));
        return;
    }
    FactorRule rule = from.rules().at(factor);
    for (std::size_t at = 0; at < rule.countedStates.size(); ++at) {
        int& state = rule.countedStates[at];
        state = state < to.states(scope[at]) ? state : -1;
    }
    to.addFactor(scope, presetTable(rule.preset, to, scope, rule.strength, rule.countedStates));
    to.noteRule(factor, std::move(rule));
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
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        factors[factor] =
            !factors[factor] &&
            std::ranges::all_of(graph.scope(factor), [&](int each) { return variables[each]; });
    }
    Subgraph rest = keepOnly(graph, variables, factors);
    rest.graph.setScoreToBeat(graph.scoreToBeat());
    return rest;
}

std::vector<Cluster> clustersWithin(const Subgraph& part, std::span<const Cluster> clusters) {
    std::set<std::pair<int, int>> joined;
    for (int factor = 0; !clusters.empty() && factor < part.graph.factorCount(); ++factor) {
        for (const int first : part.graph.scope(factor)) {
            for (const int second : part.graph.scope(factor)) {
                joined.emplace(first, second);
            }
        }
    }
    std::vector<Cluster> kept;
    for (Cluster cluster : clusters) {
        bool whole = true;
        for (int& variable : cluster.variables) {
            const auto found = std::ranges::lower_bound(part.variables, variable);
            whole = whole && found != part.variables.end() && *found == variable;
            variable = static_cast<int>(found - part.variables.begin());
        }
        const auto& ring = cluster.variables;
        for (std::size_t at = 0; cluster.kind == Cluster::Kind::Cycle && at < ring.size(); ++at) {
            whole = whole && joined.contains({ring[at], ring[(at + 1) % ring.size()]});
        }
        if (whole) {
            kept.push_back(std::move(cluster));
        }
    }
    return kept;
}

Selection appendGraph(FactorGraph& graph, const FactorGraph& part) {
    FreshNames names(graph);
    Selection added;
    for (int variable = 0; variable < part.variableCount(); ++variable) {
        added.variables.push_back(addVariableCalled(graph, part.states(variable),
                                                    names.like(part.variableName(variable))));
        copyStates(part, variable, graph, added.variables.back());
    }
    for (int factor = 0; factor < part.factorCount(); ++factor) {
        added.factors.push_back(copyFactor(part, factor, graph, added.variables));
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

void renameState(FactorGraph& graph, int variable, int state, const std::string& name) {
    if (name.empty()) {
        throw Error("a state needs a name");
    }
    std::vector<std::string> names(graph.states(variable));
    for (int each = 0; each < std::ssize(names); ++each) {
        names[each] = each == state ? name : graph.stateName(variable, each);
    }
    if (std::ranges::count(names, name) > 1) {
        throw Error(
            fmt::format("{} already has a state called {}", graph.variableName(variable), name));
    }
    graph.setStateNames(variable, std::move(names));
}

FactorGraph withStateCount(const FactorGraph& graph, std::span<const int> variables, int states) {
    const std::vector<bool> resized = marked(graph.variableCount(), variables);
    FactorGraph result;
    result.setScoreToBeat(graph.scoreToBeat());
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        result.addVariable(resized[variable] ? states : graph.states(variable),
                           graph.hasVariableName(variable) ? graph.variableName(variable) : "");
        copyStates(graph, variable, result, variable);
        // A clamp outlives new states, and goes when its own state does.
        if (const auto clamped = graph.clampedState(variable)) {
            result.clearEvidence(variable);
            if (*clamped < result.states(variable)) {
                result.clamp(variable, *clamped);
            }
        }
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        addResizedFactor(graph, factor, result);
        if (graph.hasFactorName(factor)) {
            result.setFactorName(factor, graph.factorName(factor));
        }
    }
    return result;
}

TableGrowth growthWithStateCount(const FactorGraph& graph, std::span<const int> variables,
                                 int states) {
    const std::vector<bool> resized = marked(graph.variableCount(), variables);
    TableGrowth growth;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        double entries = 1;
        bool gainsStates = false;
        for (const int variable : graph.scope(factor)) {
            entries *= resized[variable] ? states : graph.states(variable);
            gainsStates = gainsStates || (resized[variable] && states > graph.states(variable));
        }
        growth.entries += entries - static_cast<double>(graph.scores(factor).size());
        if (gainsStates && graph.scope(factor).size() > 1 && !graph.rules().contains(factor)) {
            growth.paddedFactors.push_back(factor);
        }
    }
    return growth;
}

void scaleFactors(FactorGraph& graph, std::span<const int> factors, double scale) {
    std::vector<double> table;
    for (const int factor : factors) {
        table.assign(graph.scores(factor).begin(), graph.scores(factor).end());
        for (double& score : table) {
            score = score == forbidden ? forbidden : score * scale + 0.0;
        }
        const auto found = graph.rules().find(factor);
        auto rule = found != graph.rules().end() ? std::optional(found->second) : std::nullopt;
        graph.setScores(factor, table);
        if (rule) {
            rule->strength *= std::isinf(rule->strength) ? 1 : scale;
            graph.noteRule(factor, *std::move(rule));
        }
    }
}

void clearAllEvidence(FactorGraph& graph) {
    while (!graph.ruledOut().empty()) {
        graph.clearEvidence(graph.ruledOut().begin()->first);
    }
}

std::vector<int> ownFactors(const FactorGraph& graph) {
    std::vector<int> own(graph.variableCount(), -1);
    for (int factor = graph.factorCount() - 1; factor >= 0; --factor) {
        if (graph.scope(factor).size() == 1) {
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
        return std::ranges::any_of(graph.scores(factor),
                                   [](double score) { return score != 0 && score != forbidden; });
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
                         [&](int factor) { return matches(graph.factorName(factor)); })};
    };
    const Selection exact = search([&](const std::string& name) { return name == text; });
    const std::string wanted = foldedSpelling(text);
    return !exact.empty() ? exact : search([&](const std::string& name) {
        return foldedSpelling(name).find(wanted) != std::string::npos;
    });
}

} // namespace tightrope

#include <tightrope/model/editing/state_edits.h>

#include <tightrope/core/error.h>
#include <tightrope/model/editing/factor_copier.h>
#include <tightrope/model/editing/rules.h>
#include <tightrope/model/editing/wide_edits.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {

namespace {

class StateChange {
public:
    StateChange(const FactorGraph& graph, std::span<const int> variables,
                std::span<const int> formerStates)
        : graph_(graph), changed_(variables.begin(), variables.end()), formerStates_(formerStates) {
    }

    FactorGraph apply() && {
        result_.setScoreToBeat(graph_.scoreToBeat());
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            const bool changes = changed_.contains(variable);
            result_.addVariable(
                changes ? static_cast<int>(formerStates_.size()) : graph_.states(variable),
                graph_.hasVariableName(variable) ? graph_.variableName(variable) : "");
            changes ? carryStates(variable) : copyStates(graph_, variable, result_, variable);
        }
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            carryFactor(factor);
        }
        return std::move(result_);
    }

private:
    /// What each state was, or -1.
    std::vector<int> formerOf(int variable) const {
        std::vector<int> former(result_.states(variable));
        for (int state = 0; state < std::ssize(former); ++state) {
            const int was = changed_.contains(variable) ? formerStates_[state] : state;
            former[state] = was < graph_.states(variable) ? was : -1;
        }
        return former;
    }

    void carryStates(int variable) {
        const std::vector<int> former = formerOf(variable);
        std::vector<std::string> names(former.size());
        std::set<std::string> taken;
        for (int state = 0; state < std::ssize(former); ++state) {
            if (former[state] >= 0) {
                names[state] = *taken.insert(graph_.stateName(variable, former[state])).first;
                result_.setAllowed(variable, state, graph_.isAllowed(variable, former[state]));
            }
        }
        bool goesByNumbers = true;
        for (int state = 0, number = 0; state < std::ssize(former); ++state) {
            for (number = std::max(number, state); former[state] < 0 && names[state].empty();
                 ++number) {
                names[state] = taken.contains(std::to_string(number)) ? "" : std::to_string(number);
            }
            goesByNumbers = goesByNumbers && names[state] == std::to_string(state);
        }
        result_.setStateNames(variable,
                              goesByNumbers ? std::vector<std::string>() : std::move(names));
        // A clamp outlives new states, and goes when its own state does.
        if (const auto clamped = graph_.clampedState(variable)) {
            result_.clearEvidence(variable);
            if (const int state = placeOf(*clamped, former); state >= 0) {
                result_.clamp(variable, state);
            }
        }
    }

    static int placeOf(int state, std::span<const int> former) {
        const auto found = std::ranges::find(former, state);
        return state < 0 || found == former.end() ? -1 : static_cast<int>(found - former.begin());
    }

    void carryFactor(int factor) {
        const auto scope = graph_.scope(factor);
        if (std::ranges::none_of(scope, [&](int each) { return changed_.contains(each); })) {
            copier_.copy(factor, scope);
            return;
        }
        std::vector<FormerPlace> places;
        std::vector<int> variant;
        for (const int variable : scope) {
            places.push_back({static_cast<int>(places.size()), formerOf(variable)});
            variant.push_back(changed_.contains(variable) ? -graph_.states(variable)
                                                          : graph_.states(variable));
        }
        const auto noted = graph_.rules().find(factor);
        if (noted != graph_.rules().end() && noted->second.preset != sumPreset) {
            copier_.dress(factor, addRule(result_, scope, *ruleOf(graph_, factor),
                                          countedStates(factor, places)));
        } else if (graph_.isWide(factor)) {
            copier_.dress(factor, result_.addWideFactor(
                                      scope, carriedRule(graph_, factor, result_, scope, places)));
            if (noted != graph_.rules().end()) {
                result_.noteRule(factor, noted->second);
            }
        } else {
            copier_.copyWithTable(factor, scope, std::move(variant),
                                  [&] { return carriedTable(factor, places); });
        }
    }

    std::vector<int> countedStates(int factor, std::span<const FormerPlace> places) const {
        const FactorRule& rule = graph_.rules().at(factor);
        const auto scope = graph_.scope(factor);
        std::vector<int> counted = rule.countedStates;
        const bool movesFirst = std::ranges::any_of(
            places, [](const FormerPlace& place) { return place.states[0] != 0; });
        if (counted.empty() && movesFirst && presetNamed(rule.preset)->countsVariables) {
            if (std::ranges::any_of(scope, [&](int each) { return graph_.states(each) != 2; })) {
                throw Error(fmt::format("a rule of the kind {} counts every state but the first. "
                                        "Give it one state to count first",
                                        rule.preset));
            }
            counted.assign(scope.size(), 1);
        }
        for (std::size_t at = 0; at < counted.size(); ++at) {
            counted[at] = placeOf(counted[at], places[at].states);
        }
        return counted;
    }

    std::vector<double> carriedTable(int factor, std::span<const FormerPlace> places) const {
        const auto scope = graph_.scope(factor);
        std::vector<double> table(result_.tableSize(scope));
        for (std::size_t entry = 0; entry < table.size(); ++entry) {
            std::int64_t source = 0;
            std::int64_t stride = 1;
            bool existed = true;
            for (std::size_t at = scope.size(), rest = entry; at-- > 0;
                 rest /= places[at].states.size()) {
                const int former = places[at].states[rest % places[at].states.size()];
                existed = existed && former >= 0;
                source += former * stride;
                stride *= graph_.states(scope[at]);
            }
            table[entry] = existed ? graph_.scores(factor)[source] : 0;
        }
        return table;
    }

    const FactorGraph& graph_;
    std::set<int> changed_;
    std::span<const int> formerStates_;
    FactorGraph result_;
    FactorCopier copier_{graph_, result_};
};

} // namespace

void renameState(FactorGraph& graph, std::span<const int> variables, int state,
                 const std::string& name) {
    if (name.empty()) {
        throw Error("a state needs a name");
    }
    FactorGraph renamed = graph;
    for (const int variable : variables) {
        std::vector<std::string> names(graph.states(variable));
        for (int each = 0; each < std::ssize(names); ++each) {
            names[each] = each == state ? name : graph.stateName(variable, each);
        }
        if (std::ranges::count(names, name) > 1) {
            throw Error(fmt::format("{} already has a state called {}",
                                    graph.variableName(variable), name));
        }
        renamed.setStateNames(variable, std::move(names));
    }
    followStateNames(renamed, graph, variables);
    graph = std::move(renamed);
}

FactorGraph withStates(const FactorGraph& graph, std::span<const int> variables,
                       std::span<const int> formerStates) {
    return StateChange(graph, variables, formerStates).apply();
}

FactorGraph withStateCount(const FactorGraph& graph, std::span<const int> variables, int states) {
    std::vector<int> former(std::max(states, 0));
    std::iota(former.begin(), former.end(), 0);
    return withStates(graph, variables, former);
}

TableGrowth growthWithStateCount(const FactorGraph& graph, std::span<const int> variables,
                                 int states) {
    const std::set<int> resized(variables.begin(), variables.end());
    TableGrowth growth;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const auto scope = graph.scope(factor);
        double entries = 1;
        bool gainsStates = false;
        for (const int variable : scope) {
            entries *= resized.contains(variable) ? states : graph.states(variable);
            gainsStates =
                gainsStates || (resized.contains(variable) && states > graph.states(variable));
        }
        const std::optional<RuleChoice> rule = gainsStates ? ruleOf(graph, factor) : std::nullopt;
        if (!graph.isWide(factor) && (!rule || scope.size() <= 2)) {
            growth.entries += entries - static_cast<double>(graph.scores(factor).size());
        }
        if (gainsStates && scope.size() > 1 &&
            (!rule || !hasStrength(*rule) || rule->preset == sumPreset)) {
            growth.paddedFactors.push_back(factor);
        }
    }
    return growth;
}

} // namespace tightrope

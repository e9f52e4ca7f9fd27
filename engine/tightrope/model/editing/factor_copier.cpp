#include <tightrope/model/editing/factor_copier.h>

namespace tightrope {

int FactorCopier::copy(int factor, std::span<const int> scope) {
    if (from_.isWide(factor)) {
        return dressWithRule(factor, to_.addWideFactorLike(scope, from_, factor));
    }
    return dressWithRule(
        factor, from_.sharesTable(factor)
                    ? copyWithTable(factor, scope, {}, [&] { return from_.expandedScores(factor); })
                    : to_.addFactor(scope, from_.scores(factor)));
}

int FactorCopier::copyWithTable(int factor, std::span<const int> scope, std::vector<int> variant,
                                const std::function<std::vector<double>()>& makeTable) {
    if (!from_.sharesTable(factor)) {
        return dress(factor, to_.addFactor(scope, makeTable()));
    }
    const auto [known, isNew] =
        copies_.try_emplace({from_.scores(factor).data(), std::move(variant)}, to_.factorCount());
    return dress(factor, isNew ? to_.addFactor(scope, makeTable())
                               : to_.addFactorLike(scope, known->second));
}

int FactorCopier::dress(int factor, int made) {
    if (from_.hasFactorName(factor)) {
        to_.setFactorName(made, from_.factorName(factor));
    }
    to_.setSwitchedOff(made, from_.isSwitchedOff(factor));
    return made;
}

int FactorCopier::dressWithRule(int factor, int made) {
    if (const auto noted = from_.rules().find(factor); noted != from_.rules().end()) {
        to_.noteRule(made, noted->second);
    }
    return dress(factor, made);
}

FactorGraph withoutFactors(const FactorGraph& graph) {
    FactorGraph result;
    result.setScoreToBeat(graph.scoreToBeat());
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        result.addVariable(graph.states(variable),
                           graph.hasVariableName(variable) ? graph.variableName(variable) : "");
        copyStates(graph, variable, result, variable);
    }
    return result;
}

void copyStates(const FactorGraph& from, int source, FactorGraph& to, int target) {
    std::vector<std::string> names;
    for (int state = 0; state < from.states(source); ++state) {
        if (from.hasStateNames(source)) {
            names.push_back(from.stateName(source, state));
        }
        if (!from.isAllowed(source, state)) {
            to.setAllowed(target, state, false);
        }
    }
    to.setStateNames(target, std::move(names));
}

} // namespace tightrope

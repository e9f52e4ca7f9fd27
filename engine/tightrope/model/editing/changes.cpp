#include <tightrope/model/editing/changes.h>

#include <algorithm>

namespace tightrope {

namespace {

bool isSameVariable(const FactorGraph& first, int one, const FactorGraph& second, int other) {
    const bool named = one != other || first.hasVariableName(one) || second.hasVariableName(other);
    bool same = first.states(one) == second.states(other) &&
                (!named || first.variableName(one) == second.variableName(other));
    const bool namesStates = first.hasStateNames(one) || second.hasStateNames(other);
    for (int state = 0; same && state < first.states(one); ++state) {
        same = first.isAllowed(one, state) == second.isAllowed(other, state) &&
               (!namesStates || first.stateName(one, state) == second.stateName(other, state));
    }
    return same;
}

bool isSameFactor(const FactorGraph& first, int one, const FactorGraph& second, int other) {
    const bool named = first.hasFactorName(one) || second.hasFactorName(other);
    return std::ranges::equal(first.scope(one), second.scope(other)) &&
           first.isSwitchedOff(one) == second.isSwitchedOff(other) &&
           std::ranges::equal(first.scores(one), second.scores(other)) &&
           (!first.isWide(one) || &first.wideRule(one) == &second.wideRule(other) ||
            first.wideRule(one) == second.wideRule(other)) &&
           (!named || first.factorName(one) == second.factorName(other));
}

/// The items of the longer list that the shorter lacks; of two as long, those that differ.
std::vector<int> unmatched(int shorter, int longer, const auto& same) {
    std::vector<int> found;
    for (int inShorter = 0, inLonger = 0; inLonger < longer; ++inLonger) {
        const bool matches = inShorter < shorter && same(inShorter, inLonger);
        if (!matches) {
            found.push_back(inLonger);
        }
        inShorter += matches || shorter == longer ? 1 : 0;
    }
    return found;
}

} // namespace

Selection changedPart(const FactorGraph& before, const FactorGraph& after) {
    if (after.variableCount() < before.variableCount()) {
        return {};
    }
    Selection changed{
        unmatched(before.variableCount(), after.variableCount(),
                  [&](int one, int other) { return isSameVariable(before, one, after, other); })};
    if (!changed.empty()) {
        return changed;
    }
    const bool lostFactors = after.factorCount() < before.factorCount();
    const FactorGraph& smaller = lostFactors ? after : before;
    const FactorGraph& larger = lostFactors ? before : after;
    std::set<int> variables;
    for (const int factor :
         unmatched(smaller.factorCount(), larger.factorCount(),
                   [&](int one, int other) { return isSameFactor(smaller, one, larger, other); })) {
        if (const auto scope = larger.scope(factor); lostFactors || scope.size() == 1) {
            variables.insert(scope.begin(), scope.end());
        } else {
            changed.factors.push_back(factor);
        }
    }
    changed.variables.assign(variables.begin(), variables.end());
    return changed;
}

} // namespace tightrope
